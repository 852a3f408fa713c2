/* Small sets of numbers, each known by a number. 0 is empty. */
#pragma once

#include "valgrind/tool/base.h"

/* A set that would have more members stays as it is. */
enum { SET_MOST_MEMBERS = 500 };

UInt set_with(UInt set, UInt member);
UInt set_union(UInt first, UInt second);
UInt set_intersection(UInt first, UInt second);
Bool set_overlaps(UInt first, UInt second);
UInt set_size(UInt set);

/* How many there are. */
UInt set_count(void);

/* Of a set that is not empty: one of its members, and the set of the others. */
UInt set_newest(UInt set);
UInt set_rest(UInt set);
