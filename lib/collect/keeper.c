#include "lib/collect/keeper.h"

#include "lib/collect/launch.h"
#include "lib/collect/processes.h"
#include "lib/collect/spool.h"
#include "lib/depend/verdicts.h"
#include "lib/report/words.h"
#include "lib/result/names.h"
#include "lib/survey/samples.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <libxml/parser.h>
#include <pthread.h>
#include <string.h>
#include <unistd.h>

/* Held back from the recorders, so that the names and the ending fit on a disk that they fill. */
enum { RESERVE_BYTES = 32 << 10 };

enum { MOST_EXECUTED = 64 };

/* The main thread's usual size. Under `ulimit -s unlimited` a thread would get less. */
enum { ROUND_STACK_BYTES = 8 << 20 };

struct TcKeeper {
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
    TcCodebook *code;
    GHashTable *finished;   /* traces that were read after their process had gone */
    guint64 analysed_bytes; /* of the dependence check's logs */
    gint64 next_analysis;
    guint64 checked_instances, checked_tasks;
};

TcKeeper *tc_keeper_new(const char *result, const char *traces, TcManifest *manifest,
                        GStrv search_dirs)
{
    TcKeeper *keeper = g_new(TcKeeper, 1);
    *keeper = (TcKeeper){
        .result = result,
        .traces = traces,
        .manifest = manifest,
        .names = tc_names_new(&(TcSearch){manifest->directory, search_dirs, G_MAXINT64}),
        .finished = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .executed = g_ptr_array_new_with_free_func(g_free),
        .reserve = g_build_filename(result, "reserve", NULL),
    };
    g_mutex_init(&keeper->copying);
    xmlInitParser(); /* before a second thread uses libxml2 */
    tc_names_withhold_source(keeper->names, manifest->no_source);
    keeper->code = tc_codebook_new(tc_names_search(keeper->names));
    int descriptor = g_open(keeper->reserve, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    if (descriptor >= 0) {
        posix_fallocate(descriptor, 0, RESERVE_BYTES);
        close(descriptor);
    }
    return keeper;
}

void tc_keeper_free(TcKeeper *keeper)
{
    g_assert(!keeper->in_round);
    g_mutex_clear(&keeper->copying);
    g_unlink(keeper->reserve);
    g_free(keeper->reserve);
    g_hash_table_unref(keeper->finished);
    g_ptr_array_unref(keeper->executed);
    tc_codebook_free(keeper->code);
    tc_names_free(keeper->names);
    g_free(keeper);
}

gboolean tc_keeper_save_manifest(TcKeeper *keeper, GError **error)
{
    keeper->manifest->updated = (guint64)(g_get_real_time() / G_USEC_PER_SEC);
    if (tc_manifest_save(keeper->manifest, keeper->result, NULL))
        return TRUE;
    g_unlink(keeper->reserve);
    return tc_manifest_save(keeper->manifest, keeper->result, error);
}

void tc_keeper_save_ending(TcKeeper *keeper)
{
    if (tc_keeper_save_manifest(keeper, NULL))
        return;
    keeper->manifest->disk_full = TRUE;
    tc_manifest_overwrite(keeper->manifest, keeper->result);
}

static void save_names(TcKeeper *keeper)
{
    if (tc_names_save(keeper->names, keeper->result, NULL))
        return;
    g_unlink(keeper->reserve);
    keeper->seen.disk_full |= !tc_names_save(keeper->names, keeper->result, NULL);
}

static void learn_names(TcKeeper *keeper, const char *trace)
{
    g_autoptr(TcTraceImage) image = tc_trace_image_load(trace, TC_TRACE_CATALOG_ONLY, NULL);
    if (!image)
        return;
    g_autoptr(TcTraceCatalog) catalog = tc_trace_catalog_new(image);
    GHashTableIter entries;
    g_hash_table_iter_init(&entries, catalog->modules);
    for (gpointer module; g_hash_table_iter_next(&entries, NULL, &module);)
        if (tc_names_module(keeper->names, module)->annotated)
            g_atomic_int_set(&keeper->saw_annotations, TRUE);
    g_hash_table_iter_init(&entries, catalog->points);
    for (gpointer point; g_hash_table_iter_next(&entries, NULL, &point);)
        tc_names_place(keeper->names, point);
}

static void learn_code(TcKeeper *keeper, const char *path)
{
    g_autoptr(TcTraceImage) image = tc_trace_image_load(path, TC_TRACE_WHOLE, NULL);
    g_autoptr(TcSamples) samples = tc_samples_new();
    if (image)
        tc_samples_add(samples, image, keeper->code);
    tc_codebook_save(keeper->code, keeper->result, NULL); /* a report can look it up again */
}

/* While the program runs, it takes a tenth of the time at most. */
static void save_verdicts(TcKeeper *keeper)
{
    enum { TIMES_ITS_COST = 10 };
    guint64 bytes = tc_verdicts_log_bytes(keeper->result);
    gint64 start = g_get_monotonic_time();
    if (!bytes || (keeper->seen.ending == TC_ENDING_UNKNOWN &&
                   (bytes == keeper->analysed_bytes || start < keeper->next_analysis)))
        return;
    g_autoptr(json_t) verdicts =
        tc_verdicts_update(keeper->result, keeper->names, &keeper->seen, NULL);
    keeper->seen.has_verdicts |= verdicts != NULL;
    keeper->seen.disk_full |= !verdicts;
    keeper->analysed_bytes = bytes;
    keeper->next_analysis = start + TIMES_ITS_COST * (g_get_monotonic_time() - start);
    keeper->checked_instances = keeper->checked_tasks = 0;
    for (gsize i = 0; i < json_array_size(verdicts); i++) {
        keeper->checked_instances +=
            tc_json_count(json_array_get(verdicts, i), "checked_instances");
        keeper->checked_tasks += tc_json_count(json_array_get(verdicts, i), "checked_tasks");
    }
}

char *tc_keeper_progress(const TcKeeper *keeper)
{
    g_autofree char *instances = tc_words_count(keeper->checked_instances, "site instance"),
                    *tasks = tc_words_count(keeper->checked_tasks, "task");
    return g_strdup_printf("%s in %s checked so far; Ctrl-C keeps what was found", tasks,
                           instances);
}

static gboolean copy(const TcKeeper *keeper, const char *trace)
{
    return strcmp(keeper->traces, keeper->result) == 0 ||
           tc_spool_copy(trace, keeper->result, NULL);
}

/* Copies the traces that may have changed, and returns their paths. */
static GPtrArray *copy_changed(TcKeeper *keeper)
{
    g_autoptr(GPtrArray) traces = tc_trace_files(keeper->traces);
    GPtrArray *changed = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&keeper->copying);
    for (guint i = 0; !keeper->secured && i < traces->len; i++) {
        const char *trace = traces->pdata[i];
        if (g_hash_table_contains(keeper->finished, trace))
            continue;
        gboolean alive =
            tc_process_birth((GPid)g_ascii_strtoull(strrchr(trace, '/') + 1, NULL, 10)) != 0;
        if (copy(keeper, trace) && !alive)
            g_hash_table_add(keeper->finished, g_strdup(trace));
        g_ptr_array_add(changed, g_strdup(trace));
    }
    return changed;
}

