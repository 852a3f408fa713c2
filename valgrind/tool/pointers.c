#include "valgrind/tool/pointers.h"

#include "valgrind/tool/log.h"
#include "valgrind/tool/region.h"

#include <pub_tool_aspacemgr.h>
#include <pub_tool_vki.h>

enum {
    FRAME_END_BYTES = 8192,          /* between the two ends of a large frame lie only arrays */
    STACK_ARGUMENT_BYTES = 1024,     /* above it */
    MOST_POINTERS_TO_A_REGION = 256, /* more come only from an array of them */
};

static Bool is_data(Addr address)
{
    return VG_(am_is_valid_for_client)(address, sizeof(Addr), VKI_PROT_READ | VKI_PROT_WRITE);
}

static Bool log_pointer(const Instance *instance, Region source, Addr slot)
{
    Addr target = *(const Addr *)slot;
    if (!is_data(target))
        return False;
    Region region = region_of(instance, target);
    if (region.kind != CHECK_ELSEWHERE)
        LOG_ONCE(CHECK_POINTER, instance->site->id, source.id, slot - source.origin, region.id,
                 target - region.origin);
    return region.kind != CHECK_ELSEWHERE;
}

/* An array's descriptor starts with the address of its data, so two steps are followed. */
static void log_slots(const Instance *instance, Region home, Span slots)
{
    for (Addr slot = slots.low; slot < slots.high && is_data(slot); slot += sizeof(Addr)) {
        Addr target = *(const Addr *)slot;
        if (log_pointer(instance, home, slot) && target % sizeof(Addr) == 0)
            log_pointer(instance, region_of(instance, target), target);
    }
}

void pointers_log_frame(const Instance *instance)
{
    Region home = region_of(instance, instance->home);
    if (home.kind != CHECK_HOME_FRAME)
        return;
    Span frame = home.extent;
    Addr middle = LESSER(frame.low + FRAME_END_BYTES, frame.high);
    log_slots(instance, home, (Span){frame.low, middle});
    log_slots(
        instance, home,
        (Span){GREATER(middle, frame.high - FRAME_END_BYTES), frame.high + STACK_ARGUMENT_BYTES});
}

static Bool is_target(Addr address, const Span *targets, UInt count)
{
    UInt low = 0, high = count;
    while (high - low > 1) {
        UInt middle = (low + high) / 2;
        *(targets[middle].low <= address ? &low : &high) = middle;
    }
    return span_holds(targets[low], address);
}

void pointers_log_static(const Instance *instance, const Span *targets, UInt count)
{
    Region module = region_of(instance, instance->site->code);
    if (module.kind != CHECK_STATIC || !count)
        return;
    Span all = {targets[0].low, targets[count - 1].high};
    Table found = {0};
    for (Addr slot = VG_PGROUNDUP(module.extent.low); slot + sizeof(Addr) <= module.extent.high;) {
        if (slot % VKI_PAGE_SIZE == 0 && !is_data(slot)) {
            slot += VKI_PAGE_SIZE;
            continue;
        }
        Addr target = *(const Addr *)slot;
        if (span_holds(all, target) && is_target(target, targets, count)) {
            UInt region = region_of(instance, target).id;
            UWord so_far = table_get(&found, region, 0);
            if (so_far < MOST_POINTERS_TO_A_REGION && log_pointer(instance, module, slot))
                table_put(&found, region, 0, so_far + 1);
        }
        slot += sizeof(Addr);
    }
    table_clear(&found);
}
