/* What one site instance knows of each element of memory. A chunk's cells are as wide as the
 * narrowest access to it, so an array costs one cell for each element. */
#pragma once

#include "valgrind/tool/finding.h"
#include "valgrind/tool/table.h"

typedef struct {
    Touch write, read; /* the last write, and the first read since */
    UInt history;      /* the set of contexts and findings; 0 if it is untouched */
    UInt locks;        /* the set held at every access */
    UInt use;          /* enum check_use */
} Cell;

enum { CHUNK_BITS = 8, PAGE_BITS = 16, CHUNK_BYTES = 1 << CHUNK_BITS };

typedef struct {
    UInt shift; /* a cell covers 1 << shift bytes */
    Cell cells[];
} Chunk;

typedef struct {
    Chunk *chunks[1 << (PAGE_BITS - CHUNK_BITS)];
} Page;

typedef struct {
    Table pages;
    struct {
        UWord number;
        Page *page;
    } recent[64];
} Shadow;

Chunk *shadow_prepare(Shadow *shadow, Addr address, UWord size);

/* The chunk that holds `address`, with cells that fit an access of `size` bytes there. */
static inline Chunk *shadow_chunk(Shadow *shadow, Addr address, UWord size)
{
    UWord number = address >> PAGE_BITS, slot = number % COUNT_OF(shadow->recent);
    if (LIKELY_TRUE(shadow->recent[slot].number == number + 1)) {
        const Page *page = shadow->recent[slot].page;
        Chunk *chunk = page->chunks[(address >> CHUNK_BITS) % COUNT_OF(page->chunks)];
        if (LIKELY_TRUE(chunk && !((address | size) & ((1UL << chunk->shift) - 1))))
            return chunk;
    }
    return shadow_prepare(shadow, address, size);
}

/* Visits the touched cells that start in `span`, in order. */
typedef void ShadowVisitor(Cell *cell, Span bytes, void *data);
void shadow_visit(Shadow *shadow, Span span, ShadowVisitor *visit, void *data);
void shadow_forget(Shadow *shadow, Span span);
void shadow_free(Shadow *shadow);

#define ALL_MEMORY ((Span){0, ~(Addr)0})
