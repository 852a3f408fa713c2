/* Hints for the vectoriser above a loop. One must be followed by the loop itself, as a directive
 * must, so the two cannot stand together. */
#pragma once

#include "lib/source/routine.h"

/* Adds the TcEdit that hide them from a build with OpenMP. */
void tc_set_hints_aside(const TcRoutine *routine, const TcNode *loop, GPtrArray *edits);
