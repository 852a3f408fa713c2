<?xml version="1.0" encoding="UTF-8"?>
<machine version="1" name="AMD EPYC, 2 cores" date="2026-12-31" processor="AMD EPYC" cores="2" hardware_threads="2" memory_nodes="1" allowed_cores="2" allowed="0-1" cache_bytes="33554432" near_cache_bytes="33554432" libgomp_measured="yes" libomp_measured="yes" bandwidth_measured="yes" round_trip="1.051250251e-07">
  <libgomp threads="1" region="4.8372e-07" wake="0" start="0" spin="0" chunk="1.1525e-09" shared_chunk="0" task="5.02275e-08" shared_task="0" lock="4.99999e-10" handover="0" doubt="1.333333333"/>
  <libgomp threads="2" region="7.6574e-07" wake="0.000111658" start="3.94705e-05" spin="0.00939653" chunk="2.729e-08" shared_chunk="2.028e-08" task="5.02275e-08" shared_task="3.0477e-07" lock="4.99999e-10" handover="6.86775e-08" doubt="1.333333333"/>
  <libomp threads="1" region="1.97876e-06" wake="0" start="0" spin="0" chunk="4.5775e-09" shared_chunk="0" task="7.74175e-08" shared_task="0" lock="5.2105e-08" handover="0" doubt="1.333333333"/>
  <libomp threads="2" region="3.72462e-06" wake="0.000192099" start="4.12432e-05" spin="0.2" chunk="3.52516e-07" shared_chunk="3.6715e-07" task="7.74175e-08" shared_task="3.0755e-07" lock="5.2105e-08" handover="1.18879e-07" doubt="1.3343"/>
  <bandwidth threads="1" bytes_per_second="1.369042522e+10"/>
  <bandwidth threads="2" bytes_per_second="1.89564174e+10"/>
</machine>
<!-- sha256 6da29110628bf86d9a7c510afa28fca21230095080ac85cadaec3260a007e298 -->
