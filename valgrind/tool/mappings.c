#include "valgrind/tool/mappings.h"

#include "valgrind/tool/kernel_state.h"
#include "valgrind/tool/log.h"
#include "valgrind/tool/table.h"

#include <pub_tool_aspacemgr.h>
#include <pub_tool_vki.h>

/* Every byte gets a cell, and programs reserve far more address space than they have memory. */
enum { LARGEST_CHANGE = 64 << 20 };

static Table shared_files, examined_segments;

void mappings_change(Addr address, SizeT size)
{
    if (size > LARGEST_CHANGE)
        log_limit(CHECK_REMAPS_TOO_MUCH);
    else
        kernel_state_use((Span){address, address + VG_PGROUNDUP(size)}, True);
}

void mappings_add_file(Addr address, Bool is_shared)
{
    const NSegment *segment = VG_(am_find_nsegment)(address);
    if (segment && is_shared)
        table_add(&shared_files, segment->dev, segment->ino);
    table_clear(&examined_segments);
}

static Off64T end_offset(const NSegment *segment)
{
    return segment->offset + (Off64T)(segment->end - segment->start) + 1;
}

static Bool are_aliases(const NSegment *a, const NSegment *b)
{
    return a != b && a->dev == b->dev && a->ino == b->ino && (a->hasW || b->hasW) &&
           a->offset < end_offset(b) && b->offset < end_offset(a);
}

void mappings_check_alias(Addr address)
{
    static Addr *starts;
    static Int room;
    const NSegment *segment = VG_(am_find_nsegment)(address);
    if (!segment || segment->kind != SkFileC ||
        !table_get(&shared_files, segment->dev, segment->ino) ||
        !table_add(&examined_segments, segment->start, segment->hasW))
        return;
    Int count = -1;
    while (!room || (count = VG_(am_get_segment_starts)(SkFileC, starts, room)) < 0) {
        room = -2 * count;
        starts = VG_(realloc)("threadcast", starts, room * sizeof *starts);
    }
    segment = VG_(am_find_nsegment)(address); /* allocating may have moved it */
    for (Int i = 0; i < count; i++)
        if (are_aliases(segment, VG_(am_find_nsegment)(starts[i])))
            log_limit(CHECK_MAPPED_TWICE);
}
