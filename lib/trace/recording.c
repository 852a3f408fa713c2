#include "lib/trace/recording.h"

#include <string.h>

enum {
    /* These bound memory however many processes there are. */
    MOST_SAMPLES = 2 * TRACE_SAMPLE_QUOTA,
    MOST_RECORDS = 1 << 20,
    FEWEST_SAMPLES = 8,
};

static void free_site(gpointer data)
{
    g_ptr_array_unref(((TcSite *)data)->contexts);
    g_free(data);
}

static void free_context(gpointer data)
{
    g_ptr_array_unref(((TcContext *)data)->samples);
    g_free(data);
}

static GHashTable *new_index(void)
{
    return g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
}

static GBytes *key_of(gconstpointer first, guintptr second)
{
    const guintptr pair[] = {(guintptr)first, second};
    return g_bytes_new(pair, sizeof pair);
}

TcRecording *tc_recording_new(void)
{
    TcRecording *recording = g_new(TcRecording, 1);
    *recording = (TcRecording){
        .sites = g_ptr_array_new_with_free_func(free_site),
        .contexts = g_ptr_array_new_with_free_func(free_context),
        .faults = g_ptr_array_new_with_free_func(g_free),
        .itt = tc_itt_new(),
        .modules = g_ptr_array_new(),
        .pauses = g_array_new(FALSE, FALSE, sizeof(struct control_pause)),
        .spans = g_array_new(FALSE, FALSE, sizeof(guint64[2])),
        .site_of_place = g_hash_table_new(NULL, NULL),
        .context_of_key = new_index(),
        .fault_of_key = new_index(),
        .threads_of_process = g_hash_table_new(NULL, NULL),
        .site_visitors = new_index(),
        .context_of_beacon = new_index(),
    };
    return recording;
}

void tc_recording_free(TcRecording *recording)
{
    g_ptr_array_unref(recording->sites);
    g_ptr_array_unref(recording->contexts);
    g_ptr_array_unref(recording->faults);
    tc_itt_free(recording->itt);
    g_ptr_array_unref(recording->modules);
    g_array_unref(recording->pauses);
    g_array_unref(recording->spans);
    g_hash_table_unref(recording->site_of_place);
    g_hash_table_unref(recording->context_of_key);
    g_hash_table_unref(recording->fault_of_key);
    g_hash_table_unref(recording->threads_of_process);
    g_hash_table_unref(recording->site_visitors);
    g_hash_table_unref(recording->context_of_beacon);
    g_free(recording);
}

static TcSite *site_at(TcRecording *recording, const TcPlace *place)
{
    TcSite *site = g_hash_table_lookup(recording->site_of_place, place);
    if (!site) {
        site = g_new(TcSite, 1);
        *site =
            (TcSite){.place = place, .index = recording->sites->len, .contexts = g_ptr_array_new()};
        g_ptr_array_add(recording->sites, site);
        g_hash_table_insert(recording->site_of_place, (gpointer)place, site);
    }
    return site;
}

static TcContext *context_at(TcRecording *recording, TcSite *site, const TcContext *parent,
                             gboolean parent_unknown)
{
    g_autoptr(GBytes) key = key_of(site, (guintptr)parent + parent_unknown);
    TcContext *context = g_hash_table_lookup(recording->context_of_key, key);
    if (!context) {
        context = g_new(TcContext, 1);
        *context =
            (TcContext){.site = site,
                        .index = recording->contexts->len,
                        .parent = parent,
                        .parent_unknown = parent_unknown,
                        .samples = g_ptr_array_new_with_free_func((GDestroyNotify)tc_sample_free)};
        g_ptr_array_add(recording->contexts, context);
        g_ptr_array_add(site->contexts, context);
        g_hash_table_insert(recording->context_of_key, g_steal_pointer(&key), context);
    }
    return context;
}

static void bound_samples(GPtrArray *samples)
{
    guint64 records = 0;
    for (guint i = 0; i < samples->len; i++)
        records += ((TcSample *)samples->pdata[i])->records->len;
    if (samples->len > MOST_SAMPLES || records > MOST_RECORDS)
        tc_samples_thin(samples, MAX(MIN(samples->len, MOST_SAMPLES) / 2, FEWEST_SAMPLES));
}

/* Takes the samples. */
static void add_time(TcContext *context, double seconds, GPtrArray **samples)
{
    context->seconds += seconds;
    g_ptr_array_extend_and_steal(context->samples, *samples);
    *samples = g_ptr_array_new();
    bound_samples(context->samples);
}

static void add_trials(TcMemoryTrials *all, TcMemoryTrials more)
{
    all->trials += more.trials;
    all->sum += more.sum;
    all->squares += more.squares;
}

