/* Stands in for the C library's malloc, so that its state is never seen, nor a block's last life.
 * C++'s operators and a program's own allocator run as they are. */
#pragma once

#include "valgrind/tool/base.h"

typedef struct {
    Span extent;
    UInt context; /* of its allocation */
} Block;

extern UWord heap_frees; /* how many there have been */

void heap_replace_allocator(void);
const Block *heap_block_at(Addr address);

/* For the program's own allocators. */
void heap_record_allocation(Addr address, SizeT size);
void heap_record_deallocation(Addr address);
