#include "lib/trace/itt.h"

#include "lib/trace/catalog.h"

#include <math.h>
#include <string.h>

typedef struct {
    struct control_pause pause; /* the latest that any of its threads saw */
    guint64 exit;
} Process;

typedef struct {
    TcIttTask *task;
    const Process *process;
    guint64 count, start, last_seen;
    double cpu_seconds;
} OpenTask;

static void free_task(gpointer data)
{
    TcIttTask *task = data;
    g_free(task->domain);
    g_free(task->name);
    g_free(task);
}

static void free_frames(gpointer data)
{
    g_free(((TcIttFrames *)data)->domain);
    g_free(data);
}

static GHashTable *new_index(void)
{
    return g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
}

TcItt *tc_itt_new(void)
{
    TcItt *itt = g_new(TcItt, 1);
    *itt = (TcItt){.tasks = g_ptr_array_new_with_free_func(free_task),
                   .frames = g_ptr_array_new_with_free_func(free_frames),
                   .task_of_name = new_index(),
                   .frames_of_name = new_index(),
                   .processes = g_hash_table_new_full(NULL, NULL, NULL, g_free),
                   .open_tasks = g_array_new(FALSE, FALSE, sizeof(OpenTask))};
    return itt;
}

void tc_itt_free(TcItt *itt)
{
    g_ptr_array_unref(itt->tasks);
    g_ptr_array_unref(itt->frames);
    g_hash_table_unref(itt->task_of_name);
    g_hash_table_unref(itt->frames_of_name);
    g_hash_table_unref(itt->processes);
    g_array_unref(itt->open_tasks);
    g_free(itt);
}

/* By number: a domain and a name, each ended by a NUL. */
static GHashTable *read_names(const TcTraceImage *image)
{
    GHashTable *names = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_bytes_unref);
    const struct trace_record *records = image->areas[TRACE_CATALOG];
    for (guint32 i = 0, count = image->lengths[TRACE_CATALOG]; i < count; i++) {
        g_autoptr(GString) text = trace_kind_of(&records[i]) == TRACE_ITT_NAME
                                      ? tc_trace_entry_text(records + i, count - i)
                                      : NULL;
        if (text && strlen(text->str) < text->len)
            g_hash_table_insert(names, GUINT_TO_POINTER(records[i].argument),
                                g_bytes_new(text->str, text->len + 1));
    }
    return names;
}

static TcIttTask *task_named(TcItt *itt, GBytes *name)
{
    TcIttTask *task = g_hash_table_lookup(itt->task_of_name, name);
    if (!task) {
        const char *domain = g_bytes_get_data(name, NULL);
        task = g_new0(TcIttTask, 1);
        task->domain = g_utf8_make_valid(domain, -1);
        task->name = g_utf8_make_valid(domain + strlen(domain) + 1, -1);
        g_ptr_array_add(itt->tasks, task);
        g_hash_table_insert(itt->task_of_name, g_bytes_ref(name), task);
    }
    return task;
}

static TcIttFrames *frames_named(TcItt *itt, GBytes *name)
{
    TcIttFrames *frames = g_hash_table_lookup(itt->frames_of_name, name);
    if (!frames) {
        frames = g_new0(TcIttFrames, 1);
        frames->domain = g_utf8_make_valid(g_bytes_get_data(name, NULL), -1);
        frames->shortest = INFINITY;
        g_ptr_array_add(itt->frames, frames);
        g_hash_table_insert(itt->frames_of_name, g_bytes_ref(name), frames);
    }
    return frames;
}

static Process *process_of(TcItt *itt, const TcThreadTrace *thread)
{
    Process *process = g_hash_table_lookup(itt->processes, GUINT_TO_POINTER(thread->process));
    if (!process) {
        process = g_new0(Process, 1);
        g_hash_table_insert(itt->processes, GUINT_TO_POINTER(thread->process), process);
    }
    if (thread->pause.transitions >= process->pause.transitions &&
        thread->pause.obeyed >= process->pause.obeyed)
        process->pause = thread->pause;
    return process;
}

static double seconds_between(guint64 start, guint64 end)
{
    return end > start ? 1e-9 * (double)(end - start) : 0;
}

static void add_task(TcItt *itt, TcIttTask *task, const union itt_values *values,
                     const union itt_values *clocks, const Process *process)
{
    task->count += values->task.count;
    task->seconds += 1e-9 * (double)values->task.wall;
    task->cpu_seconds += 1e-9 * (double)values->task.cpu;
    const OpenTask open = {.task = task,
                           .process = process,
                           .count = values->task.open,
                           .start = values->task.wall_start,
                           .last_seen = clocks->thread.wall,
                           .cpu_seconds =
                               seconds_between(values->task.cpu_start, clocks->thread.cpu)};
    if (open.count)
        g_array_append_val(itt->open_tasks, open);
}