static void add_fault(TcRecording *recording, TcFault more)
{
    g_autoptr(GBytes) key = key_of(more.place, more.fault);
    TcFault *fault = g_hash_table_lookup(recording->fault_of_key, key);
    if (!fault) {
        fault = g_new(TcFault, 1);
        *fault = (TcFault){more.place, more.fault, 0};
        g_ptr_array_add(recording->faults, fault);
        g_hash_table_insert(recording->fault_of_key, g_steal_pointer(&key), fault);
    }
    fault->count += more.count;
}

static void add_module(TcRecording *recording, const TcModule *module)
{
    if (!g_ptr_array_find(recording->modules, module, NULL))
        g_ptr_array_add(recording->modules, (gpointer)module);
}

/* Two copies of one annotation can look like a site nested in itself. Their time counts once. */
static gboolean is_inside(const TcContext *context, const TcSite *site)
{
    while (context && context->site != site)
        context = context->parent;
    return context != NULL;
}

static void note_visitor(TcRecording *recording, TcSite *site, const TcThreadTrace *thread)
{
    g_autoptr(GBytes) key = key_of(site, thread->process);
    gpointer visitor = GUINT_TO_POINTER(recording->threads);
    gpointer earlier = g_hash_table_lookup(recording->site_visitors, key);
    site->several_threads |= (earlier && earlier != visitor) || thread->threads > 1;
    g_hash_table_insert(recording->site_visitors, g_steal_pointer(&key), visitor);
}

static void add_contexts(TcRecording *recording, TcThreadTrace *thread,
                         const TcTraceCatalog *catalog, TcNames *names)
{
    g_autofree const TcContext **merged = g_new0(const TcContext *, thread->contexts->len + 1);
    for (guint i = 0; i < thread->contexts->len; i++) {
        TcThreadContext *part = tc_thread_context(thread, i);
        if (!part)
            continue;
        const TcTracePoint *point =
            g_hash_table_lookup(catalog->points, GUINT_TO_POINTER(part->point));
        TcSite *site = site_at(recording, point ? tc_names_place(names, point)
                                                : tc_names_lost_place(names, part->point));
        const TcContext *parent = part->parent < i ? merged[part->parent] : NULL;
        site->instances += part->instances;
        site->tasks += part->tasks;
        site->unfinished += part->unfinished;
        note_visitor(recording, site, thread);
        if (is_inside(parent, site)) {
            merged[i] = parent;
            continue;
        }
        TcContext *context =
            context_at(recording, site, parent, !parent && part->parent != TRACE_NONE);
        merged[i] = context;
        g_hash_table_insert(recording->context_of_beacon,
                            key_of(GUINT_TO_POINTER(thread->beacon), i), context);
        site->outermost += part->outermost;
        add_trials(&site->memory, part->memory);
        site->seconds += part->seconds;
        add_time(context, part->seconds, &part->samples);
    }
}

static void add_faults(TcRecording *recording, const TcThreadTrace *thread,
                       const TcTraceCatalog *catalog, TcNames *names)
{
    for (guint i = 0; i < thread->faults->len; i++) {
        const TcThreadFault *part = &g_array_index(thread->faults, TcThreadFault, i);
        const TcTracePoint *point =
            g_hash_table_lookup(catalog->points, GUINT_TO_POINTER(part->point));
        if (point)
            add_fault(recording, (TcFault){tc_names_place(names, point), part->fault, part->count});
    }
}

static void add_status(TcRecording *recording, const TcThreadTrace *thread)
{
    gpointer process = GUINT_TO_POINTER(thread->process);
    guint annotated = GPOINTER_TO_UINT(g_hash_table_lookup(recording->threads_of_process, process));
    annotated += thread->flags & TRACE_ANNOTATED ? thread->threads : 0;
    g_hash_table_insert(recording->threads_of_process, process, GUINT_TO_POINTER(annotated));
    recording->processes = g_hash_table_size(recording->threads_of_process);
    recording->most_annotated_threads = MAX(recording->most_annotated_threads, annotated);
    recording->flags |= thread->flags;
    recording->own_seconds += thread->own_seconds;
    recording->event_seconds = MAX(recording->event_seconds, thread->event_seconds);
    recording->longest_lifetime = MAX(recording->longest_lifetime, thread->lifetime);
    g_array_append_val(recording->pauses, thread->pause);
    const guint64 span[] = {thread->first_event, thread->last_event};
    if (span[0] < span[1])
        g_array_append_val(recording->spans, span);
}

void tc_recording_add(TcRecording *recording, const TcTraceImage *image, TcNames *names)
{
    recording->threads++;
    recording->newest_version = MAX(recording->newest_version, image->version);
    tc_loss_add(&recording->loss, &image->loss);
    g_autoptr(TcTraceCatalog) catalog = tc_trace_catalog_new(image);
    GHashTableIter modules;
    g_hash_table_iter_init(&modules, catalog->modules);
    for (gpointer stored; g_hash_table_iter_next(&modules, NULL, &stored);)
        add_module(recording, tc_names_module(names, stored));
    g_autoptr(TcThreadTrace) thread = tc_thread_trace_new(image);
    if (!thread)
        return;
    add_status(recording, thread);
    tc_itt_add(recording->itt, image, thread);
    add_contexts(recording, thread, catalog, names);
    add_faults(recording, thread, catalog, names);
}

