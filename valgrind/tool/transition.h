/* What a target's accesses do to a cell. That depends only on the cell's state, and on how its
 * tasks stand to the running one, so it is worked out once. */
#pragma once

#include "valgrind/tool/finding.h"
#include "valgrind/tool/shadow.h"

/* Each mask is for both of a cell's tasks. */
typedef struct {
    UWord keeps, sets; /* the latter to the running task */
    Bundle *found;
    UInt state;
} Transition;

/* Where a target was last, and what it did there. It mostly goes on alike. */
typedef struct {
    UWord seen; /* the address, plus the epoch. A repeat from the same caller tells nothing */
    UInt caller;

    UWord low; /* the address of `cells`, plus the epoch of the chunks */
    Cell *cells;
    UInt count, shift, more_cells; /* the last is how many it covers after the first */

    /* It holds for a cell in this state, whose tasks are at these distances from the running one.
     */
    UInt state;
    UWord setting, distances, distance_mask;
    Transition transition;
} TargetCache;
