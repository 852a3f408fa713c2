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
    TcBinary *binary = code.module ? code.module->binary : NULL;
    const char *file = binary ? tc_binary_position(binary, code.address, line, &(guint){0}) : NULL;
    const TcFunction *function = tc_is_system_header(file) ? tc_code_function(code) : NULL;
    /* Some of the C++ library is inlined even without optimisation. */
    return function && !tc_is_system_header(
                           tc_binary_position(binary, function->entry, &(guint){0}, &(guint){0}))
               ? tc_binary_outer_position(binary, code.address, line)
               : file;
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

guint64 tc_code_stores(TcCodePlace code)
{
    return code.module ? GPOINTER_TO_SIZE(g_hash_table_lookup(code.module->stores,
                                                              GSIZE_TO_POINTER(code.address)))
                       : 0;
}

const TcCallChain *tc_chain_in_user_source(const TcCallChain *chain)
{
    for (; (chain = tc_chain_in_user_code(chain)); chain = chain->caller) {
        const char *file = tc_code_line(chain->code, &(guint){0});
        if (file && !tc_is_system_header(file))
            return chain;
    }
    return NULL;
}

gboolean tc_chain_has_function(const TcCallChain *chain, const char *pattern)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    for (; chain; chain = chain->caller) {
        const TcFunction *function = tc_code_function(chain->code);
        if (function && function->symbol && g_regex_match(regex, function->symbol, 0, NULL))
            return TRUE;
    }
    return FALSE;
}

gboolean tc_code_is_on_lines(TcCodePlace code, TcExtent extent)
{
    guint line;
    const char *file = tc_code_line(code, &line);
    return file && extent.text && line >= tc_extent_first_line(extent) &&
           line <= tc_extent_last_line(extent) && g_str_equal(file, extent.text->path);
}
