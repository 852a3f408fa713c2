#include "lib/depend/evidence.h"

const TcFunction *tc_code_function(TcCodePlace code)
{
    return code.module && code.module->binary
               ? tc_binary_function(code.module->binary, code.address)
               : NULL;
}

const char *tc_code_line(TcCodePlace code, guint *line)
{
    *line = 0;
    return code.module && code.module->binary
               ? tc_binary_position(code.module->binary, code.address, line, &(guint){0})
               : NULL;
}

const TcCallChain *tc_chain_in_user_code(const TcCallChain *chain)
{
    for (; chain; chain = chain->caller) {
        const TcFunction *function = tc_code_function(chain->code);
        if (function && function->has_debug_info)
            return chain;
    }
    return NULL;
}

const char *tc_chain_library_routine(const TcCallChain *chain)
{
    const TcCallChain *user = tc_chain_in_user_code(chain);
    const char *called = user && user != chain
                             ? tc_binary_called_at(user->code.module->binary, user->code.address)
                             : NULL;
    return user == chain ? NULL : called ? called : "";
}
