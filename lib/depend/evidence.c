#include "lib/depend/evidence.h"

typedef struct {
    const TcFunction *function;
    const char *file;
    guint line;
    gboolean has_line;
} Place;

/* A few instructions are asked about millions of times. */
static Place *place_of(TcCodePlace code)
{
    static Place nowhere = {.has_line = TRUE};
    if (!code.module || !code.module->binary)
        return &nowhere;
    Place *place = g_hash_table_lookup(code.module->places, GSIZE_TO_POINTER(code.address));
    if (!place) {
        place = g_new(Place, 1);
        *place = (Place){.function = tc_binary_function(code.module->binary, code.address)};
        g_hash_table_insert(code.module->places, GSIZE_TO_POINTER(code.address), place);
    }
    return place;
}

const TcFunction *tc_code_function(TcCodePlace code)
{
    return place_of(code)->function;
}

const char *tc_code_line(TcCodePlace code, guint *line)
{
    Place *place = place_of(code);
    if (!place->has_line) {
        TcBinary *binary = code.module->binary;
        place->has_line = TRUE;
        place->file = tc_binary_position(binary, code.address, &place->line, &(guint){0});
        /* Some of the C++ library is inlined even without optimisation. */
        if (tc_is_system_header(place->file) && place->function &&
            !tc_is_system_header(
                tc_binary_position(binary, place->function->entry, &(guint){0}, &(guint){0})))
            place->file = tc_binary_outer_position(binary, code.address, &place->line);
    }
    *line = place->line;
    return place->file;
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
    return file && extent.text && line &&
           tc_source_text_line_start(extent.text, line) < MAX(extent.end, extent.start + 1) &&
           extent.start < tc_source_text_line_start(extent.text, line + 1) &&
           g_str_equal(file, extent.text->path);
}

int tc_run_compare(gconstpointer first, gconstpointer second)
{
    const TcRun *a = first, *b = second;
    return a->region != b->region ? ((guintptr)a->region < (guintptr)b->region ? -1 : 1)
                                  : (a->low > b->low) - (a->low < b->low);
}

void tc_runs_join(GArray *runs)
{
    g_array_sort(runs, tc_run_compare);
    guint kept = 0;
    for (guint i = 0; i < runs->len; i++) {
        TcRun run = g_array_index(runs, TcRun, i),
              *last = kept ? &g_array_index(runs, TcRun, kept - 1) : NULL;
        if (last && last->region == run.region && run.low <= last->high)
            last->high = MAX(last->high, run.high);
        else
            g_array_index(runs, TcRun, kept++) = run;
    }
    g_array_set_size(runs, kept);
}
