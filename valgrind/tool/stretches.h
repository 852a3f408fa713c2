/* Finds the accesses in a block of Valgrind's intermediate code, and makes segments of them. */
#pragma once

#include "valgrind/tool/segment.h"

#include <pub_tool_tooliface.h>

/* A word of a record. */
typedef struct {
    Int statement;         /* that first uses it */
    IRExpr *value, *guard; /* the latter is NULL unless the access may not happen */
} Base;

/* The statements up to a side exit, or to the block's end. */
typedef struct {
    Int start, end;
    Segment *segment;
    Base *bases; /* by word */
} Stretch;

typedef LIST(Stretch) Stretches;

/* `first` is the statement that starts the first instruction. */
Stretches stretches_of(const IRSB *block, Int first, const VexGuestLayout *layout, Span code,
                       Bool is_users);
void stretches_free(Stretches *stretches);
