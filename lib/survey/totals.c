#include "lib/survey/totals.h"

TcSamples *tc_samples_merged(const TcSamples *samples, TcCodeTest test, gconstpointer data)
{
    TcSamples *merged = tc_samples_new();
    g_autofree guint *places = g_new0(guint, samples->nodes->len + 1);
    g_autofree gboolean *passes = g_new0(gboolean, samples->nodes->len + 1);
    tc_samples_root(merged, (TcCallRoot){0});
    for (guint i = 0; i < samples->nodes->len; i++) {
        const TcCallNode *node = tc_call_node(samples, i);
        if (!node->code || node->total <= 0)
            continue;
        places[i] = tc_samples_child(merged, places[node->parent], node->code);
        passes[i] = !test || passes[node->parent] || test(node->code, data);
        tc_call_node(merged, places[i])->self += passes[i] ? node->self : 0;
    }
    tc_samples_add_up(merged);
    return merged;
}

guint tc_function_node(const TcSamples *samples, guint index)
{
    while (tc_call_node(samples, index)->code && tc_call_node(samples, index)->code->is_loop)
        index = tc_call_node(samples, index)->parent;
    return index;
}

static gboolean is_outermost(const TcSamples *samples, const TcCallNode *node)
{
    for (const TcCallNode *above = tc_call_node(samples, node->parent); above->code;
         above = tc_call_node(samples, above->parent))
        if (above->code == node->code)
            return FALSE;
    return TRUE;
}

typedef struct {
    GArray *times;
    GHashTable *indexes; /* by code; from 1 */
} Tally;

static Tally new_tally(void)
{
    return (Tally){g_array_new(FALSE, FALSE, sizeof(TcCodeTime)), g_hash_table_new(NULL, NULL)};
}

static TcCodeTime *time_of(Tally tally, const TcSampledCode *code)
{
    guint index = GPOINTER_TO_UINT(g_hash_table_lookup(tally.indexes, code));
    if (!index) {
        index = g_array_append_vals(tally.times, &(TcCodeTime){.code = code}, 1)->len;
        g_hash_table_insert(tally.indexes, (gpointer)code, GUINT_TO_POINTER(index));
    }
    return &g_array_index(tally.times, TcCodeTime, index - 1);
}

/* Ties go by place, since the codes' numbers differ from one reading to the next. */
static int greatest_first(gconstpointer first, gconstpointer second)
{
    const TcCodeTime *a = first, *b = second;
    if (a->total != b->total)
        return (a->total < b->total) - (a->total > b->total);
    int order = g_strcmp0(a->code->function, b->code->function);
    return order ? order
           : a->code->line != b->code->line
               ? (int)a->code->line - (int)b->code->line
               : (a->code->low > b->code->low) - (a->code->low < b->code->low);
}

/* Takes `tally`. */
static GArray *ranked(Tally tally)
{
    GArray *times = tally.times;
    g_hash_table_unref(tally.indexes);
    guint count = 0;
    g_array_sort(times, greatest_first);
    while (count < times->len && g_array_index(times, TcCodeTime, count).total > 0)
        count++;
    return g_array_set_size(times, count);
}

GArray *tc_totals_by_code(const TcSamples *samples)
{
    Tally tally = new_tally();
    for (guint i = 0; i < samples->nodes->len; i++) {
        const TcCallNode *node = tc_call_node(samples, i);
        if (!node->code)
            continue;
        const TcSampledCode *function = tc_call_node(samples, tc_function_node(samples, i))->code;
        time_of(tally, node->code)->total += is_outermost(samples, node) ? node->total : 0;
        time_of(tally, node->code)->self += node->self;
        if (function && node->code->is_loop)
            time_of(tally, function)->self += node->self;
    }
    return ranked(tally);
}

GArray *tc_totals_by_caller(const TcSamples *samples, const TcSampledCode *function)
{
    Tally tally = new_tally();
    for (guint i = 0; i < samples->nodes->len; i++) {
        const TcCallNode *node = tc_call_node(samples, i);
        const TcSampledCode *caller =
            node->code == function
                ? tc_call_node(samples, tc_function_node(samples, node->parent))->code
                : NULL;
        if (caller && is_outermost(samples, node))
            time_of(tally, caller)->total += node->total;
    }
    return ranked(tally);
}
