/* A loop's index, bound and step, as its head gives them. */
#pragma once

#include "lib/source/expression.h"

typedef struct {
    const TcNode *loop;
    const TcSymbol *index; /* NULL unless one variable is stepped by adding; NULL for a range */
    const TcNode *first;   /* its starting value, if the head gives one */
    const TcNode *start;   /* the part of the head that does */
    const TcNode *advance; /* what steps it; NULL in a DO */
    const TcNode *stride;  /* NULL for 1 */
    gint64 step;           /* 0 if it is not a constant */

    const TcNode *bound;   /* NULL unless the test compares the index with something, in its way */
    TcOperator comparison; /* with the index on the left */
    gint64 offset;         /* that the test adds to the index, as in i + 1 < n */
} TcLoopForm;

TcLoopForm tc_loop_form(const TcNode *loop);

/* Whether it has the shape of a count. What its bound and stride read must also stay the same. */
gboolean tc_loop_form_counts(const TcLoopForm *form);

/* Whether its constant bounds give it an iteration. */
gboolean tc_loop_form_always_runs(const TcLoopForm *form);

/* Sets `amount` and `sign` if the statement is `variable += amount` in some spelling. */
gboolean tc_statement_steps(const TcNode *statement, const TcNode **amount, int *sign);

/* Which loop of which routine, whatever annotations and directives are put in. */
typedef struct {
    char *file, *routine;
    guint ordinal; /* among that routine's loops, from 1 */
} TcLoopId;

/* Release with tc_loop_id_clear. */
TcLoopId tc_loop_id(const TcRoutine *routine, const TcNode *loop);
void tc_loop_id_clear(TcLoopId *id);
gboolean tc_loop_id_equal(const TcLoopId *first, const TcLoopId *second);
