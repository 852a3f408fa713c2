#include "valgrind/tool/shadow.h"

#include "valgrind/tool/memory.h"

enum { YOUNG_CHUNKS = 4096, MOST_IDLE_PAGES = 1024 };

/* A loop over an array leaves a regular pattern, so most chunks need only their first cell. */
typedef struct __attribute__((aligned(16))) {
    Cell first;
    UWord step;    /* from one touched cell's tasks to the next one's */
    UWord touched; /* a bit for each cell, used again for each 64 */
} Fold;

/* Chunks are kept for the next instance, by their tags. */
static LIST(Chunk) spare[2 * CHUNK_FOLDED];

static LIST(Page *) spare_pages;

static Fold *fold_of(Chunk chunk)
{
    return (Fold *)(chunk & -(UWord)(2 * CHUNK_FOLDED));
}

static void clear_cells(Cells cells)
{
    for (Cell *cell = cells.cell; cell < cells.end; cell++)
        *cell = (Cell){0};
}

static Chunk new_chunk(UInt tag)
{
    if (spare[tag].length)
        return spare[tag].at[--spare[tag].length];
    return (Chunk)memory_take(tag & CHUNK_FOLDED ? sizeof(Fold)
                                                 : (CHUNK_BYTES >> tag) * sizeof(Cell)) +
           tag;
}

static Chunk new_empty_chunk(UInt shift)
{
    typedef UWord Pair __attribute__((vector_size(2 * sizeof(UWord))));
    Chunk chunk = new_chunk(shift);
    Pair *pairs = (Pair *)(chunk - shift);
#pragma GCC unroll 8
    for (SizeT i = 0; i < (CHUNK_BYTES >> shift) * sizeof(Cell) / sizeof(Pair); i++)
        pairs[i] = (Pair){0};
    return chunk;
}

static void free_chunk(Shadow *shadow, Chunk chunk)
{
    shadow->has_lost_chunk = True;
    APPEND(spare[chunk % COUNT_OF(spare)], chunk);
}

static void spell_out(Chunk folded, Cell *cells)
{
    Fold fold = *fold_of(folded);
    for (Int i = 0; i < CHUNK_BYTES >> chunk_shift(folded); i++) {
        Bool is_touched = fold.touched >> i % 64 & 1;
        cells[i] = is_touched ? fold.first : (Cell){0};
        fold.first.tasks += is_touched ? fold.step : 0;
    }
}

static void unfold(Chunk *slot)
{
    if (!(*slot & CHUNK_FOLDED))
        return;
    Chunk chunk = new_chunk(chunk_shift(*slot));
    spell_out(*slot, chunk_cell(chunk, 0));
    APPEND(spare[*slot % COUNT_OF(spare)], *slot);
    *slot = chunk;
}

static void try_to_fold(Shadow *shadow, Chunk *slot)
{
    if (!*slot || *slot & CHUNK_FOLDED)
        return;
    const Cell *cells = chunk_cell(*slot, 0);
    const Cell *last = NULL;
    Fold fold = {0};
    for (Int i = 0, count = 0; i < CHUNK_BYTES >> chunk_shift(*slot); i++) {
        const Cell *cell = &cells[i];
        if (i >= 64 && (fold.touched >> i % 64 & 1) != (cell->state != 0))
            return;
        if (!cell->state)
            continue;
        fold.touched |= 1UL << i % 64;
        if (++count == 1)
            fold.first = *cell;
        else if (count == 2)
            fold.step = cell->tasks - last->tasks;
        if (last && (cell->state != last->state || cell->tasks - last->tasks != fold.step))
            return;
        last = cell;
    }
    Chunk folded = new_chunk(CHUNK_FOLDED + chunk_shift(*slot));
    *fold_of(folded) = fold;
    free_chunk(shadow, *slot);
    *slot = folded;
}

/* One that is used again stays unfolded, so that no chunk goes back and forth. */
static void note_young(Shadow *shadow, Chunk *slot)
{
    if (shadow->young.length < YOUNG_CHUNKS) {
        APPEND(shadow->young, slot);
        return;
    }
    Chunk **oldest = &shadow->young.at[shadow->oldest++ % YOUNG_CHUNKS];
    try_to_fold(shadow, *oldest);
    *oldest = slot;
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
        page = spare_pages.length ? spare_pages.at[--spare_pages.length]
                                  : memory_take(VG_ROUNDUP(sizeof *page, 64));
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
    if (!page->chunks[index])
        note_young(shadow, &page->chunks[index]);
    unfold(&page->chunks[index]);
    Chunk old = page->chunks[index];
    if (old && chunk_shift(old) <= shift)
        return old;
    Chunk chunk = page->chunks[index] = new_empty_chunk(shift);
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

typedef void ChunkVisitor(Page *page, UInt index, Span bytes, void *data);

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
            UInt index = 64 * word + __builtin_ctzl(bits);
            Addr base = start + ((Addr)index << CHUNK_BITS);
            visit(page, index,
                  (Span){GREATER(span.low, base), base + LESSER(span.high - base, CHUNK_BYTES)},
                  data);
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

/* Those of a chunk's cells that start in `bytes`. */
static Cells cells_in(Cell *cells, UInt shift, Span bytes)
{
    Addr base = bytes.low & -(Addr)CHUNK_BYTES, width = 1UL << shift;
    UWord low = (bytes.low - base + width - 1) >> shift,
          high = (bytes.high - base + width - 1) >> shift;
    return (Cells){cells + low, cells + high, base + low * width, width, False};
}

static Cells real_cells(Chunk *slot, Span bytes)
{
    unfold(slot);
    return cells_in(chunk_cell(*slot, 0), chunk_shift(*slot), bytes);
}

static void change_cells(Page *page, UInt index, Span bytes, void *data)
{
    const CellVisit *caller = data;
    caller->visit(real_cells(&page->chunks[index], bytes), caller->data);
}

static void visit_cells(Page *page, UInt index, Span bytes, void *data)
{
    Chunk chunk = page->chunks[index];
    if (!(chunk & CHUNK_FOLDED)) {
        change_cells(page, index, bytes, data);
        return;
    }
    const CellVisit *caller = data;
    Cell copy[CHUNK_BYTES];
    spell_out(chunk, copy);
    Cells cells = cells_in(copy, chunk_shift(chunk), bytes);
    cells.are_regular = __builtin_popcountl(fold_of(chunk)->touched) ==
                        LESSER(CHUNK_BYTES >> chunk_shift(chunk), 64);
    caller->visit(cells, caller->data);
}

void shadow_visit(Shadow *shadow, Span span, ShadowVisitor *visit, void *data)
{
    visit_chunks(shadow, span, visit_cells, &(CellVisit){visit, data});
}

void shadow_change(Shadow *shadow, Span span, ShadowVisitor *visit, void *data)
{
    visit_chunks(shadow, span, change_cells, &(CellVisit){visit, data});
}

static void clear_chunk(Page *page, UInt index, Span bytes, void *shadow)
{
    if (bytes.high - bytes.low < CHUNK_BYTES) {
        clear_cells(real_cells(&page->chunks[index], bytes));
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
    shadow->young.length = 0;
    for (; shadow->listed.length; shadow->listed.length--)
        LAST(shadow->listed)->is_listed = False;
    if (shadow->pages.used <= MOST_IDLE_PAGES)
        return;
    for (UWord i = 0; i < shadow->pages.room; i++)
        if (shadow->pages.entries[i].value)
            APPEND(spare_pages, (Page *)shadow->pages.entries[i].value);
    table_clear(&shadow->pages);
    VG_(memset)(shadow->recent, 0, sizeof shadow->recent);
}
