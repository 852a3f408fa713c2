#include "valgrind/tool/calls.h"

#include "valgrind/tool/access.h"
#include "valgrind/tool/log.h"

void calls_enter(Addr code, Addr stack_pointer)
{
    if (checked_count && !access_blinds.other_thread)
        context_call(code, stack_pointer);
}

void calls_return(Addr stack_pointer)
{
    if (!checked_count || access_blinds.other_thread)
        return;
    context_return(stack_pointer);
    if (access_blinds.annotation_stack && stack_pointer >= access_blinds.annotation_stack) {
        access_blinds.annotation_stack = 0;
        access_update();
    }
    if (LIKELY_FALSE(stack_pointer >= instance_return_limit))
        instance_returned(stack_pointer);
}

void calls_log_target(Addr code, Addr target)
{
    if (access_blinds.other_thread || access_blinds.annotation_stack)
        return;
    for (UInt i = 0; i < checked_count; i++) {
        UInt site = checked[i]->site->id;
        if (log_lacks(CHECK_REACHED, table_mix(table_mix(site, code), target)))
            LOG(CHECK_REACHED, site, log_code(code), False, log_code(target));
    }
}
