#include "lib/binary/reach.h"

#include "lib/binary/function.h"

gboolean tc_binary_reaches(TcBinary *binary, guint64 low, guint64 high, guint depth,
                           TcSymbolTest is_wanted)
{
    TcMachineFunction *routine = tc_machine_function_at(binary, low);
    if (!routine)
        return FALSE;
    tc_machine_function_analyze(binary, routine);
    for (guint i = 0; i < routine->instructions->len; i++) {
        const TcInstruction *at = &g_array_index(routine->instructions, TcInstruction, i);
        if (at->address < low || at->address > high ||
            (at->step != TC_STEP_CALL && at->step != TC_STEP_JUMP))
            continue;
        const char *symbol = tc_machine_function_import(binary, at);
        const TcMachineFunction *callee =
            !symbol && at->target ? tc_machine_function_at(binary, at->target) : NULL;
        if (callee == routine)
            continue;
        symbol = callee ? callee->symbol : symbol;
        if ((symbol && is_wanted(symbol)) ||
            (callee && depth &&
             tc_binary_reaches(binary, callee->low, callee->high, depth - 1, is_wanted)))
            return TRUE;
    }
    return FALSE;
}
