/* What the code that touches a storage does with it. */
#pragma once

#include "lib/depend/storage.h"

/* The operator with which every access updates it, or TC_TANGLED. */
TcShape tc_reduction_of(const TcStorage *storage);

/* Of any statement that updates it, whatever the others do. Sets `step` if each adds that constant.
 */
TcShape tc_any_update_of(const TcStorage *storage, gint64 *step);

/* The loop of the site whose index it is, or NULL. */
const TcSiteLoop *tc_loop_indexed_by(const TcOutline *outline, const TcStorage *storage);

typedef enum { TC_LOOP_UNUSED, TC_LOOP_INDEX, TC_LOOP_SCRATCH, TC_LOOP_INPUT } TcLoopRole;

/* What one loop does with a scalar; TC_LOOP_INPUT if it may read the value that it finds. */
TcLoopRole tc_role_in_loop(const TcOutline *outline, const TcStorage *storage,
                           const TcSiteLoop *loop);

/* Whether no task reads what another then overwrites. */
gboolean tc_is_only_written(const TcStorage *storage);

/* Whether a loop's bound or step is read from it. */
gboolean tc_controls_loop(const TcOutline *outline, const TcStorage *storage);

/* Whether it is the index of a Fortran DO inside each of the site's loops, run or not. */
gboolean tc_is_inner_do_index(const TcOutline *outline, const TcStorage *storage);

/* Whether all that a task finds in an allocatable is that the one before has deallocated it. */
gboolean tc_is_allocated_by_each_task(const TcOutline *outline, const TcStorage *storage);

/* Whether only the head of a range-based `for` sets it, before each task's annotation. */
gboolean tc_is_range_variable(const TcOutline *outline, const TcStorage *storage);

/* Whether the compiler's temporaries take some value from one task to the next, other than a count
 * of the iterations. */
gboolean tc_temporaries_carry(const TcOutline *outline, const TcStorage *storage);

/* A variable that the loop changes and that is kept in a register, or NULL. */
const TcVariable *tc_register_variable(const TcOutline *outline);
