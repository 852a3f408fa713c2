#include "valgrind/tool/hint.h"

#include "valgrind/tool/log.h"
#include "valgrind/tool/region.h"

/* Real code repeats a hint in a loop, and seldom clears one. */
static Table kinds, sizes;

/* For one on the stack, the call that made its frame: another function's may come to lie there. */
static Table owners;

static UWord owner_of(Addr address)
{
    Frame frames[MOST_FRAMES];
    for (UInt i = 0, count = context_unwind(frames, MOST_FRAMES); i + 1 < count; i++)
        if (span_holds(frames[i].extent, address))
            return frames[i + 1].code;
    return 1;
}

static void log_hint(const Instance *instance, Addr address)
{
    UWord kind = table_get(&kinds, address, 0);
    if (kind != threadcast_induction_uses && kind != threadcast_reduction_uses)
        return;
    if (table_get(&owners, address, 0) != owner_of(address))
        return;
    Region region = region_of(instance, address);
    LOG_ONCE(CHECK_HINT, instance->site->id, region.id, address - region.origin,
             table_get(&sizes, address, 0) - 1, kind);
}

void hint_take(const Event *event)
{
    table_put(&kinds, event->address, 0, event->kind);
    table_put(&owners, event->address, 0, owner_of(event->address));
    table_put(&sizes, event->address, 0, event->size + 1);
    for (UInt i = 0; i < checked_count; i++)
        log_hint(checked[i], event->address);
}

void hint_log_all(const Instance *instance)
{
    for (UWord i = 0; i < kinds.room; i++)
        if (kinds.entries[i].value)
            log_hint(instance, kinds.entries[i].first);
}
