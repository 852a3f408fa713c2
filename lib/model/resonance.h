/* Task costs that repeat with any period can load the threads of static,c unequally. Merged tasks
 * hide that, but the exact times among them, and the longest task of each block, keep their place.
 */
#pragma once

#include "lib/model/loop_costs.h"

/* For a loop whose segments and patterns are complete, and which must outlive it. NULL if no task
 * was merged. */
TcResonance *tc_resonance_new(const TcLoopCosts *loop);
void tc_resonance_free(TcResonance *resonance);

/* Adds to each thread's `seconds` what it has more, or less, than an even share of the merged
 * tasks. Too few long tasks to judge by are taken to recur on one thread, unless `is_best_case`.
 * Returns whether there is any difference. */
gboolean tc_resonance_add(const TcResonance *resonance, guint threads, guint64 chunk,
                          gboolean is_best_case, double *seconds);
