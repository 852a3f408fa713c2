#include "lib/run/result_updater.h"

#include "lib/base/processes.h"
#include "lib/result/code_index.h"
#include "lib/result/spool.h"
#include "lib/result/verdicts.h"
#include "lib/run/launch.h"
#include "lib/trace/names.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <libxml/parser.h>
#include <malloc.h>
#include <pthread.h>
#include <string.h>
#include <unistd.h>

/* Held back from the recorders, so that the names and the ending fit on a disk that they fill. */
enum { RESERVE_BYTES = 32 << 10 };

enum { MOST_EXECUTED = 64 };

enum { FIRST_ANALYSIS_MICROSECONDS = 10 * G_USEC_PER_SEC, MOST_BYTES_ANALYSED_EARLY = 16 << 20 };

/* The main thread's usual size. Under `ulimit -s unlimited` a thread would get less. */
enum { ROUND_STACK_BYTES = 8 << 20 };

struct TcResultUpdater {
    const char *result, *traces;
    TcManifest *manifest;
    GPtrArray *executed; /* the files that the processes of the run were seen running */
    char *reserve;
    pthread_t round;
    gboolean in_round;

    gboolean saw_annotations; /* atomic */
    GMutex copying;
    gboolean secured; /* under `copying`: the last copy has been made */

    /* The rest belongs to the round, while there is one. */
    TcManifest seen; /* a shallow copy of the manifest as the round began */
    TcNames *names;
    TcCodeIndex *code;
    GHashTable *finished;   /* traces that were read after their process had gone */
    guint64 analysed_bytes; /* of the dependence check's logs */
    gint64 next_analysis;   /* microseconds into the run */
};

