#include "valgrind/tool/warming.h"

#include "valgrind/tool/memory.h"
#include "valgrind/tool/table.h"

#include <pub_tool_aspacemgr.h>
#include <pub_tool_vki.h>

/* The core's own, which its headers for tools leave out. */
Bool VG_(translate)(ThreadId thread, Addr code, Bool debugging, Int verbosity, ULong blocks,
                    Bool redirects);
Bool VG_(search_transtab)(Addr *host, UShort *sector, UShort *entry, Addr code, Bool updates_cache);

enum { MOST_BLOCKS = 8191 };

/* Children write here at once, so an entry may be missing or torn. It is only a hint. */
static struct Needs {
    UWord count;
    struct Need {
        Addr code;
        UWord file;
    } blocks[MOST_BLOCKS];
} * needs;

static Bool is_child;

/* 0 unless the code lies in a file that can be run. */
static UWord file_at(Addr code)
{
    const NSegment *segment = VG_(am_find_nsegment)(code);
    return segment && segment->kind == SkFileC && segment->hasR && segment->hasX
               ? table_mix(table_mix(segment->dev, segment->ino),
                           code - segment->start + segment->offset)
               : 0;
}

void warming_before_fork(ThreadId thread)
{
    static UWord done;
    if (!needs)
        needs = memory_map_shared(VG_PGROUNDUP(sizeof *needs));
    for (; !is_child && done < LESSER(needs->count, MOST_BLOCKS); done++) {
        struct Need need = needs->blocks[done];
        if (need.file && need.file == file_at(need.code) &&
            !VG_(search_transtab)(NULL, NULL, NULL, need.code, False))
            VG_(translate)(thread, need.code, False, 0, 0, True);
    }
}

void warming_in_child(void)
{
    is_child = needs != NULL;
}

void warming_note(Addr code)
{
    UWord place = is_child ? __atomic_fetch_add(&needs->count, 1, __ATOMIC_RELAXED) : MOST_BLOCKS;
    if (place < MOST_BLOCKS)
        needs->blocks[place] = (struct Need){code, file_at(code)};
}
