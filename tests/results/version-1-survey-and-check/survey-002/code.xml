<?xml version="1.0" encoding="UTF-8"?>
<code version="1">
  <module path="/tmp/example/results/shares" build_id="dbf346000dcbc30c1402b5b3bf835e36073f262c" has_symbols="yes" has_debug_info="yes">
    <code number="7" inlined="yes" function="inlined" file="/tmp/example/results/shares.c" line="22" low="4219" high="4318" begin_before="0" task_after="0" end_after="0"/>
    <code number="0" function="_start" line="0" low="4384" high="4417" begin_before="0" task_after="0" end_after="0"/>
    <code number="4" is_loop="yes" function="main" file="/tmp/example/results/shares.c" line="41" low="4208" high="4347" site_begin="    ANNOTATE_SITE_BEGIN(main_41);" task="        ANNOTATE_ITERATION_TASK(main_41_task);" site_end="    ANNOTATE_SITE_END();" changes="Add `#include &lt;advisor-annotate.h&gt;` at the top of the file." begin_before="41" task_after="41" end_after="45"/>
    <code number="5" function="half" file="/tmp/example/results/shares.c" line="15" low="4624" high="4721" begin_before="0" task_after="0" end_after="0"/>
    <code number="6" is_loop="yes" function="half" file="/tmp/example/results/shares.c" line="18" low="4648" high="4720" site_begin="    ANNOTATE_SITE_BEGIN(half_18);" task="        ANNOTATE_ITERATION_TASK(half_18_task);" site_end="    ANNOTATE_SITE_END();" changes="Add `#include &lt;advisor-annotate.h&gt;` at the top of the file." begin_before="18" task_after="0" end_after="0"/>
    <code number="8" is_loop="yes" function="inlined" file="/tmp/example/results/shares.c" line="25" low="4240" high="4318" site_begin="    ANNOTATE_SITE_BEGIN(inlined_25);" task="        ANNOTATE_ITERATION_TASK(inlined_25_task);" site_end="    ANNOTATE_SITE_END();" changes="Add `#include &lt;advisor-annotate.h&gt;` at the top of the file." begin_before="25" task_after="0" end_after="0"/>
    <code number="3" function="main" file="/tmp/example/results/shares.c" line="38" low="4176" high="4381" begin_before="0" task_after="0" end_after="0"/>
    <code number="10" is_loop="yes" function="recursive" file="/tmp/example/results/shares.c" line="34" low="4832" high="4910" site_begin="    ANNOTATE_SITE_BEGIN(recursive_34);" task="        ANNOTATE_ITERATION_TASK(recursive_34_task);" site_end="    ANNOTATE_SITE_END();" changes="Add `#include &lt;advisor-annotate.h&gt;` at the top of the file." begin_before="34" task_after="0" end_after="0"/>
    <code number="9" function="recursive" file="/tmp/example/results/shares.c" line="29" low="4736" high="4926" begin_before="0" task_after="0" end_after="0"/>
    <code number="11" is_loop="yes" function="recursive" file="/tmp/example/results/shares.c" line="31" low="4765" high="4789" site_begin="    ANNOTATE_SITE_BEGIN(recursive_31);" task="        ANNOTATE_ITERATION_TASK(recursive_31_task);" site_end="    ANNOTATE_SITE_END();" changes="Add `#include &lt;advisor-annotate.h&gt;` at the top of the file." begin_before="31" task_after="0" end_after="0"/>
    <at address="4259" codes="3 4 7 8" file="/tmp/example/results/shares.c" line="25"/>
    <at address="4847" codes="9 10" file="/tmp/example/results/shares.c" line="34"/>
    <at address="4664" codes="5 6" file="/tmp/example/results/shares.c" line="18"/>
    <at address="4215" codes="3 4" file="/tmp/example/results/shares.c" line="42"/>
    <at address="4692" codes="5 6" file="/tmp/example/results/shares.c" line="18"/>
    <at address="4875" codes="9 10" file="/tmp/example/results/shares.c" line="34"/>
    <at address="4781" codes="9 11" file="/tmp/example/results/shares.c" line="32"/>
    <at address="4287" codes="3 4 7 8" file="/tmp/example/results/shares.c" line="25"/>
    <at address="4271" codes="3 4 7 8" file="/tmp/example/results/shares.c" line="25"/>
    <at address="4676" codes="5 6" file="/tmp/example/results/shares.c" line="18"/>
    <at address="4299" codes="3 4 7 8" file="/tmp/example/results/shares.c" line="25"/>
    <at address="4704" codes="5 6" file="/tmp/example/results/shares.c" line="18"/>
    <at address="4887" codes="9 10" file="/tmp/example/results/shares.c" line="34"/>
    <at address="4255" codes="3 4 7 8" file="/tmp/example/results/shares.c" line="25"/>
    <at address="4859" codes="9 10" file="/tmp/example/results/shares.c" line="34"/>
    <at address="4416" codes="0" line="0"/>
    <at address="4660" codes="5 6" file="/tmp/example/results/shares.c" line="18"/>
    <at address="4283" codes="3 4 7 8" file="/tmp/example/results/shares.c" line="25"/>
    <at address="4871" codes="9 10" file="/tmp/example/results/shares.c" line="34"/>
    <at address="4688" codes="5 6" file="/tmp/example/results/shares.c" line="18"/>
    <at address="4899" codes="9 10" file="/tmp/example/results/shares.c" line="34"/>
    <at address="4267" codes="3 4 7 8" file="/tmp/example/results/shares.c" line="25"/>
    <at address="4672" codes="5 6" file="/tmp/example/results/shares.c" line="18"/>
    <at address="4855" codes="9 10" file="/tmp/example/results/shares.c" line="34"/>
    <at address="4295" codes="3 4 7 8" file="/tmp/example/results/shares.c" line="25"/>
    <at address="4700" codes="5 6" file="/tmp/example/results/shares.c" line="18"/>
    <at address="4883" codes="9 10" file="/tmp/example/results/shares.c" line="34"/>
    <at address="4251" codes="3 4 7 8" file="/tmp/example/results/shares.c" line="25"/>
    <at address="4656" codes="5 6" file="/tmp/example/results/shares.c" line="18"/>
    <at address="4279" codes="3 4 7 8" file="/tmp/example/results/shares.c" line="25"/>
    <at address="4839" codes="9 10" file="/tmp/example/results/shares.c" line="34"/>
    <at address="4684" codes="5 6" file="/tmp/example/results/shares.c" line="18"/>
    <at address="4843" codes="9 10" file="/tmp/example/results/shares.c" line="34"/>
    <at address="4307" codes="3 4 7 8" file="/tmp/example/results/shares.c" line="25"/>
    <at address="4712" codes="5 6" file="/tmp/example/results/shares.c" line="18"/>
    <at address="4335" codes="3 4" file="/tmp/example/results/shares.c" line="44"/>
    <at address="4263" codes="3 4 7 8" file="/tmp/example/results/shares.c" line="25"/>
    <at address="4895" codes="9 10" file="/tmp/example/results/shares.c" line="34"/>
    <at address="4851" codes="9 10" file="/tmp/example/results/shares.c" line="34"/>
    <at address="4668" codes="5 6" file="/tmp/example/results/shares.c" line="18"/>
    <at address="4291" codes="3 4 7 8" file="/tmp/example/results/shares.c" line="25"/>
    <at address="4867" codes="9 10" file="/tmp/example/results/shares.c" line="34"/>
    <at address="4879" codes="9 10" file="/tmp/example/results/shares.c" line="34"/>
    <at address="4247" codes="3 4 7 8" file="/tmp/example/results/shares.c" line="25"/>
    <at address="4696" codes="5 6" file="/tmp/example/results/shares.c" line="18"/>
    <at address="4652" codes="5 6" file="/tmp/example/results/shares.c" line="18"/>
    <at address="4275" codes="3 4 7 8" file="/tmp/example/results/shares.c" line="25"/>
    <at address="4680" codes="5 6" file="/tmp/example/results/shares.c" line="18"/>
    <at address="4863" codes="9 10" file="/tmp/example/results/shares.c" line="34"/>
    <at address="4303" codes="3 4 7 8" file="/tmp/example/results/shares.c" line="25"/>
    <at address="4708" codes="5 6" file="/tmp/example/results/shares.c" line="18"/>
    <at address="4891" codes="9 10" file="/tmp/example/results/shares.c" line="34"/>
  </module>
  <module path="/usr/lib/x86_64-linux-gnu/libc.so.6" build_id="93ac61ec5a8eb1396f9fbd350e3169a558528a40" has_symbols="yes">
    <code number="1" function="__libc_start_main" line="0" low="160384" high="160704" begin_before="0" task_after="0" end_after="0"/>
    <code number="2" function="__libc_start_call_main" line="0" low="160208" high="160379" begin_before="0" task_after="0" end_after="0"/>
    <at address="160516" codes="1" line="0"/>
    <at address="160329" codes="2" line="0"/>
  </module>
</code>
<!-- sha256 7c7d4782726a8f274a882d87da0b3fe5ca304aa5a9b9084fb99610cc0463baea -->
