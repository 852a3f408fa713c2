#include "lib/store/place.h"

#include <stdio.h>

const TcField tc_module_fields[] = {
    TC_FIELD(TcModule, path, TEXT),
    TC_FIELD(TcModule, build_id, TEXT),
    TC_FIELD(TcModule, has_symbols, BOOLEAN),
    TC_FIELD(TcModule, has_debug_info, BOOLEAN),
    TC_FIELD(TcModule, is_static, BOOLEAN),
    TC_FIELD(TcModule, is_set_id, BOOLEAN),
    TC_FIELD(TcModule, annotated, BOOLEAN),
    TC_FIELD(TcModule, has_fortran, BOOLEAN),
    TC_FIELD(TcModule, intel_header, BOOLEAN),
    TC_FIELD(TcModule, compiled_out, BOOLEAN),
    TC_FIELD(TcModule, sources_missing, BOOLEAN),
    TC_FIELD(TcModule, debug_fault, UINT),
    TC_FIELD(TcModule, source_digests, TEXT),
    TC_FIELD(TcModule, role, UINT),
    {0},
};

const TcField tc_place_fields[] = {
    TC_FIELD(TcPlace, kind, TEXT),
    TC_FIELD(TcPlace, name, TEXT),
    TC_FIELD(TcPlace, file, TEXT),
    TC_FIELD(TcPlace, line, UINT),
    TC_FIELD(TcPlace, function, TEXT),
    TC_FIELD(TcPlace, text, TEXT),
    TC_FIELD(TcPlace, callees, TEXT),
    TC_FIELD(TcPlace, excerpt, TEXT),
    TC_FIELD(TcPlace, excerpt_line, UINT),
    TC_FIELD(TcPlace, last_line, UINT),
    TC_FIELD(TcPlace, own_share, DOUBLE),
    TC_FIELD(TcPlace, lanes, UINT),
    TC_FIELD(TcPlace, needs_known_count, BOOLEAN),
    TC_FIELD(TcPlace, vector_loops, TEXT),
    TC_FIELD(TcPlace, loop_line, UINT),
    TC_FIELD(TcPlace, plain_loop_line, UINT),
    TC_FIELD(TcPlace, plain_line, UINT),
    TC_FIELD(TcPlace, plain_end_line, UINT),
    TC_FIELD(TcPlace, address, UINT64),
    TC_FIELD(TcPlace, source_only, BOOLEAN),
    TC_FIELD(TcPlace, source_changed, BOOLEAN),
    TC_FIELD(TcPlace, source_missing, BOOLEAN),
    TC_FIELD(TcPlace, unoptimized, BOOLEAN),
    TC_FIELD(TcPlace, tail_called, BOOLEAN),
    TC_FIELD(TcPlace, built_by_gcc, BOOLEAN),
    {0},
};

void tc_place_free(TcPlace *place)
{
    tc_fields_clear(tc_place_fields, place);
    g_free(place);
}

void tc_place_add_vector_loop(TcPlace *site, TcVectorisedLoop loop)
{
    g_autofree char *others = site->vector_loops;
    site->vector_loops =
        g_strdup_printf("%s%u %u %d %u %u\n", others ? others : "", loop.line, loop.vector_bytes,
                        loop.is_in_callee, loop.mark, loop.testing);
}

GArray *tc_place_vector_loops(const TcPlace *site)
{
    GArray *loops = g_array_new(FALSE, FALSE, sizeof(TcVectorisedLoop));
    g_auto(GStrv) lines = g_strsplit(site->vector_loops ? site->vector_loops : "", "\n", -1);
    TcVectorisedLoop loop;
    for (char **line = lines; *line; line++)
        if (sscanf(*line, "%u %u %d %u %u", &loop.line, &loop.vector_bytes, &loop.is_in_callee,
                   &loop.mark, &loop.testing) == 5)
            g_array_append_val(loops, loop);
    return loops;
}

void tc_place_drop_source(TcPlace *place)
{
    g_clear_pointer(&place->text, g_free);
    g_clear_pointer(&place->excerpt, g_free);
}

char *tc_place_label(const TcPlace *place)
{
    if (place->name && place->name[0])
        return g_strdup(place->name);
    if (!place->file)
        return g_strdup_printf("(at 0x%" G_GINT64_MODIFIER "x)", place->address);
    g_autofree char *base = g_filename_display_basename(place->file);
    return g_strdup_printf("%s:%u", base, place->line);
}
