#include "valgrind/tool/calls.h"

#include "valgrind/tool/access.h"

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
