/* Stands in for malloc, so that the allocator's own state is never seen, nor a block's last life.
 */
#pragma once

#include "lib/depend/tool/base.h"

typedef struct {
    Span extent;
    UInt context; /* of its allocation */
} Block;

void heap_replace_allocator(void);
const Block *heap_block_at(Addr address);

/* For the program's own allocators. */
void heap_record_allocation(Addr address, SizeT size);
void heap_record_deallocation(Addr address);
