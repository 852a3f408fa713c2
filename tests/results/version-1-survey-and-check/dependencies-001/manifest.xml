<?xml version="1.0" encoding="UTF-8"?>
<manifest version="1" directory="/tmp/example/results" host="example" date="2027-01-01T04:05:34+00:00" collector="20582" collector_birth="375037" updated="1798776335" start="3750374863000" end="3750904993000" ending="1" status="0" start_failure="0" traces="1" lost_threads="0" lost_errno="0" attached="0" sample_rate="0" lost_samples="0" memory="0" threads="0" has_verdicts="yes" rank="0" ranks="0" node_ranks="0" node_cores="0">
  <argument text="./checked"/>
</manifest>
<!-- sha256 88bdc8bccd08eee1c75c071e0647e906193702d1d47e9d2a9e6a0cf61c175fe6 -->
