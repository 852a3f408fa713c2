/* Reads what can be read from tasks that were only timed together. */
#pragma once

#include "lib/trace/tree.h"

/* A group that took far longer than the tasks on both sides of it probably holds one long task.
 * Gives it that peak, where it would otherwise pass for equal tasks. */
void tc_groups_guess_peaks(TcTaskTree *tree);