static void absorb_site(TcSite *site, const TcSite *part, guint rank)
{
    site->instances += part->instances;
    site->outermost += part->outermost;
    site->tasks += part->tasks;
    site->unfinished += part->unfinished;
    site->seconds += part->seconds;
    site->several_threads |= part->several_threads;
    add_trials(&site->memory, part->memory);
    if (!part->instances)
        return;
    TcSpread *spread = &site->spread;
    if (!spread->ranks || part->seconds < spread->least) {
        spread->least = part->seconds;
        spread->least_rank = rank;
    }
    if (!spread->ranks++ || part->seconds > spread->most) {
        spread->most = part->seconds;
        spread->most_rank = rank;
    }
}

GPtrArray *tc_recording_absorb(TcRecording *recording, TcRecording *part, guint rank)
{
    for (guint i = 0; i < part->sites->len; i++) {
        const TcSite *site = part->sites->pdata[i];
        absorb_site(site_at(recording, site->place), site, rank);
    }
    GPtrArray *merged = g_ptr_array_new();
    for (guint i = 0; i < part->contexts->len; i++) {
        TcContext *own = part->contexts->pdata[i];
        TcContext *context =
            context_at(recording, site_at(recording, own->site->place),
                       own->parent ? merged->pdata[own->parent->index] : NULL, own->parent_unknown);
        g_ptr_array_add(merged, context);
        g_hash_table_insert(recording->context_of_beacon,
                            key_of(GUINT_TO_POINTER(TC_COMBINED_BEACON), context->index), context);
        add_time(context, own->seconds, &own->samples);
    }
    for (guint i = 0; i < part->faults->len; i++)
        add_fault(recording, *(TcFault *)part->faults->pdata[i]);
    for (guint i = 0; i < part->modules->len; i++)
        add_module(recording, part->modules->pdata[i]);
    tc_itt_absorb(recording->itt, part->itt);
    tc_loss_add(&recording->loss, &part->loss);
    recording->threads += part->threads;
    recording->processes += part->processes;
    recording->flags |= part->flags;
    recording->own_seconds += part->own_seconds;
    recording->event_seconds = MAX(recording->event_seconds, part->event_seconds);
    recording->newest_version = MAX(recording->newest_version, part->newest_version);
    recording->most_annotated_threads =
        MAX(recording->most_annotated_threads, part->most_annotated_threads);
    return merged;
}

double tc_recording_seconds(const TcRecording *recording)
{
    double seconds = 0;
    for (guint i = 0; i < recording->contexts->len; i++) {
        const TcContext *context = recording->contexts->pdata[i];
        seconds += context->parent || context->parent_unknown ? 0 : context->seconds;
    }
    return seconds;
}

static int by_start(gconstpointer first, gconstpointer second)
{
    guint64 a = *(const guint64 *)first, b = *(const guint64 *)second;
    return (a > b) - (a < b);
}

double tc_recording_overlap(TcRecording *recording)
{
    g_array_sort(recording->spans, by_start);
    guint64 covered_to = 0;
    double overlap = 0;
    for (guint i = 0; i < recording->spans->len; i++) {
        const guint64 *span = (const guint64 *)recording->spans->data + 2 * (gsize)i;
        if (span[0] < covered_to)
            overlap += 1e-9 * (double)(MIN(span[1], covered_to) - span[0]);
        covered_to = MAX(covered_to, span[1]);
    }
    return overlap;
}

double tc_recording_concurrency(TcRecording *recording)
{
    double overlap = tc_recording_overlap(recording), all = 0;
    for (guint i = 0; i < recording->spans->len; i++) {
        const guint64 *span = (const guint64 *)recording->spans->data + 2 * (gsize)i;
        all += 1e-9 * (double)(span[1] - span[0]);
    }
    return all > overlap ? all / (all - overlap) : 1;
}

guint64 tc_recording_faults(const TcRecording *recording, const TcPlace *place,
                            enum trace_fault fault)
{
    g_autoptr(GBytes) key = key_of(place, fault);
    const TcFault *found = g_hash_table_lookup(recording->fault_of_key, key);
    return found ? found->count : 0;
}

const TcContext *tc_recording_context_of(const TcRecording *recording, guint32 beacon,
                                         guint32 number)
{
    g_autoptr(GBytes) key = key_of(GUINT_TO_POINTER(beacon), number);
    return g_hash_table_lookup(recording->context_of_beacon, key);
}

gboolean tc_recording_has_data(const TcRecording *recording)
{
    for (guint i = 0; i < recording->sites->len; i++)
        if (((TcSite *)recording->sites->pdata[i])->instances)
            return TRUE;
    return FALSE;
}
