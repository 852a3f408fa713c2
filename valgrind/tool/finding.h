/* Pairs of accesses that conflict, and how often they did. */
#pragma once

#include "valgrind/tool/base.h"

typedef struct {
    UInt task, context; /* task 0 is the site's own code */
} Touch;

/* Findings that come together, and are counted as one. */
typedef struct {
    UWord hits; /* that have not been passed on yet */
    UInt set;
    UInt place; /* in the list where it was last kept */
} Bundle;

typedef struct {
    Bundle *bundle;
    UWord hits;
} Hits;

typedef LIST(Hits) HitList;

/* Its id. The tasks are kept only if it is new. */
UInt finding_of(UInt site, enum check_order order, Touch first, Touch second);

/* Whether it was the first to show one of its contexts in that role. */
Bool finding_is_novel(UInt finding);

/* For a set of ids. */
Bundle *finding_bundle(UInt set);

void finding_count(Hits hits);

/* Adds to the entry for the same bundle, if there is one. */
void finding_keep(HitList *list, Hits hits);

/* Returns the set of a history, once the log has it and all its members. */
UInt finding_log_set(UInt set);

/* Brings the counts in the log up to date. */
void finding_log_counts(void);
