#include "lib/trace/sample.h"

#include "annotate/item.h"

TcSample *tc_sample_new(const struct trace_record *records, gsize count, double tick_seconds)
{
    TcSample *sample = g_new0(TcSample, 1);
    sample->records = g_array_sized_new(FALSE, FALSE, sizeof *records, count);
    g_array_append_vals(sample->records, records, count);
    sample->tick_seconds = tick_seconds;
    return sample;
}

TcSample *tc_sample_of_equal_tasks(guint64 tasks, guint64 ticks, double tick_seconds)
{
    struct trace_record records[2 + TCR_ITEM_MAX_RECORDS] = {trace_record(TRACE_SITE, 0, 0)};
    const struct tcr_item item = {
        .kind = tasks ? TRACE_GROUP : TRACE_OWN_CODE, .count = tasks, .ticks = ticks};
    gsize count = 1 + tcr_item_write(&item, records + 1);
    records[count++] = trace_record(TRACE_END, ticks, 0);
    TcSample *sample = tc_sample_new(records, count, tick_seconds);
    sample->seconds = (double)ticks * tick_seconds;
    sample->invented = TRUE;
    return sample;
}

void tc_sample_free(TcSample *sample)
{
    if (sample)
        g_array_unref(sample->records);
    g_free(sample);
}

TcTaskTree *tc_sample_tree(const TcSample *sample)
{
    return tc_task_tree_read((const struct trace_record *)sample->records->data,
                             sample->records->len, sample->tick_seconds);
}

GPtrArray *tc_samples_copy(const GPtrArray *samples)
{
    GPtrArray *copies = g_ptr_array_new_full(samples->len, (GDestroyNotify)tc_sample_free);
    for (guint i = 0; i < samples->len; i++) {
        TcSample *copy = g_memdup2(samples->pdata[i], sizeof *copy);
        g_array_ref(copy->records);
        g_ptr_array_add(copies, copy);
    }
    return copies;
}

static int by_seconds(gconstpointer first, gconstpointer second)
{
    double a = (*(TcSample *const *)first)->seconds, b = (*(TcSample *const *)second)->seconds;
    return (a > b) - (a < b);
}

/* The weight that each of the light samples kept will have. Heavier ones keep their own. */
static double even_share(const GPtrArray *samples, guint most)
{
    double share = G_MAXDOUBLE;
    for (guint heavy_before = G_MAXUINT;;) {
        guint heavy = 0;
        double light_weight = 0;
        for (guint i = 0; i < samples->len; i++) {
            const TcSample *sample = samples->pdata[i];
            heavy += sample->weight > share;
            light_weight += sample->weight > share ? 0 : sample->weight;
        }
        if (heavy == heavy_before || heavy >= most)
            return share;
        heavy_before = heavy;
        share = light_weight / (most - heavy);
    }
}

void tc_samples_thin(GPtrArray *samples, guint most)
{
    if (samples->len <= most)
        return;
    g_ptr_array_sort(samples, by_seconds);
    double share = even_share(samples, most), owed = share / 2;
    guint kept = 0;
    for (guint i = 0; i < samples->len; i++) {
        TcSample *sample = g_steal_pointer(&samples->pdata[i]);
        gboolean keep = sample->weight > share || (share <= 0 && !kept && i == 0);
        if (!keep && share > 0 && (owed += sample->weight) >= share) {
            owed -= share;
            sample->weight = share;
            keep = TRUE;
        }
        if (keep)
            samples->pdata[kept++] = sample;
        else
            tc_sample_free(sample);
    }
    g_ptr_array_set_size(samples, (gint)kept);
}
