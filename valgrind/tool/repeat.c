#include "valgrind/tool/repeat.h"

enum { MOST_BYTES = 24 << 20, BYTES_FOR_EACH = 256 };

typedef struct {
    Effects effects;
    HitList hits;
    UWord frees; /* when its blocks were last known to be there */
} Repeat;

static Table repeats;
static SizeT bytes;

static void forget(Repeat *repeat)
{
    if (!repeat)
        return;
    summary_free_effects(&repeat->effects);
    VG_(free)(repeat->hits.at);
    VG_(free)(repeat);
}

void repeat_forget_all(void)
{
    for (UWord i = 0; i < repeats.room; i++)
        forget((Repeat *)repeats.entries[i].value);
    table_clear(&repeats);
    bytes = 0;
}

void repeat_remember(Digest digest, Effects *effects, const HitList *hits)
{
    if (bytes > MOST_BYTES)
        repeat_forget_all();
    Repeat *repeat = NEW(Repeat);
    repeat->effects = *effects;
    *effects = (Effects){0};
    repeat->frees = heap_frees;
    EACH (const Hits, one, *hits)
        APPEND(repeat->hits, *one);
    bytes += BYTES_FOR_EACH + repeat->hits.room * sizeof(Hits) +
             repeat->effects.blocks.room * sizeof(Block) +
             repeat->effects.watched.room * sizeof(Watched);
    forget((Repeat *)table_get(&repeats, digest.lanes[0], digest.lanes[1]));
    table_put(&repeats, digest.lanes[0], digest.lanes[1], (UWord)repeat);
}

static Bool has_same_blocks(Repeat *repeat)
{
    if (repeat->frees == heap_frees)
        return True;
    EACH (const Block, then, repeat->effects.blocks) {
        const Block *now = heap_block_at(then->extent.low);
        if (!now || now->extent.low != then->extent.low || now->extent.high != then->extent.high ||
            now->context != then->context)
            return False;
    }
    repeat->frees = heap_frees;
    return True;
}

Bool repeat_recall(Digest digest, Bool counts_findings)
{
    Repeat *repeat = (Repeat *)table_get(&repeats, digest.lanes[0], digest.lanes[1]);
    if (!repeat || !has_same_blocks(repeat))
        return False;
    summary_watch(&repeat->effects);
    for (UInt i = 0; counts_findings && i < repeat->hits.length; i++)
        finding_count(repeat->hits.at[i]);
    return True;
}
