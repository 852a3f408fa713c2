#include "lib/report/survey_views.h"

#include "lib/survey/totals.h"
#include "lib/survey/waits.h"

enum { FUNCTIONS_PER_THREAD = 3 };

static const double least_tree_share = 0.002;

char *tc_code_function_label(const TcSampledCode *code)
{
    if (code->function)
        return g_strdup(code->function);
    g_autofree char *name = g_path_get_basename(code->module->path);
    return code->high ? g_strdup_printf("%s+0x%" G_GINT64_MODIFIER "x-0x%" G_GINT64_MODIFIER "x",
                                        name, code->low, code->high)
                      : g_steal_pointer(&name);
}

static int greater_first(gconstpointer first, gconstpointer second, gpointer samples)
{
    double a = tc_call_node((TcSamples *)samples, *(const guint *)first)->total,
           b = tc_call_node((TcSamples *)samples, *(const guint *)second)->total;
    return (a < b) - (a > b);
}

json_t *tc_survey_tree(const TcSamples *merged, double all)
{
    guint count = merged->nodes->len;
    g_autoptr(GArray) shown = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint i = 1; i < count; i++)
        if (tc_call_node(merged, i)->total >= least_tree_share * all)
            g_array_append_val(shown, i);
    g_array_sort_with_data(shown, greater_first, (gpointer)merged);
    g_autofree guint *first_child = g_new0(guint, count), *next_sibling = g_new0(guint, count);
    for (guint i = shown->len; i-- > 0;) {
        guint node = g_array_index(shown, guint, i), parent = tc_call_node(merged, node)->parent;
        next_sibling[node] = first_child[parent];
        first_child[parent] = node;
    }
    json_t *rows = json_array();
    for (guint at = first_child[0], depth = 0; at;) {
        const TcCallNode *node = tc_call_node(merged, at);
        json_t *row = tc_survey_code(node->code, node->self, node->total, all);
        json_object_set_new(row, "depth", json_integer(depth));
        json_array_append_new(rows, row);
        if (first_child[at]) {
            at = first_child[at];
            depth++;
            continue;
        }
        for (; at && !next_sibling[at]; depth--)
            at = tc_call_node(merged, at)->parent;
        at = next_sibling[at];
    }
    return rows;
}

static json_t *frame_name(const TcSampledCode *code)
{
    g_autofree char *function = tc_code_function_label(code),
                    *file = code->file ? g_path_get_basename(code->file) : NULL;
    g_autofree char *name = !code->is_loop ? g_strdup(function)
                            : file
                                ? g_strdup_printf("[loop at %s:%u]", file, code->line)
                                : g_strdup_printf("[loop at 0x%" G_GINT64_MODIFIER "x]", code->low);
    return tc_json_text(name);
}

json_t *tc_survey_stacks(const TcSamples *merged)
{
    json_t *stacks = json_array();
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func((GDestroyNotify)json_decref);
    for (guint i = 0; i < merged->nodes->len; i++) {
        const TcCallNode *node = tc_call_node(merged, i);
        g_ptr_array_add(names, node->code ? frame_name(node->code) : json_null());
        if (node->self <= 0)
            continue;
        json_t *frames = json_array();
        for (guint at = i; at; at = tc_call_node(merged, at)->parent)
            json_array_insert(frames, 0, names->pdata[at]);
        json_array_append_new(
            stacks, json_pack("{so so}", "frames", frames, "seconds", tc_json_number(node->self)));
    }
    return stacks;
}

static json_t *hottest_functions(GHashTable *own_times, double all)
{
    json_t *list = json_array();
    while (json_array_size(list) < FUNCTIONS_PER_THREAD && g_hash_table_size(own_times)) {
        GHashTableIter each;
        gpointer best = NULL;
        double most = 0;
        g_hash_table_iter_init(&each, own_times);
        for (gpointer code, seconds; g_hash_table_iter_next(&each, &code, &seconds);) {
            if (!best || *(double *)seconds > most) {
                best = code;
                most = *(double *)seconds;
            }
        }
        json_array_append_new(list, tc_survey_code(best, most, most, all));
        g_hash_table_remove(own_times, best);
    }
    return list;
}

