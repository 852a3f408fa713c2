#include "valgrind/tool/kernel_state.h"

#include "valgrind/tool/access.h"

#include <pub_tool_machine.h>
#include <pub_tool_threadstate.h>

Span kernel_state(StateKind kind, UWord which)
{
    static Table offsets;
    if (!table_get(&offsets, kind, which))
        table_put(&offsets, kind, which, offsets.used + 1);
    Addr address = KERNEL_STATE.low + table_get(&offsets, kind, which);
    return (Span){address, address + 1};
}

/* A write alone would pass for scratch that each task can have a copy of. */
void kernel_state_use(Span span, Bool changes)
{
    Addr code = VG_(get_IP)(VG_(get_running_tid)());
    access_range(code, span, False);
    if (changes)
        access_range(code, span, True);
}

static void note_use(Cells cells, void *is_used)
{
    for (const Cell *cell = cells.cell; cell < cells.end; cell++)
        *(Bool *)is_used |= cell->state != 0;
}

Bool kernel_state_is_used(Span span)
{
    Bool is_used = False;
    for (UInt i = 0; i < checked_count; i++) {
        backlog_settle(checked[i]->backlog);
        shadow_visit(&checked[i]->backlog->replay.shadow, span, note_use, &is_used);
    }
    return is_used;
}