TcResultUpdater *tc_result_updater_new(const char *result, const char *traces, TcManifest *manifest,
                                       GStrv search_dirs)
{
    TcResultUpdater *updater = g_new(TcResultUpdater, 1);
    *updater = (TcResultUpdater){
        .result = result,
        .traces = traces,
        .manifest = manifest,
        .names = tc_names_new(&(TcSearch){manifest->directory, search_dirs, G_MAXINT64}),
        .finished = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .executed = g_ptr_array_new_with_free_func(g_free),
        .reserve = g_build_filename(result, "reserve", NULL),
    };
    g_mutex_init(&updater->copying);
    xmlInitParser(); /* before a second thread uses libxml2 */
    tc_names_withhold_source(updater->names, manifest->no_source);
    updater->code = tc_code_index_new(tc_names_search(updater->names));
    tc_code_index_defer_sources(updater->code, TRUE);
    int descriptor = g_open(updater->reserve, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    if (descriptor >= 0) {
        posix_fallocate(descriptor, 0, RESERVE_BYTES);
        close(descriptor);
    }
    return updater;
}

void tc_result_updater_free(TcResultUpdater *updater)
{
    g_assert(!updater->in_round);
    g_mutex_clear(&updater->copying);
    g_unlink(updater->reserve);
    g_free(updater->reserve);
    g_hash_table_unref(updater->finished);
    g_ptr_array_unref(updater->executed);
    tc_code_index_free(updater->code);
    tc_names_free(updater->names);
    g_free(updater);
}

gboolean tc_result_updater_save_manifest(TcResultUpdater *updater, GError **error)
{
    updater->manifest->updated = (guint64)(g_get_real_time() / G_USEC_PER_SEC);
    if (tc_manifest_save(updater->manifest, updater->result, NULL))
        return TRUE;
    g_unlink(updater->reserve);
    return tc_manifest_save(updater->manifest, updater->result, error);
}

void tc_result_updater_save_ending(TcResultUpdater *updater)
{
    if (tc_result_updater_save_manifest(updater, NULL))
        return;
    updater->manifest->disk_full = TRUE;
    tc_manifest_overwrite(updater->manifest, updater->result);
}

static void save_names(TcResultUpdater *updater)
{
    if (tc_names_save(updater->names, updater->result, NULL))
        return;
    g_unlink(updater->reserve);
    updater->seen.disk_full |= !tc_names_save(updater->names, updater->result, NULL);
}

static void learn_names(TcResultUpdater *updater, const char *trace)
{
    g_autoptr(TcTraceImage) image = tc_trace_image_load(trace, TC_TRACE_CATALOG_ONLY, NULL);
    if (!image)
        return;
    g_autoptr(TcTraceCatalog) catalog = tc_trace_catalog_new(image);
    GHashTableIter entries;
    g_hash_table_iter_init(&entries, catalog->modules);
    for (gpointer module; g_hash_table_iter_next(&entries, NULL, &module);)
        if (tc_names_module(updater->names, module)->annotated)
            g_atomic_int_set(&updater->saw_annotations, TRUE);
    g_hash_table_iter_init(&entries, catalog->points);
    for (gpointer point; g_hash_table_iter_next(&entries, NULL, &point);)
        tc_names_place(updater->names, point);
}

static void learn_code(TcResultUpdater *updater, const char *path)
{
    g_autoptr(TcTraceImage) image = tc_trace_image_load(path, TC_TRACE_WHOLE, NULL);
    g_autoptr(TcSamples) samples = tc_samples_new();
    if (image)
        tc_code_index_resolve(updater->code, image, samples);
    tc_code_index_save(updater->code, updater->result, NULL); /* a report can look it up again */
}

/* Verdicts that are stored during the run serve only if the binary is replaced before the last
 * analysis. That is worth little time, and not the memory that large logs take beside the tool's.
 */
static gboolean is_analysis_due(const TcResultUpdater *updater, guint64 bytes, gint64 elapsed)
{
    return updater->seen.ending != TC_ENDING_UNKNOWN ||
           (bytes != updater->analysed_bytes && bytes <= MOST_BYTES_ANALYSED_EARLY &&
            elapsed >= MAX(updater->next_analysis, FIRST_ANALYSIS_MICROSECONDS));
}

static void save_verdicts(TcResultUpdater *updater)
{
    enum { TIMES_ITS_COST = 50, TIMES_THE_RUN_SO_FAR = 4 };
    guint64 bytes = tc_verdicts_log_bytes(updater->result);
    gint64 start = g_get_monotonic_time(), elapsed = start - (gint64)(updater->seen.start / 1000);
    if (!bytes || !is_analysis_due(updater, bytes, elapsed))
        return;
    g_autoptr(TcCheck) verdicts =
        tc_verdicts_update(updater->result, updater->names, &updater->seen);
    updater->seen.has_verdicts |= verdicts != NULL;
    updater->seen.disk_full |= !verdicts;
    updater->analysed_bytes = bytes;
    updater->next_analysis =
        MAX(TIMES_THE_RUN_SO_FAR * elapsed, TIMES_ITS_COST * (g_get_monotonic_time() - start));
    g_clear_pointer(&verdicts, tc_record_free);
    malloc_trim(0); /* or this thread's arena would keep it for the rest of the run */
}

static gboolean copy(const TcResultUpdater *updater, const char *trace)
{
    return strcmp(updater->traces, updater->result) == 0 ||
           tc_spool_copy(trace, updater->result, NULL);
}

/* Copies the traces that may have changed, and returns their paths. */
static GPtrArray *copy_changed(TcResultUpdater *updater)
{
    g_autoptr(GPtrArray) traces = tc_trace_files(updater->traces);
    GPtrArray *changed = g_ptr_array_new_with_free_func(g_free);
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&updater->copying);
    for (guint i = 0; !updater->secured && i < traces->len; i++) {
        const char *trace = traces->pdata[i];
        if (g_hash_table_contains(updater->finished, trace))
            continue;
        gboolean alive =
            tc_process_birth((GPid)g_ascii_strtoull(strrchr(trace, '/') + 1, NULL, 10)) != 0;
        if (copy(updater, trace) && !alive)
            g_hash_table_add(updater->finished, g_strdup(trace));
        g_ptr_array_add(changed, g_strdup(trace));
    }
    return changed;
}