static void add_frames(TcIttFrames *frames, const union itt_values *values)
{
    if (!values->frames.count)
        return;
    frames->count += values->frames.count;
    frames->seconds += 1e-9 * (double)values->frames.wall;
    frames->shortest = fmin(frames->shortest, 1e-9 * (double)values->frames.shortest);
    frames->longest = fmax(frames->longest, 1e-9 * (double)values->frames.longest);
}

static void add_frame_times(TcIttFrames *frames, guint32 first, const union trace_values *values)
{
    for (guint i = 0; first <= ITT_BUCKETS - TRACE_VALUES && i < TRACE_VALUES; i++)
        frames->buckets[first + i] += values->all[i];
}

void tc_itt_add(TcItt *itt, const TcTraceImage *image, const TcThreadTrace *thread)
{
    g_autoptr(GHashTable) names = read_names(image);
    Process *process = process_of(itt, thread);
    union itt_values clocks = {0}; /* their counter comes before those of tasks */
    const struct trace_counter *counters = (const void *)image->areas[TRACE_COUNTERS];
    for (guint32 i = 0; i < image->lengths[TRACE_COUNTERS] / TRACE_COUNTER_RECORDS; i++) {
        const union itt_values values = {counters[i].slots[0].values};
        guint32 kind = counters[i].kind_and_value >> 24;
        GBytes *name =
            g_hash_table_lookup(names, GUINT_TO_POINTER(counters[i].kind_and_value & 0xffffff));
        if (kind == TRACE_ITT_THREAD)
            clocks = values;
        else if (name && kind == TRACE_ITT_TASK)
            add_task(itt, task_named(itt, name), &values, &clocks, process);
        else if (name && kind == TRACE_ITT_FRAMES)
            add_frames(frames_named(itt, name), &values);
        else if (name && kind == TRACE_ITT_FRAME_TIMES)
            add_frame_times(frames_named(itt, name), counters[i].argument, &values.stored);
    }
    process->exit = MAX(process->exit, clocks.thread.exit);
    itt->dropped += clocks.thread.dropped;
}

static guint64 end_of(const Process *process, const TcManifest *manifest)
{
    if (process->exit)
        return process->exit;
    double paused = round(1e9 * tc_manifest_paused_seconds(manifest, process->pause));
    return paused < (double)manifest->end ? manifest->end - (guint64)paused : 0;
}

void tc_itt_close_tasks(TcItt *itt, const TcManifest *manifest)
{
    for (guint i = 0; i < itt->open_tasks->len; i++) {
        const OpenTask *open = &g_array_index(itt->open_tasks, OpenTask, i);
        guint64 end = end_of(open->process, manifest);
        double seconds = seconds_between(open->start, MAX(end, open->last_seen));
        if (seconds <= 0)
            continue;
        open->task->count += open->count;
        open->task->unfinished += open->count;
        open->task->seconds += seconds;
        open->task->cpu_seconds += open->cpu_seconds;
    }
    g_array_set_size(itt->open_tasks, 0);
}

void tc_itt_absorb(TcItt *itt, const TcItt *other)
{
    GHashTableIter each;
    g_hash_table_iter_init(&each, other->task_of_name);
    for (gpointer name, value; g_hash_table_iter_next(&each, &name, &value);) {
        TcIttTask *task = task_named(itt, name), *more = value;
        task->count += more->count;
        task->unfinished += more->unfinished;
        task->seconds += more->seconds;
        task->cpu_seconds += more->cpu_seconds;
    }
    g_hash_table_iter_init(&each, other->frames_of_name);
    for (gpointer name, value; g_hash_table_iter_next(&each, &name, &value);) {
        TcIttFrames *frames = frames_named(itt, name), *more = value;
        frames->count += more->count;
        frames->seconds += more->seconds;
        frames->shortest = fmin(frames->shortest, more->shortest);
        frames->longest = fmax(frames->longest, more->longest);
        for (guint i = 0; i < ITT_BUCKETS; i++)
            frames->buckets[i] += more->buckets[i];
    }
    itt->dropped += other->dropped;
}

gboolean tc_itt_has_data(const TcItt *itt)
{
    for (guint i = 0; i < itt->tasks->len; i++)
        if (((TcIttTask *)itt->tasks->pdata[i])->count)
            return TRUE;
    for (guint i = 0; i < itt->frames->len; i++)
        if (((TcIttFrames *)itt->frames->pdata[i])->count)
            return TRUE;
    return FALSE;
}

double tc_itt_percentile(const TcIttFrames *frames, double share)
{
    double total = 0, seen = 0; /* a kill can leave the buckets one ahead of the count */
    for (guint i = 0; i < ITT_BUCKETS; i++)
        total += (double)frames->buckets[i];
    guint bucket = 0;
    while ((seen += (double)frames->buckets[bucket]) < share * total && bucket < ITT_BUCKETS - 1)
        bucket++;
    double middle = 0.5e-9 * (double)(itt_bucket_start(bucket) + itt_bucket_start(bucket + 1));
    return CLAMP(middle, frames->shortest, frames->longest);
}
