#include "lib/trace/thread.h"

#include "lib/trace/unfinished.h"

#include <string.h>

static void free_context(gpointer data)
{
    TcThreadContext *context = data;
    if (context)
        g_ptr_array_unref(context->samples);
    g_free(context);
}

static void read_counters(TcThreadTrace *thread, const TcTraceImage *image)
{
    for (guint32 i = 0; i < image->lengths[TRACE_COUNTERS] / TRACE_COUNTER_RECORDS; i++) {
        const struct trace_counter *counter = tc_trace_image_counter(image, i, TRACE_CONTEXT);
        TcThreadContext *context = counter ? g_new(TcThreadContext, 1) : NULL;
        g_ptr_array_add(thread->contexts, context);
        if (counter) {
            const union trace_values *values = &counter->slots[0].values;
            *context = (TcThreadContext){
                .point = counter->kind_and_value & 0xffffff,
                .parent = counter->argument,
                .instances = values->context.instances,
                .outermost = values->context.outermost,
                .tasks = values->context.tasks,
                .seconds = (double)values->context.ticks * thread->tick_seconds,
                .samples = g_ptr_array_new_with_free_func((GDestroyNotify)tc_sample_free)};
        }
        if ((counter = tc_trace_image_counter(image, i, TRACE_BEACON)))
            thread->beacon = counter->argument;
        counter = tc_trace_image_counter(image, i, TRACE_MEMORY);
        if (counter && (context = tc_thread_context(thread, counter->argument))) {
            const union trace_values *values = &counter->slots[0].values;
            context->memory = (TcMemoryTrials){
                (double)values->memory.trials, (double)values->memory.sum / TRACE_FULL_LOAD,
                (double)values->memory.squares / TRACE_FULL_LOAD / TRACE_FULL_LOAD};
        }
        counter = tc_trace_image_counter(image, i, TRACE_FAULT);
        if (counter && counter->argument < TRACE_FAULTS && counter->slots[0].values.fault.count) {
            TcThreadFault fault = {counter->kind_and_value & 0xffffff, counter->argument,
                                   counter->slots[0].values.fault.count};
            g_array_append_val(thread->faults, fault);
        }
    }
}

/* Until the weights are settled, a sample's weight holds its priority. */
static void read_archive(TcThreadTrace *thread, const TcTraceImage *image)
{
    const struct trace_record *records = image->areas[TRACE_ARCHIVE];
    guint32 length = image->lengths[TRACE_ARCHIVE];
    for (guint32 i = 0; i + 1 < length; i++) {
        if (trace_kind_of(&records[i]) != TRACE_SAMPLE ||
            trace_kind_of(&records[i + 1]) != TRACE_SITE)
            continue;
        TcThreadContext *context = tc_thread_context(thread, records[i + 1].argument);
        guint32 count = MIN(records[i].argument, length - i - 1);
        if (!context || !count)
            continue;
        TcSample *sample = tc_sample_new(records + i + 1, count, thread->tick_seconds);
        sample->damaged = count < records[i].argument;
        for (guint32 k = 1; k <= count; k++)
            sample->damaged |= !records[i + k].word;
        sample->weight = (double)trace_value_of(&records[i]) * thread->tick_seconds;
        sample->seconds = (double)trace_value_of(&records[i + count]) * thread->tick_seconds;
        if (sample->damaged) {
            g_autoptr(TcTaskTree) tree = tc_sample_tree(sample);
            sample->seconds = tc_tree_root(tree)->seconds;
        }
        g_ptr_array_add(context->samples, sample);
        i += count;
    }
}

static gboolean is_better(const TcSample *sample, const TcSample *than)
{
    return !than ||
           (sample->damaged != than->damaged ? than->damaged : sample->weight > than->weight);
}

/* A sample shorter than the threshold stands for that much time; a longer one, for itself. */
static void settle_weights(TcThreadContext *context, double tick_seconds, guint32 quota)
{
    GPtrArray *samples = context->samples;
    guint64 ticks = (guint64)MIN(context->seconds / tick_seconds, (double)TRACE_MAX_VALUE);
    double threshold =
        (double)trace_sample_threshold(context->outermost, ticks, quota) * tick_seconds;
    const TcSample *best = NULL;
    for (guint i = 0; i < samples->len; i++)
        if (((TcSample *)samples->pdata[i])->seconds > 0 && is_better(samples->pdata[i], best))
            best = samples->pdata[i];
    double total = 0;
    for (guint i = samples->len; i-- > 0;) {
        TcSample *sample = samples->pdata[i];
        if (context->outermost &&
            ((!sample->damaged && sample->weight >= threshold) || sample == best)) {
            sample->weight = MAX(sample->seconds, threshold);
            total += sample->weight;
        } else {
            g_ptr_array_remove_index_fast(samples, i);
        }
    }
    for (guint i = 0; i < samples->len; i++)
        ((TcSample *)samples->pdata[i])->weight *= total > 0 ? context->seconds / total : 0;
    if (!samples->len && context->outermost) {
        TcSample *sample = tc_sample_of_equal_tasks(context->tasks / MAX(context->instances, 1),
                                                    ticks / context->outermost, tick_seconds);
        sample->weight = context->seconds;
        g_ptr_array_add(samples, sample);
    }
}

TcThreadTrace *tc_thread_trace_new(const TcTraceImage *image)
{
    const struct trace_counter *clock = tc_trace_image_counter(image, 0, TRACE_CLOCK);
    const struct trace_counter *status = tc_trace_image_counter(image, 1, TRACE_STATUS);
    const union trace_values *values = clock ? &clock->slots[0].values : NULL;
    if (!values || !values->clock.ticks || !values->clock.nanoseconds)
        return NULL;

    TcThreadTrace *thread = g_new0(TcThreadTrace, 1);
    thread->contexts = g_ptr_array_new_with_free_func(free_context);
    thread->faults = g_array_new(FALSE, FALSE, sizeof(TcThreadFault));
    thread->lifetime = 1e-9 * (double)values->clock.nanoseconds;
    thread->tick_seconds = thread->lifetime / (double)values->clock.ticks;
    thread->own_seconds = (double)values->clock.own_ticks * thread->tick_seconds;
    thread->event_seconds = (double)values->clock.event_ticks * thread->tick_seconds;
    thread->first_event = values->clock.first_event;
    thread->last_event = values->clock.last_event;
    thread->pause = CONTROL_PAUSE_INIT;
    guint32 quota = TRACE_SAMPLE_QUOTA;
    if (status) {
        values = &status->slots[0].values;
        thread->flags = values->status.flags;
        thread->process = values->status.process;
        thread->threads = values->status.threads;
        quota = MAX(values->status.quota, 1);
        memcpy(&thread->pause, values->status.pause, sizeof thread->pause);
    }
    read_counters(thread, image);
    read_archive(thread, image);
    for (guint i = 0; i < thread->contexts->len; i++)
        if (tc_thread_context(thread, i))
            settle_weights(tc_thread_context(thread, i), thread->tick_seconds, quota);
    tc_unfinished_add(thread, image);
    return thread;
}

void tc_thread_trace_free(TcThreadTrace *thread)
{
    g_ptr_array_unref(thread->contexts);
    g_array_unref(thread->faults);
    g_free(thread);
}
