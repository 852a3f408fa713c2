#include "lib/report/routines.h"

#include "lib/report/survey_views.h"

/* Two, allowing for their unequal weights. One says nothing of a routine's share. */
static const double fewest_samples = 1.5;

static gboolean is_start_up(const TcSampledCode *code)
{
    return code->function && (g_str_equal(code->function, "_start") ||
                              g_str_has_prefix(code->function, "__libc_start_"));
}

void tc_report_add_routines(json_t *object, const TcResult *result, TcSiteSamples *samples,
                            const TcSite *site)
{
    TcSiteRoutines routines = tc_site_routines(samples, site);
    g_autoptr(GArray) times = routines.times;
    g_autoptr(GHashTable) sampled = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    json_t *list = json_array();
    for (guint i = 0; i < times->len; i++) {
        const TcCodeTime *time = &g_array_index(times, TcCodeTime, i);
        if (time->total * (double)routines.samples < fewest_samples || is_start_up(time->code))
            continue;
        char *name = tc_code_function_label(time->code);
        json_array_append_new(list,
                              json_pack("{so so so sb}", "name", tc_json_text(name), "total_share",
                                        tc_json_number(time->total), "self_share",
                                        tc_json_number(time->self), "sampled", TRUE));
        g_hash_table_add(sampled, name);
    }
    g_auto(GStrv) called = g_strsplit(site->place->callees ? site->place->callees : "", "\n", -1);
    for (char **name = called; *name; name++)
        if (!g_hash_table_contains(sampled, *name) && g_strcmp0(*name, site->place->function) != 0)
            json_array_append_new(list, json_pack("{so sf sf sb}", "name", tc_json_text(*name),
                                                  "total_share", 0.0, "self_share", 0.0, "sampled",
                                                  FALSE));
    json_object_set_new(object, "routines", list);
    json_object_set_new(object, "samples",
                        json_integer((json_int_t)(routines.samples & G_MAXINT64)));
    if (!routines.samples && result->manifest->refusal)
        json_object_set_new(object, "sampling_refused", tc_json_text(result->manifest->refusal));
}
