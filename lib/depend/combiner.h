/* The user's own functions that only add two numbers, or give the greater or the less. */
#pragma once

#include "lib/depend/analysis.h"

/* What a call with two arguments does, if that is one of those and narrows no value of `type`;
 * otherwise TC_OP_NONE. */
TcOperator tc_combiner_of(TcAnalysis *analysis, const TcNode *call, TcType type);
