<?xml version="1.0" encoding="UTF-8"?>
<manifest version="1" directory="/tmp/example/results" host="example" date="2027-01-01T04:05:35+00:00" collector="20585" collector_birth="375099" updated="1798776335" start="3750991337000" end="3751599809000" ending="1" status="0" start_failure="0" traces="1" lost_threads="0" lost_errno="0" attached="0" sample_rate="1000" lost_samples="0" by_perf="yes" memory="0" threads="0" rank="0" ranks="0" node_ranks="0" node_cores="0">
  <argument text="./shares"/>
</manifest>
<!-- sha256 46f1bfba1ddf734dd2d2c7060013bb936759f3c011772a74ce2943e580bb8c12 -->
