/* The tool's large allocations, and whether the machine has room for more. */
#pragma once

#include "valgrind/tool/base.h"

/* What the process may hold, by its control group; 0 for no limit. */
extern Long memory_most_bytes;

/* Set once the next allocations may fail, or bring the kernel's killer. */
extern Bool memory_is_short;

/* These give zeros, for good. Sizes are multiples of 16, and so are the addresses. */
void *memory_map(SizeT size);
void *memory_map_shared(SizeT size); /* with the children of fork */
void *memory_take(SizeT size);

void memory_measure(void);
