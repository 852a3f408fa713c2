#include "valgrind/tool/region.h"

#include "valgrind/tool/kernel_state.h"
#include "valgrind/tool/log.h"

static Region make(enum check_region kind, Span extent, Addr origin, UWord where, UWord stack)
{
    static Table ids;
    UWord rest = stack << 8 | kind;
    if (!table_get(&ids, where, rest))
        table_put(&ids, where, rest, ids.used + 1);
    UInt id = table_get(&ids, where, rest);
    if (log_lacks(CHECK_REGION, id))
        LOG(CHECK_REGION, id, kind, where, stack);
    return (Region){id, kind, extent, origin, kind == CHECK_HEAP ? where : 0};
}

Region region_of_block(const Block *block)
{
    return make(CHECK_HEAP, block->extent, block->extent.low, context_log(block->context), 0);
}

Region region_of(const Instance *instance, Addr address)
{
    if (span_holds(KERNEL_STATE, address))
        return make(CHECK_FILE, KERNEL_STATE, KERNEL_STATE.low, 0, 0);
    for (UInt i = instance->frames.length; i-- > 0;) {
        const Frame *frame = &instance->frames.at[i];
        if (span_holds(frame->extent, address))
            return make(frame->frame_pointer == instance->home ? CHECK_HOME_FRAME
                        : frame->extent.low > instance->home   ? CHECK_OUTER_FRAME
                                                               : CHECK_INNER_FRAME,
                        frame->extent, frame->frame_pointer, log_code(frame->code),
                        frame->extent.low - frame->frame_pointer);
    }
    const Block *block = heap_block_at(address);
    if (block)
        return region_of_block(block);
    Span extent;
    Addr bias;
    UWord module = log_module(address, &extent, &bias);
    if (module)
        return make(CHECK_STATIC, extent, bias, module, 0);
    return make(CHECK_ELSEWHERE, (Span){address, (address | 15) + 1}, 0, 0, 0);
}
