#include "valgrind/tool/context.h"

#include "valgrind/tool/log.h"
#include "valgrind/tool/table.h"
#include "valgrind/tool/trace.h"

#include <pub_tool_stacktrace.h>
#include <pub_tool_threadstate.h>

typedef struct {
    UInt caller;
    Addr code;
} Context;

typedef struct {
    Addr return_slot;
    UInt context;
} Call;

UInt context_stack;

static LIST(Context) contexts;
static LIST(Call) calls;
static Table ids;

UInt context_unwind(Frame *frames, UInt most)
{
    Addr code[MOST_FRAMES + 1], stack[MOST_FRAMES + 1], frame[MOST_FRAMES + 1];
    UInt count = VG_(get_StackTrace)(VG_(get_running_tid)(), code, most + 1, stack, frame, 0);
    for (UInt i = 0; i + 1 < count; i++)
        frames[i] = (Frame){code[i], frame[i], {stack[i], stack[i + 1]}};
    return count - 1;
}

/* Recursion goes back to its first level, or each path down a tree would be a context. */
UInt context_of(UInt caller, Addr code)
{
    UInt id = table_get(&ids, caller, code);
    if (id)
        return id;
    for (id = caller; id && contexts.at[id - 1].code != code;)
        id = contexts.at[id - 1].caller;
    if (!id) {
        APPEND(contexts, (Context){caller, code});
        id = contexts.length;
    }
    table_put(&ids, caller, code, id);
    return id;
}

UInt context_of_frames(const Frame *frames, UInt count)
{
    UInt context = 0;
    while (count--)
        context = context_of(context, frames[count].code);
    return context;
}

UInt context_log(UInt context)
{
    if (context && log_lacks(CHECK_CONTEXT, context)) {
        Context known = contexts.at[context - 1];
        LOG(CHECK_CONTEXT, context, context_log(known.caller), log_code(known.code));
    }
    return context;
}

void context_start(const Frame *frames, UInt count)
{
    calls.length = 0;
    context_return(0);
    while (count-- > 1)
        context_call(frames[count].code, frames[count].extent.low - sizeof(Addr));
}

static void enter(UInt context)
{
    context_stack = context;
    trace_writer.context = header_of(NULL, context);
}

static void leave_frames_below(Addr stack_pointer)
{
    while (calls.length && LAST(calls).return_slot < stack_pointer)
        calls.length--;
}

void context_call(Addr code, Addr stack_pointer)
{
    static struct {
        Addr code;
        UInt caller, context;
    } recent[4096];
    leave_frames_below(stack_pointer + sizeof(Addr)); /* an exception or longjmp skips returns */
    UInt caller = calls.length ? LAST(calls).context : 0;
    __auto_type known = &recent[(code + 67UL * caller) % COUNT_OF(recent)];
    if (LIKELY_FALSE(known->code != code || known->caller != caller))
        *known = (__typeof__(*known)){code, caller, context_of(caller, code)};
    enter(known->context);
    APPEND(calls, (Call){stack_pointer, known->context});
}

void context_return(Addr stack_pointer)
{
    leave_frames_below(stack_pointer);
    enter(calls.length ? LAST(calls).context : 0);
}

Addr context_frame_end(Addr address)
{
    for (UInt i = calls.length; i-- > 0;)
        if (calls.at[i].return_slot >= address)
            return calls.at[i].return_slot + sizeof(Addr);
    return ~(Addr)0;
}
