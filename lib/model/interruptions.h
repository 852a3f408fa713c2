/* Tells the tasks that were interrupted from those that are long. */
#pragma once

#include "lib/trace/sample.h"

/* `trees` are those of `samples`, of one context. Cuts back the tasks that stand out as briefly and
 * as seldom as interruptions do, and not at the same iteration in the other instances. */
void tc_interruptions_remove(const GPtrArray *trees, const GPtrArray *samples);
