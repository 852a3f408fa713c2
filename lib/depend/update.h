/* Statements that update a variable as a reduction does. */
#pragma once

#include "lib/depend/context.h"

/* The one operator by which every use updates it, with a value that goes nowhere else; or
 * TC_OP_NONE. With `ignores_reads`, other reads are allowed. */
TcOperator tc_reduction_operator(const TcSiteContext *context, const TcSubject *subject,
                                 gboolean ignores_reads);

typedef struct {
    TcOperator operation;
    const TcNode *statement; /* that does all of it: the assignment, or its `if`; or NULL */
} TcUpdate;

TcUpdate tc_update_by(const TcSiteContext *context, const TcUse *write);
