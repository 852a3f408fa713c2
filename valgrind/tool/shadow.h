/* What one site instance knows of each element of memory. A chunk's cells are as wide as the
 * narrowest access to it, so an array costs one cell for each element. */
#pragma once

#include "valgrind/tool/table.h"

typedef struct __attribute__((packed, aligned(4))) {
    union __attribute__((packed)) {
        struct {
            UInt writer, reader; /* the tasks of the last write, and of the first read since */
        };
        UWord tasks;
    };
    UInt state; /* see state.h; 0 if it is untouched */
} Cell;

enum { CHUNK_BITS = 8, PAGE_BITS = 17, CHUNK_BYTES = 1 << CHUNK_BITS, WIDEST_CELL_BITS = 3 };
enum { PAGE_CHUNKS = 1 << (PAGE_BITS - CHUNK_BITS) };

/* The address of the cells, plus the logarithm of their width. */
typedef UWord Chunk;

/* Set in one that has been folded, and so has no cells for now. */
enum { CHUNK_FOLDED = WIDEST_CELL_BITS + 1 };

static inline UInt chunk_shift(Chunk chunk)
{
    return chunk % (WIDEST_CELL_BITS + 1);
}

static inline Cell *chunk_cell(Chunk chunk, Addr address)
{
    return (Cell *)(chunk - chunk_shift(chunk)) + (address % CHUNK_BYTES >> chunk_shift(chunk));
}

typedef struct {
    Chunk chunks[PAGE_CHUNKS];
    UWord present[PAGE_CHUNKS / 64], any_present; /* a bit for each chunk, and for each such word */
    UWord number;
    Bool is_listed;
} Page;

typedef struct {
    struct {
        UWord number;
        Page *page;
    } recent[2048];
    Table pages;
    Bool has_lost_chunk; /* for those that keep pointers to cells, who clear it */
    LIST(Chunk *)
    young; /* a ring of the latest chunks, which are folded as they leave it if they can be */
    UInt oldest;
    LIST(Page *) listed; /* in order: all that have chunks */
} Shadow;

Chunk shadow_prepare(Shadow *shadow, Addr address, UWord size);

/* The chunk that holds `address`, or 0 if its cells are not at hand. */
static inline Chunk shadow_peek(const Shadow *shadow, Addr address)
{
    UWord number = address >> PAGE_BITS, slot = number % COUNT_OF(shadow->recent);
    if (LIKELY_FALSE(shadow->recent[slot].number != number + 1))
        return 0;
    Chunk chunk = shadow->recent[slot].page->chunks[(address >> CHUNK_BITS) % PAGE_CHUNKS];
    return chunk & CHUNK_FOLDED ? 0 : chunk;
}

/* The same, with cells that fit an access of `size` bytes there. */
static inline Chunk shadow_chunk(Shadow *shadow, Addr address, UWord size)
{
    Chunk chunk = shadow_peek(shadow, address);
    return LIKELY_TRUE(chunk && !((address | size) & ((1UL << chunk_shift(chunk)) - 1)))
               ? chunk
               : shadow_prepare(shadow, address, size);
}

/* Neighbouring cells, touched or not. */
typedef struct {
    Cell *cell, *end;
    Addr address, width;
    Bool are_regular; /* they have one state, and their tasks go up or down by one step */
} Cells;

/* Visits the cells that start in `span`, in order. */
typedef void ShadowVisitor(Cells cells, void *data);
void shadow_visit(Shadow *shadow, Span span, ShadowVisitor *visit, void *data);

/* The same, for a visitor that changes them. */
void shadow_change(Shadow *shadow, Span span, ShadowVisitor *visit, void *data);

void shadow_forget(Shadow *shadow, Span span);
void shadow_clear(Shadow *shadow);

#define ALL_MEMORY ((Span){0, ~(Addr)0})
