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

/* Its halves, for a loop whose threads first make copies on the heap. Those get no clause. */
void tc_directive_write_team(TcLines *lines, TcDirective directive);
void tc_directive_write_loop(TcLines *lines, TcDirective directive);

void tc_directive_write_task(TcLines *lines, TcDirective directive);

/* Whether each thread's copy of it is to be on the heap. */
gboolean tc_directive_has_on_heap(TcDirective directive, const TcVariableVerdict *variable);

/* Whether a site with tasks ends by waiting for a group of them. */
gboolean tc_directive_has_task_group(TcDirective directive);
