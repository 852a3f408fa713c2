/* Turns an instance's cells into runs of bytes that were used alike, and logs the new ones. */
#pragma once

#include "valgrind/tool/instance.h"
#include "valgrind/tool/watch.h"

/* What a finished instance does beside logging, and the heap blocks that its log speaks of. */
typedef struct {
    LIST(Watched) watched;
    LIST(Block) blocks;
} Effects;

/* The caller frees the result. */
Effects summary_log_finished(const Instance *instance);

/* The last task may be unfinished. */
void summary_log_so_far(const Instance *instance);

/* So may the instance, but the memory's life is over. `block` is NULL unless it has been freed. */
void summary_log_dead(const Instance *instance, Span span, const Block *block);

void summary_watch(const Effects *effects);
void summary_free_effects(Effects *effects);
