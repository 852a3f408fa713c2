/* Loops that gcc -O2 vectorises only while they are serial. It needs to know the number of
 * iterations, and a thread's share of them is not known until the program runs. */
#pragma once

#include "lib/source/loop_form.h"

/* True for a loop with constant bounds that only computes on consecutive elements. Its iterations
 * write no array but at their own element, so they can share a vector if they can be threaded. */
gboolean tc_loop_is_vectorised_alone(const TcRoutine *routine, const TcLoopForm *form);
