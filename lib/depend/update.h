/* Statements that update a variable as a reduction does. */
#pragma once

#include "lib/depend/context.h"

/* The one operator by which every use updates it, with a value that goes nowhere else; or
 * TC_OP_NONE. With `ignores_reads`, other reads are allowed. */
TcOperator tc_reduction_operator(const TcSiteContext *context, const TcSubject *subject,
                                 gboolean ignores_reads);

/* How far every iteration steps it, in elements; 0 unless that is one constant. */
gint64 tc_linear_step(const TcSiteContext *context, const TcSubject *subject);
