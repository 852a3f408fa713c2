/* What keeps a threaded loop from being vectorised as the serial one is. */
#pragma once

#include "lib/source/loop_form.h"

/* gcc -O2 vectorises a loop only if it knows the number of iterations, and a thread's share of them
 * is not known until the program runs. These say whether that could matter. The numbers are stored.
 */
typedef enum {
    TC_FITS_NO_VECTORS,
    TC_MAY_FIT_VECTORS, /* if its calls become instructions, and its inner loops go down columns */
    TC_FITS_VECTORS,
} TcVectorFit;

TcVectorFit tc_loop_vector_fit(const TcRoutine *routine, const TcLoopForm *form);

/* Whether only some iterations set a variable from outside the loop. Under `simd`, gcc then keeps
 * the lanes' copies in memory, and does not vectorise the loop. */
gboolean tc_loop_sets_scalar_in_branch(const TcRoutine *routine, const TcNode *loop);

/* Adds the TcEdit that take a loop's task annotation out of a build with OpenMP. */
void tc_hide_task_annotation(const TcRoutine *routine, const TcNode *body, GPtrArray *edits);
