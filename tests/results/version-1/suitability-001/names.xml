<?xml version="1.0" encoding="UTF-8"?>
<names version="1">
  <module path="/tmp/example/results/stored" build_id="cd7b3eff4a6511ffaf317eabcb9acd0545d86c97" has_symbols="yes" has_debug_info="yes" annotated="yes" role="0">
    <site kind="site_begin" name="rows" file="/tmp/example/results/stored.c" line="9" function="rows" text="        ANNOTATE_SITE_BEGIN(rows);" address="0"/>
    <site kind="site_begin" name="cells" file="/tmp/example/results/stored.c" line="12" function="rows" text="            ANNOTATE_SITE_BEGIN(cells);" address="0"/>
    <site kind="site_begin" name="locked" file="/tmp/example/results/stored.c" line="27" function="main" text="    ANNOTATE_SITE_BEGIN(locked);" address="0"/>
    <site kind="site_begin" name="unreached" file="/tmp/example/results/stored.c" line="38" text="        ANNOTATE_SITE_BEGIN(unreached);" address="0"/>
    <point key="iteration_task 12ee 14 cell">
      <place kind="iteration_task" name="cell" file="/tmp/example/results/stored.c" line="14" function="rows" text="                ANNOTATE_ITERATION_TASK(cell);" address="4846"/>
    </point>
    <point key="task_begin 12ba 29 item">
      <place kind="task_begin" name="item" file="/tmp/example/results/stored.c" line="29" function="main" text="        ANNOTATE_TASK_BEGIN(item);" address="4794"/>
    </point>
    <point key="iteration_task 1392 11 row">
      <place kind="iteration_task" name="row" file="/tmp/example/results/stored.c" line="11" function="rows" text="            ANNOTATE_ITERATION_TASK(row);" address="5010"/>
    </point>
    <point key="site_begin 135a 12 cells">
      <place kind="site_begin" name="cells" file="/tmp/example/results/stored.c" line="12" function="rows" text="            ANNOTATE_SITE_BEGIN(cells);" address="0"/>
    </point>
    <point key="lock_acquire 14ab 31 ">
      <place kind="lock_acquire" name="" file="/tmp/example/results/stored.c" line="31" function="main" text="        ANNOTATE_LOCK_ACQUIRE(0);" address="5291"/>
    </point>
    <point key="site_begin 1592 27 locked">
      <place kind="site_begin" name="locked" file="/tmp/example/results/stored.c" line="27" function="main" text="    ANNOTATE_SITE_BEGIN(locked);" address="0"/>
    </point>
    <point key="site_begin 156b 9 rows">
      <place kind="site_begin" name="rows" file="/tmp/example/results/stored.c" line="9" function="rows" text="        ANNOTATE_SITE_BEGIN(rows);" address="0"/>
    </point>
  </module>
</names>
<!-- sha256 4a7c3e22731f9933216e569e56a1bb65b8fda084bcad2d8c6f98d6e2a5640dc1 -->