static void analyse(TcKeeper *keeper, const GPtrArray *traces)
{
    for (guint i = 0; i < traces->len; i++)
        (tc_trace_holds_samples(traces->pdata[i]) ? learn_code : learn_names)(keeper,
                                                                              traces->pdata[i]);
    save_names(keeper);
    save_verdicts(keeper);
}

static void *run_round(void *keeper)
{
    g_autoptr(GPtrArray) changed = copy_changed(keeper);
    analyse(keeper, changed);
    return NULL;
}

static void end_round(TcKeeper *keeper)
{
    keeper->in_round = FALSE;
    keeper->manifest->disk_full |= keeper->seen.disk_full;
    keeper->manifest->has_verdicts |= keeper->seen.has_verdicts;
}

void tc_keeper_start_round(TcKeeper *keeper)
{
    if (!tc_keeper_wait(keeper, 0))
        return;
    keeper->seen = *keeper->manifest;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, ROUND_STACK_BYTES);
    keeper->in_round = pthread_create(&keeper->round, &attributes, run_round, keeper) == 0;
    pthread_attr_destroy(&attributes);
}

gboolean tc_keeper_wait(TcKeeper *keeper, double seconds)
{
    gint64 until = g_get_real_time() + (gint64)(seconds * G_USEC_PER_SEC);
    struct timespec deadline = {until / G_USEC_PER_SEC, until % G_USEC_PER_SEC * 1000};
    if (keeper->in_round && pthread_timedjoin_np(keeper->round, NULL, &deadline) == 0)
        end_round(keeper);
    return !keeper->in_round;
}

/* A process in another PID namespace looks dead, so even the finished traces are copied again. */
void tc_keeper_secure_traces(TcKeeper *keeper)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&keeper->copying);
    g_autoptr(GPtrArray) traces = tc_trace_files(keeper->traces);
    gboolean copied = keeper->secured = TRUE;
    for (guint i = 0; i < traces->len; i++)
        copied &= copy(keeper, traces->pdata[i]);
    if (copied)
        keeper->manifest->traces = traces->len;
    else
        keeper->manifest->spool = g_strdup(keeper->traces);
    g_unlink(keeper->reserve);
}

void tc_keeper_finish(TcKeeper *keeper)
{
    if (keeper->in_round)
        pthread_join(keeper->round, NULL);
    end_round(keeper);
    keeper->seen = *keeper->manifest;
    g_autoptr(GPtrArray) traces =
        tc_trace_files(keeper->manifest->spool ? keeper->traces : keeper->result);
    analyse(keeper, traces);
    end_round(keeper);
}

void tc_keeper_note_process(TcKeeper *keeper, GPid process)
{
    if (keeper->executed->len >= MOST_EXECUTED)
        return;
    g_autofree char *link = g_strdup_printf("/proc/%d/exe", process);
    g_autofree char *path = g_file_read_link(link, NULL);
    if (path && !g_ptr_array_find_with_equal_func(keeper->executed, path, g_str_equal, NULL))
        g_ptr_array_add(keeper->executed, g_steal_pointer(&path));
}

void tc_keeper_examine_command(TcKeeper *keeper, char **arguments)
{
    if (tc_keeper_saw_annotations(keeper))
        return;
    g_autoptr(GPtrArray) executables = tc_launch_executables(arguments);
    for (guint i = 0; i < executables->len; i++)
        tc_names_set_role(keeper->names, executables->pdata[i], TC_ROLE_MENTIONED);
    for (guint i = 0; i < keeper->executed->len; i++)
        tc_names_set_role(keeper->names, keeper->executed->pdata[i], TC_ROLE_EXECUTED);
    for (guint i = g_strv_length(arguments); i-- > 0;) {
        g_autofree char *path = tc_launch_resolve(arguments[i]);
        if (path)
            tc_names_set_role(keeper->names, path, i ? TC_ROLE_EXECUTED : TC_ROLE_LAUNCHED);
    }
    save_names(keeper);
    end_round(keeper);
}

gboolean tc_keeper_saw_annotations(const TcKeeper *keeper)
{
    return g_atomic_int_get(&keeper->saw_annotations);
}
