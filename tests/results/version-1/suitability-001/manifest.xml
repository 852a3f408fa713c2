<?xml version="1.0" encoding="UTF-8"?>
<manifest version="1" directory="/tmp/example/results" host="example" date="2026-12-31T14:04:20+00:00" collector="9221" collector_birth="587736" updated="1798725860" start="5877362613000" end="5877384400000" ending="1" status="0" start_failure="0" traces="1" lost_threads="0" lost_errno="0" memory="1" threads="0" has_machine="yes">
  <argument text="./stored"/>
</manifest>
<!-- sha256 2944c24b527425e19b6257e629f95da3b704d362a136fc219ca6ae024694c2da -->