static json_t *describe_threads(const TcSamples *samples)
{
    guint count = samples->roots->len;
    g_autofree double *waited = g_new0(double, count + 1);
    g_autoptr(GPtrArray) own_times =
        g_ptr_array_new_with_free_func((GDestroyNotify)g_hash_table_unref);
    for (guint i = 0; i < count; i++)
        g_ptr_array_add(own_times, g_hash_table_new_full(NULL, NULL, NULL, g_free));
    for (guint i = 0; i < samples->nodes->len; i++) {
        const TcCallNode *node = tc_call_node(samples, i);
        const TcSampledCode *function = tc_call_node(samples, tc_function_node(samples, i))->code;
        waited[node->root] += node->waited;
        if (!function || node->self <= 0)
            continue;
        double *seconds = g_hash_table_lookup(own_times->pdata[node->root], function);
        if (!seconds)
            g_hash_table_insert(own_times->pdata[node->root], (gpointer)function,
                                seconds = g_new0(double, 1));
        *seconds += node->self;
    }
    json_t *threads = json_array();
    for (guint i = 0; i < count; i++) {
        const TcCallRoot *root = &g_array_index(samples->roots, TcCallRoot, i);
        double cpu = tc_call_node(samples, root->node)->total;
        json_array_append_new(
            threads, json_pack("{sI sI so so so so}", "process", (json_int_t)root->process,
                               "thread", (json_int_t)root->thread, "name",
                               tc_json_text(root->thread ? root->name : "(others)"), "cpu_seconds",
                               tc_json_number(cpu), "wait_seconds", tc_json_number(waited[i]),
                               "functions", hottest_functions(own_times->pdata[i], cpu)));
    }
    return threads;
}

static json_t *describe_waits(const TcSamples *samples)
{
    static const char *const kinds[] = {"lock", "condition", "io", "sleep"};
    g_autoptr(GArray) waits = tc_waits_ranked(samples->waits);
    json_t *list = json_array();
    for (guint i = 0; i < waits->len; i++) {
        const TcWait *wait = &g_array_index(waits, TcWait, i);
        g_autofree char *function = tc_code_function_label(wait->caller),
                        *called = wait->called ? tc_code_function_label(wait->called) : NULL;
        json_t *object = json_pack("{ss so so so}", "kind", kinds[wait->kind], "seconds",
                                   tc_json_number(wait->seconds), "function",
                                   tc_json_text(function), "call", tc_json_text(called));
        tc_json_set_location(object, wait->file, wait->line);
        json_array_append_new(list, object);
    }
    return list;
}

void tc_survey_add_threads(json_t *report, const TcSamples *samples)
{
    json_t *levels = json_array(), *timeline = json_array();
    for (guint i = 0; i < samples->concurrency->len; i++)
        if (g_array_index(samples->concurrency, double, i) > 0)
            json_array_append_new(
                levels, json_pack("{si so}", "running", (int)i, "seconds",
                                  tc_json_number(g_array_index(samples->concurrency, double, i))));
    for (guint i = 0; i < samples->periods->len; i++) {
        const TcActivity *period = &g_array_index(samples->periods, TcActivity, i);
        json_array_append_new(timeline,
                              json_pack("{so so so}", "start", tc_json_number(period->start),
                                        "seconds", tc_json_number(period->seconds), "running",
                                        tc_json_number(period->running / period->seconds)));
    }
    json_object_update_new(report, json_pack("{so so so so}", "threads", describe_threads(samples),
                                             "waits", describe_waits(samples), "concurrency",
                                             levels, "timeline", timeline));
}
