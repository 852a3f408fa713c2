/* Pairs of accesses that conflict, and the sets in which a cell remembers what touched it. */
#pragma once

#include "valgrind/tool/base.h"

typedef struct {
    UInt task, context; /* task 0 is the site's own code */
} Touch;

static inline UInt context_member(UInt context)
{
    return 2 * context;
}

/* Goes up with each access, so that one that covers several cells counts once. */
extern UWord finding_occasion;

/* Counts one more of this pair, and returns it as the member of a set. */
UInt finding_count(UInt site, enum check_order order, Touch first, Touch second);

/* Returns `set`, once the log has it and all its members. */
UInt finding_log_set(UInt set);

/* Brings the counts in the log up to date. */
void finding_log_counts(void);
