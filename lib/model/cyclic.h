/* Adds up each thread's work under static,c, in time that does not grow with the number of tasks.
 */
#pragma once

#include "lib/model/loop_costs.h"

/* `seconds` has an entry for each thread, with what tc_resonance_add gave it. Afterwards they add
 * up to the loop's task time. */
void tc_cyclic_work(const TcLoopCosts *loop, guint threads, guint64 chunk, double *seconds);
