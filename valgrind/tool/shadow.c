#include "valgrind/tool/shadow.h"

#include "valgrind/tool/memory.h"

/* Chunks are kept for the next instance. */
static LIST(Chunk) spare[WIDEST_CELL_BITS + 1];

static void clear_cells(Cells cells)
{
    for (Cell *cell = cells.cell; cell < cells.end; cell++)
        *cell = (Cell){0};
}

static Chunk new_chunk(UInt shift)
{
    SizeT count = CHUNK_BYTES >> shift;
    if (!spare[shift].length)
        return (Chunk)memory_take(count * sizeof(Cell)) + shift;
    Chunk chunk = spare[shift].at[--spare[shift].length];
    typedef UWord Pair __attribute__((vector_size(2 * sizeof(UWord))));
    Pair *pairs = (Pair *)(chunk - shift);
#pragma GCC unroll 8
    for (SizeT i = 0; i < count * sizeof(Cell) / sizeof(Pair); i++)
        pairs[i] = (Pair){0};
    return chunk;
}

static void free_chunk(Shadow *shadow, Chunk chunk)
{
    shadow->has_lost_chunk = True;
    APPEND(spare[chunk_shift(chunk)], chunk);
}

/* The place of the first page that is not below `number`. */
static UInt place_of(const Shadow *shadow, UWord number)
{
    UInt low = 0, high = shadow->listed.length;
    while (low < high) {
        UInt middle = (low + high) / 2;
        if (shadow->listed.at[middle]->number < number)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static Page *page_of(Shadow *shadow, UWord number)
{
    UWord slot = number % COUNT_OF(shadow->recent);
    Page *page = shadow->recent[slot].number == number + 1
                     ? shadow->recent[slot].page
                     : (Page *)table_get(&shadow->pages, number, 0);
    if (!page) {
        page = memory_take(VG_ROUNDUP(sizeof *page, 64));
        page->number = number;
        table_put(&shadow->pages, number, 0, (UWord)page);
    }
    shadow->recent[slot].number = number + 1;
    shadow->recent[slot].page = page;
    if (!page->is_listed) {
        page->is_listed = True;
        UInt place = place_of(shadow, number);
        APPEND(shadow->listed, page);
        for (UInt i = shadow->listed.length - 1; i > place; i--)
            shadow->listed.at[i] = shadow->listed.at[i - 1];
        shadow->listed.at[place] = page;
    }
    return page;
}

Chunk shadow_prepare(Shadow *shadow, Addr address, UWord size)
{
    Page *page = page_of(shadow, address >> PAGE_BITS);
    UInt shift = __builtin_ctzl(address | size | 1 << WIDEST_CELL_BITS),
         index = (address >> CHUNK_BITS) % PAGE_CHUNKS;
    Chunk old = page->chunks[index];
    if (old && chunk_shift(old) <= shift)
        return old;
    Chunk chunk = page->chunks[index] = new_chunk(shift);
    page->present[index / 64] |= 1UL << index % 64;
    page->any_present |= 1UL << index / 64;
    if (old) {
        for (Addr at = 0; at < CHUNK_BYTES; at += 1UL << shift)
            *chunk_cell(chunk, at) = *chunk_cell(old, at);
        free_chunk(shadow, old);
    }
    return chunk;
}

/* Those of `bits` that stand for `first` to `last`, where the lowest stands for `base`. */
static UWord bits_between(UWord bits, UInt base, UInt first, UInt last)
{
    return bits & ~0UL << (GREATER(first, base) - base) & ~0UL >> (63 - LESSER(last - base, 63));
}

typedef void ChunkVisitor(Page *page, UInt index, Cells cells, void *data);

ALWAYS_INLINE void visit_page(Page *page, Span span, ChunkVisitor *visit, void *data)
{
    Addr start = page->number << PAGE_BITS;
    UInt first = (GREATER(span.low, start) - start) >> CHUNK_BITS,
         last = LESSER((span.high - 1 - start) >> CHUNK_BITS, PAGE_CHUNKS - 1);
    for (UWord words = bits_between(page->any_present, 0, first / 64, last / 64); words;
         words &= words - 1) {
        UInt word = __builtin_ctzl(words);
        for (UWord bits = bits_between(page->present[word], 64 * word, first, last); bits;
             bits &= bits - 1) {
            UInt index = 64 * word + __builtin_ctzl(bits), shift = chunk_shift(page->chunks[index]);
            Addr base = start + ((Addr)index << CHUNK_BITS), width = 1UL << shift;
            UWord low = (GREATER(span.low, base) - base + width - 1) >> shift,
                  high = (LESSER(span.high - base, CHUNK_BYTES) + width - 1) >> shift;
            Cell *cells = chunk_cell(page->chunks[index], 0);
            visit(page, index, (Cells){cells + low, cells + high, base + low * width, width}, data);
        }
    }
}

ALWAYS_INLINE void visit_chunks(Shadow *shadow, Span span, ChunkVisitor *visit, void *data)
{
    for (UInt i = place_of(shadow, span.low >> PAGE_BITS);
         span.low < span.high && i < shadow->listed.length &&
         shadow->listed.at[i]->number << PAGE_BITS < span.high;
         i++)
        visit_page(shadow->listed.at[i], span, visit, data);
}

typedef struct {
    ShadowVisitor *visit;
    void *data;
} CellVisit;

static void visit_cells(Page *page, UInt index, Cells cells, void *data)
{
    (void)page, (void)index;
    const CellVisit *caller = data;
    caller->visit(cells, caller->data);
}

void shadow_visit(Shadow *shadow, Span span, ShadowVisitor *visit, void *data)
{
    visit_chunks(shadow, span, visit_cells, &(CellVisit){visit, data});
}

static void clear_chunk(Page *page, UInt index, Cells cells, void *shadow)
{
    if ((cells.end - cells.cell) * cells.width < CHUNK_BYTES) {
        clear_cells(cells);
        return;
    }
    free_chunk(shadow, page->chunks[index]);
    page->chunks[index] = 0;
    if (!(page->present[index / 64] &= ~(1UL << index % 64)))
        page->any_present &= ~(1UL << index / 64);
}

void shadow_forget(Shadow *shadow, Span span)
{
    visit_chunks(shadow, span, clear_chunk, shadow);
}

void shadow_clear(Shadow *shadow)
{
    shadow_forget(shadow, ALL_MEMORY);
    for (; shadow->listed.length; shadow->listed.length--)
        LAST(shadow->listed)->is_listed = False;
}