static void analyse(TcResultUpdater *updater, const GPtrArray *traces)
{
    for (guint i = 0; i < traces->len; i++)
        (tc_trace_holds_samples(traces->pdata[i]) ? learn_code : learn_names)(updater,
                                                                              traces->pdata[i]);
    save_names(updater);
    save_verdicts(updater);
}

static void *run_round(void *updater)
{
    g_autoptr(GPtrArray) changed = copy_changed(updater);
    analyse(updater, changed);
    return NULL;
}

static void end_round(TcResultUpdater *updater)
{
    updater->in_round = FALSE;
    updater->manifest->disk_full |= updater->seen.disk_full;
    updater->manifest->has_verdicts |= updater->seen.has_verdicts;
}

void tc_result_updater_start_round(TcResultUpdater *updater)
{
    if (!tc_result_updater_wait(updater, 0))
        return;
    updater->seen = *updater->manifest;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, ROUND_STACK_BYTES);
    updater->in_round = pthread_create(&updater->round, &attributes, run_round, updater) == 0;
    pthread_attr_destroy(&attributes);
}

gboolean tc_result_updater_wait(TcResultUpdater *updater, double seconds)
{
    gint64 until = g_get_real_time() + (gint64)(seconds * G_USEC_PER_SEC);
    struct timespec deadline = {until / G_USEC_PER_SEC, until % G_USEC_PER_SEC * 1000};
    if (updater->in_round && pthread_timedjoin_np(updater->round, NULL, &deadline) == 0)
        end_round(updater);
    return !updater->in_round;
}

/* A process in another PID namespace looks dead, so even the finished traces are copied again. */
void tc_result_updater_secure_traces(TcResultUpdater *updater)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&updater->copying);
    g_autoptr(GPtrArray) traces = tc_trace_files(updater->traces);
    gboolean copied = updater->secured = TRUE;
    for (guint i = 0; i < traces->len; i++)
        copied &= copy(updater, traces->pdata[i]);
    if (copied)
        updater->manifest->traces = traces->len;
    else
        updater->manifest->spool = g_strdup(updater->traces);
    g_unlink(updater->reserve);
}

void tc_result_updater_finish(TcResultUpdater *updater)
{
    if (updater->in_round)
        pthread_join(updater->round, NULL);
    end_round(updater);
    updater->seen = *updater->manifest;
    tc_code_index_defer_sources(updater->code, !updater->manifest->sample_rate);
    g_autoptr(GPtrArray) traces =
        tc_trace_files(updater->manifest->spool ? updater->traces : updater->result);
    analyse(updater, traces);
    end_round(updater);
}

void tc_result_updater_note_process(TcResultUpdater *updater, GPid process)
{
    if (updater->executed->len >= MOST_EXECUTED)
        return;
    g_autofree char *link = g_strdup_printf("/proc/%d/exe", process);
    g_autofree char *path = g_file_read_link(link, NULL);
    if (path && !g_ptr_array_find_with_equal_func(updater->executed, path, g_str_equal, NULL))
        g_ptr_array_add(updater->executed, g_steal_pointer(&path));
}

void tc_result_updater_examine_command(TcResultUpdater *updater, char **arguments)
{
    if (tc_result_updater_saw_annotations(updater))
        return;
    g_autoptr(GPtrArray) executables = tc_launch_executables(arguments);
    for (guint i = 0; i < executables->len; i++)
        tc_names_set_role(updater->names, executables->pdata[i], TC_ROLE_MENTIONED);
    for (guint i = 0; i < updater->executed->len; i++)
        tc_names_set_role(updater->names, updater->executed->pdata[i], TC_ROLE_EXECUTED);
    for (guint i = g_strv_length(arguments); i-- > 0;) {
        g_autofree char *path = tc_launch_resolve(arguments[i]);
        if (path)
            tc_names_set_role(updater->names, path, i ? TC_ROLE_EXECUTED : TC_ROLE_LAUNCHED);
    }
    save_names(updater);
    end_round(updater);
}

gboolean tc_result_updater_saw_annotations(const TcResultUpdater *updater)
{
    return g_atomic_int_get(&updater->saw_annotations);
}
