#include "valgrind/tool/shadow.h"

enum { WIDEST_SHIFT = 3, SLAB_BYTES = 4 << 20 };

/* Chunks are cut from slabs, and are kept for the next instance. */
static LIST(Chunk *) spare[WIDEST_SHIFT + 1];
static Span slab;

static Chunk *new_chunk(UInt shift)
{
    SizeT size = sizeof(Chunk) + (CHUNK_BYTES >> shift) * sizeof(Cell);
    if (spare[shift].length) {
        Chunk *chunk = spare[shift].at[--spare[shift].length];
        for (Int i = 0; i < CHUNK_BYTES >> shift; i++)
            chunk->cells[i] = (Cell){0};
        return chunk;
    }
    if (slab.high - slab.low < size) {
        slab.low = (Addr)VG_(calloc)("threadcast", 1, SLAB_BYTES);
        slab.high = slab.low + SLAB_BYTES;
    }
    Chunk *chunk = (Chunk *)slab.low;
    slab.low += size;
    chunk->shift = shift;
    return chunk;
}

static void free_chunk(Chunk *chunk)
{
    if (chunk)
        APPEND(spare[chunk->shift], chunk);
}

Chunk *shadow_prepare(Shadow *shadow, Addr address, UWord size)
{
    UWord number = address >> PAGE_BITS;
    Page *page = (Page *)table_get(&shadow->pages, number, 0);
    if (!page)
        table_put(&shadow->pages, number, 0, (UWord)(page = NEW(Page)));
    shadow->recent[number % COUNT_OF(shadow->recent)].number = number + 1;
    shadow->recent[number % COUNT_OF(shadow->recent)].page = page;

    UInt shift = __builtin_ctzl(address | size | 1 << WIDEST_SHIFT);
    Chunk **slot = &page->chunks[(address >> CHUNK_BITS) % COUNT_OF(page->chunks)], *old = *slot;
    if (old && old->shift <= shift)
        return old;
    *slot = new_chunk(shift);
    for (Int i = 0; old && i < CHUNK_BYTES >> shift; i++)
        (*slot)->cells[i] = old->cells[i >> (old->shift - shift)];
    free_chunk(old);
    return *slot;
}

typedef void ChunkVisitor(Chunk **slot, Addr start, Span span, void *data);

static void visit_page(Shadow *shadow, UWord number, Span span, ChunkVisitor *visit, void *data)
{
    Page *page = (Page *)table_get(&shadow->pages, number, 0);
    Addr low = GREATER(number << PAGE_BITS, span.low),
         high = LESSER((number + 1) << PAGE_BITS, span.high);
    for (Addr start = low & -(Addr)CHUNK_BYTES; page && start < high; start += CHUNK_BYTES) {
        Chunk **slot = &page->chunks[(start >> CHUNK_BITS) % COUNT_OF(page->chunks)];
        if (*slot)
            visit(slot, start, span, data);
    }
}

static Int rising(const void *first, const void *second)
{
    UWord a = *(const UWord *)first, b = *(const UWord *)second;
    return (a > b) - (a < b);
}

static void visit_chunks(Shadow *shadow, Span span, ChunkVisitor *visit, void *data)
{
    if ((span.high - span.low) >> PAGE_BITS <= shadow->pages.used) {
        for (UWord number = span.low >> PAGE_BITS; number << PAGE_BITS < span.high; number++)
            visit_page(shadow, number, span, visit, data);
        return;
    }
    LIST(UWord) numbers = {0};
    for (UWord i = 0; i < shadow->pages.room; i++)
        if (shadow->pages.entries[i].value)
            APPEND(numbers, shadow->pages.entries[i].first);
    VG_(ssort)(numbers.at, numbers.length, sizeof *numbers.at, rising);
    for (UInt i = 0; i < numbers.length; i++)
        visit_page(shadow, numbers.at[i], span, visit, data);
    VG_(free)(numbers.at);
}

typedef struct {
    ShadowVisitor *visit;
    void *data;
} CellVisit;

static void visit_cells(Chunk **slot, Addr start, Span span, void *data)
{
    const CellVisit *cells = data;
    Chunk *chunk = *slot;
    Addr width = 1UL << chunk->shift, end = LESSER(start + CHUNK_BYTES, span.high);
    for (Addr at = (GREATER(start, span.low) + width - 1) & -width; at < end; at += width) {
        Cell *cell = &chunk->cells[(at - start) >> chunk->shift];
        if (cell->history)
            cells->visit(cell, (Span){at, at + width}, cells->data);
    }
}

void shadow_visit(Shadow *shadow, Span span, ShadowVisitor *visit, void *data)
{
    visit_chunks(shadow, span, visit_cells, &(CellVisit){visit, data});
}

static void clear_cell(Cell *cell, Span bytes, void *data)
{
    (void)bytes, (void)data;
    *cell = (Cell){0};
}

static void clear_chunk(Chunk **slot, Addr start, Span span, void *data)
{
    (void)data;
    if (start < span.low || start + CHUNK_BYTES > span.high) {
        visit_cells(slot, start, span, &(CellVisit){clear_cell, NULL});
        return;
    }
    free_chunk(*slot);
    *slot = NULL;
}

void shadow_forget(Shadow *shadow, Span span)
{
    visit_chunks(shadow, span, clear_chunk, NULL);
}

void shadow_free(Shadow *shadow)
{
    shadow_forget(shadow, ALL_MEMORY);
    for (UWord i = 0; i < shadow->pages.room; i++)
        VG_(free)((void *)shadow->pages.entries[i].value);
    table_clear(&shadow->pages);
}
