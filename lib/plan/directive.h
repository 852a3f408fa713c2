/* The directives of a threaded site. */
#pragma once

#include "lib/plan/plan.h"
#include "lib/source/lines.h"

typedef struct {
    const TcPlan *plan;
    const TcVerdict *verdict;
    guint loop;
    const char *schedule; /* may be NULL */
} TcDirective;

/* All that goes just before the loop, or before the code of a site with tasks. */
void tc_directive_write(TcLines *lines, TcDirective directive);

/* Its halves, for a loop whose threads do something first or last. */
void tc_directive_write_team(TcLines *lines, TcDirective directive);
void tc_directive_write_loop(TcLines *lines, TcDirective directive);

void tc_directive_write_task(TcLines *lines, TcDirective directive);

/* Whether the patch makes each thread's copy of it, where no clause would do. */
gboolean tc_directive_copies(TcDirective directive, const TcVariableVerdict *variable);

/* Whether the threads must choose among their copies of it. */
gboolean tc_directive_selects(TcDirective directive, const TcVariableVerdict *variable);

/* Whether a site with tasks ends by waiting for a group of them. */
gboolean tc_directive_has_task_group(TcDirective directive);
