/* Changes to a site that can be tried with no new run. */
#pragma once

#include "lib/model/replay.h"
#include "lib/trace/tree.h"

typedef struct {
    double iterations,
        time; /* factors for the number of its outermost tasks, and for their length */
    gboolean no_site_overhead, no_task_overhead, no_lock_overhead, no_lock_contention;
} TcWhatIf;

#define TC_AS_RECORDED ((TcWhatIf){.iterations = 1, .time = 1})

/* More iterations stretch the recorded profile of costs; they do not repeat it. A task with sites
 * nested in it is made longer instead of being copied. */
void tc_what_if_scale(const TcWhatIf *what_if, TcTaskTree *tree);

void tc_what_if_discount(const TcWhatIf *what_if, TcReplay *replay);
