#include "annotate/calls.h"

#include <unwind.h>

/* DWARF's numbers for rbp and x29. */
#ifdef __x86_64__
enum { FRAME_POINTER = 6 };
#else
enum { FRAME_POINTER = 29 };
#endif

struct walk {
    uintptr_t address;
    struct tcr_call *call;
    bool found;
};

/* A context's CFA is where its own part of the stack begins, and so where its callee's ends. */
static _Unwind_Reason_Code visit(struct _Unwind_Context *context, void *data)
{
    struct walk *walk = data;
    uintptr_t stack = _Unwind_GetCFA(context);
    if (stack <= walk->address) {
        walk->call->low = stack;
        walk->call->frame_pointer = _Unwind_GetGR(context, FRAME_POINTER);
        return _URC_NO_REASON;
    }
    walk->call->high = stack;
    walk->call->return_address = _Unwind_GetIP(context);
    walk->found = walk->call->low != 0;
    return _URC_END_OF_STACK;
}

bool tcr_unwind_to(uintptr_t address, struct tcr_call *call)
{
    struct walk walk = {address, call, false};
    *call = (struct tcr_call){0};
    _Unwind_Backtrace(visit, &walk);
    return walk.found;
}
