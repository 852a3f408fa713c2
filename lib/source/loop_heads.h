/* Rewrites a loop's head into the form that OpenMP takes. Private to lib/source. */
#pragma once

#include "lib/source/placement.h"

/* Each adds to the placement's rewrites, and to the statements that must come before the loop. */
TcObstacle tc_mend_for(TcPlacement *placement, const TcRoutine *routine, const TcLoopForm *form,
                       GString *before_it);
TcObstacle tc_mend_do(TcPlacement *placement, const TcRoutine *routine, const TcLoopForm *form);

/* lastprivate does not set the index of a loop that has no iterations. */
TcObstacle tc_keep_index(TcPlacement *placement, const TcRoutine *routine, const TcLoopForm *form,
                         GString *before_it);

/* The loop's test of its first value, or NULL. The caller frees it. */
char *tc_first_test(const TcRoutine *routine, const TcLoopForm *form);
