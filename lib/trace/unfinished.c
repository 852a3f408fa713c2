#include "lib/trace/unfinished.h"

#include "annotate/item.h"

typedef struct {
    guint32 first_record, context;
    guint64 start, ticks, tasks; /* `ticks` of its finished items */
    gboolean spawned;
    gboolean outermost;
    guint tree_end; /* for an outermost frame: one past the last open frame of its tree */
} Open;

static GArray *find_open_frames(const struct trace_record *records, guint32 count)
{
    GArray *frames = g_array_new(FALSE, FALSE, sizeof(Open));
    struct tcr_item item;
    tcr_item_clear(&item);
    for (guint32 i = 0; i < count; i++) {
        enum trace_kind kind = trace_kind_of(&records[i]);
        if (kind == TRACE_SITE || kind == TRACE_SPAWN) {
            Open frame = {.first_record = i,
                          .context = records[i].argument,
                          .start = trace_value_of(&records[i]),
                          .spawned = kind == TRACE_SPAWN};
            g_array_append_val(frames, frame);
        } else if (kind == TRACE_END && frames->len) {
            g_array_set_size(frames, frames->len - 1);
        } else if (tcr_item_read(&item, records, i) && frames->len) {
            Open *frame = &g_array_index(frames, Open, frames->len - 1);
            frame->ticks += item.ticks + item.gaps;
            frame->tasks += item.count;
            tcr_item_clear(&item);
        }
    }
    return frames;
}

static void find_trees(GArray *frames)
{
    g_autoptr(GHashTable) roots = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < frames->len; i++) {
        Open *frame = &g_array_index(frames, Open, i);
        Open *root = g_hash_table_lookup(roots, GUINT_TO_POINTER(frame->context));
        frame->outermost = !root;
        if (!root)
            g_hash_table_insert(roots, GUINT_TO_POINTER(frame->context), root = frame);
        root->tree_end = i + 1;
    }
}

static guint64 latest_time(const TcTraceImage *image, const GArray *frames)
{
    guint64 latest = 0;
    for (guint32 i = 0; i < image->lengths[TRACE_COUNTERS] / TRACE_COUNTER_RECORDS; i++) {
        const struct trace_counter *counter = tc_trace_image_counter(image, i, TRACE_CONTEXT);
        if (counter)
            latest = MAX(latest, counter->slots[0].values.context.last_end);
    }
    for (guint i = 0; i < frames->len; i++) {
        const Open *frame = &g_array_index(frames, Open, i);
        latest = MAX(latest, frame->start + frame->ticks);
    }
    return latest;
}

/* A frame was in the middle of a task if anything is known to have happened since its last. */
static guint64 last_task_ticks(const Open *frame, guint64 end)
{
    return end - (frame->start + frame->ticks);
}

static TcSample *close_tree(const TcThreadTrace *thread, const struct trace_record *records,
                            guint32 count, const GArray *frames, guint root, guint64 end)
{
    const Open *all = (const Open *)frames->data;
    guint tree_end = all[root].tree_end;
    guint32 to = tree_end < frames->len ? all[tree_end].first_record : count;
    TcSample *sample = tc_sample_new(records + all[root].first_record, to - all[root].first_record,
                                     thread->tick_seconds);
    for (guint i = tree_end; i-- > root;) {
        guint64 item_start = i > root ? all[i - 1].start + all[i - 1].ticks : all[i].start;
        const struct trace_record closing[] = {
            trace_record(TRACE_TASK, last_task_ticks(&all[i], end), 1),
            trace_record(TRACE_OFFSET, all[i].start - MIN(item_start, all[i].start), 0),
            trace_record(TRACE_END, end - all[i].start, 0)};
        guint skipped = last_task_ticks(&all[i], end) == 0;
        g_array_append_vals(sample->records, closing + skipped, G_N_ELEMENTS(closing) - skipped);
    }
    sample->seconds = sample->weight = (double)(end - all[root].start) * thread->tick_seconds;
    return sample;
}

void tc_unfinished_add(TcThreadTrace *thread, const TcTraceImage *image)
{
    const struct trace_record *records = image->areas[TRACE_JOURNAL];
    guint32 count = image->lengths[TRACE_JOURNAL];
    g_autoptr(GArray) frames = find_open_frames(records, count);
    if (!frames->len)
        return;
    /* A kill can fall between counting an instance and taking it out of the journal. */
    const Open *last = &g_array_index(frames, Open, frames->len - 1);
    const struct trace_counter *counter =
        tc_trace_image_counter(image, last->context, TRACE_CONTEXT);
    if (counter && counter->slots[0].values.context.last_start == last->start) {
        count = last->first_record;
        g_array_set_size(frames, frames->len - 1);
    }
    find_trees(frames);

    guint64 end = latest_time(image, frames);
    guint64 copied = 0, copy_limit = 8 * (guint64)count; /* trees may overlap, but rarely many */
    for (guint i = 0; i < frames->len; i++) {
        const Open *frame = &g_array_index(frames, Open, i);
        TcThreadContext *context = tc_thread_context(thread, frame->context);
        if (!context)
            continue;
        context->instances += !frame->spawned;
        context->unfinished += !frame->spawned;
        context->tasks += frame->tasks + (last_task_ticks(frame, end) > 0);
        if (!frame->outermost)
            continue;
        TcSample *sample =
            copied <= copy_limit
                ? close_tree(thread, records, count, frames, i, end)
                : tc_sample_of_equal_tasks(frame->tasks, end - frame->start, thread->tick_seconds);
        copied += sample->records->len;
        sample->weight = sample->seconds;
        context->outermost++;
        context->seconds += sample->seconds;
        g_ptr_array_add(context->samples, sample);
    }
}
