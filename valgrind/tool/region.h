/* Says what an address belongs to, in terms that hold from one instance to the next. */
#pragma once

#include "valgrind/tool/instance.h"

typedef struct {
    UInt id;
    enum check_region kind;
    Span extent;  /* addresses known to give the same answer */
    Addr origin;  /* of offsets */
    UInt context; /* of a heap block's allocation */
} Region;

/* The log has the region that this returns. */
Region region_of(const Instance *instance, Addr address);
Region region_of_block(const Block *block);
