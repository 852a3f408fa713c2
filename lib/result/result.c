#include "lib/result/result.h"

#include "lib/base/error.h"
#include "lib/result/combine.h"
#include "lib/result/mpi_time.h"
#include "lib/result/parts.h"
#include "lib/result/spool.h"

#include <glib/gstdio.h>
#include <math.h>
#include <string.h>

static void note_problem(TcResult *result, GError **error, gboolean optional)
{
    if (*error && !(optional && g_error_matches(*error, G_FILE_ERROR, G_FILE_ERROR_NOENT))) {
        if ((*error)->domain != TC_ERROR) {
            (*error)->domain = TC_ERROR;
            (*error)->code = TC_ERROR_DAMAGED;
        }
        g_ptr_array_add(result->problems, g_steal_pointer(error));
    }
    g_clear_error(error);
}

/* Once the spool is gone, anybody may make a directory of its name. */
static gboolean has_abandoned_spool(const TcResult *result)
{
    const TcManifest *manifest = result->manifest;
    GStatBuf spool, own;
    return manifest->live_spool && !result->running &&
           g_strcmp0(manifest->host, g_get_host_name()) == 0 &&
           g_lstat(manifest->live_spool, &spool) == 0 && g_stat(result->path, &own) == 0 &&
           spool.st_uid == own.st_uid;
}

/* A spool that could not be recovered has what its collector had not yet copied. Gives the images
 * by the paths that their copies have, or would have. */
static GHashTable *spooled_images(const TcResult *result)
{
    GHashTable *images =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)tc_trace_image_free);
    g_autoptr(GPtrArray) spooled =
        has_abandoned_spool(result) ? tc_trace_files(result->manifest->live_spool) : NULL;
    for (guint i = 0; spooled && i < spooled->len; i++) {
        TcTraceImage *image = tc_spool_load_intact(spooled->pdata[i]);
        if (image)
            g_hash_table_insert(
                images, g_build_filename(result->path, strrchr(spooled->pdata[i], '/'), NULL),
                image);
    }
    return images;
}

static void add_image(TcResult *result, const TcTraceImage *image, const char *path)
{
    if (!tc_trace_holds_samples(path)) {
        tc_recording_add(result->recording, image, result->names);
        return;
    }
    TcLoss loss = image->loss;
    loss.totals_lost &=
        result->manifest->sample_rate > 0; /* a site's totals are not in this file */
    tc_loss_add(&result->recording->loss, &loss);
    tc_code_index_resolve(result->code, image, result->samples);
}

static void read_traces(TcResult *result)
{
    /* The spool comes first, since another report may be moving it into the result. */
    g_autoptr(GHashTable) spooled = spooled_images(result);
    g_autoptr(GPtrArray) paths = tc_trace_files(result->path);
    GHashTableIter each;
    g_hash_table_iter_init(&each, spooled);
    for (gpointer path, image; g_hash_table_iter_next(&each, &path, &image);)
        add_image(result, image, path);
    for (guint i = 0; i < paths->len; i++) {
        if (g_hash_table_contains(spooled, paths->pdata[i]))
            continue;
        g_autoptr(GError) error = NULL;
        g_autoptr(TcTraceImage) image =
            tc_trace_image_load(paths->pdata[i], TC_TRACE_WHOLE, &error);
        if (image && image->version > TRACE_VERSION)
            g_set_error(&error, TC_ERROR, TC_ERROR_TOO_NEW, "%s has format version %u",
                        (char *)paths->pdata[i], image->version);
        else if (image)
            add_image(result, image, paths->pdata[i]);
        note_problem(result, &error, FALSE);
    }
    guint expected = result->manifest->traces;
    if (paths->len < expected) {
        g_ptr_array_add(result->problems,
                        g_error_new(TC_ERROR, TC_ERROR_TRUNCATED,
                                    "%u of its %u trace files %s missing", expected - paths->len,
                                    expected, expected - paths->len == 1 ? "is" : "are"));
        result->recording->loss.totals_lost = TRUE;
    }
}

/* Times add up across threads and processes, so the run is as long as it would be in one. */
static void settle_time(TcResult *result)
{
    TcRecording *recording = result->recording;
    TcManifest *manifest = result->manifest;
    for (guint i = 0; manifest->ending == TC_ENDING_UNKNOWN && i < recording->spans->len; i++)
        manifest->end = MAX(manifest->end, ((const guint64 *)recording->spans->data)[2 * i + 1]);
    double wall = result->has_manifest && manifest->end > manifest->start
                      ? 1e-9 * (double)(manifest->end - manifest->start)
                      : recording->longest_lifetime;

    result->paused_seconds =
        recording->pauses->len ? 0 : tc_manifest_paused_seconds(manifest, CONTROL_PAUSE_INIT);
    for (guint i = 0; i < recording->pauses->len; i++)
        result->paused_seconds =
            fmax(result->paused_seconds,
                 tc_manifest_paused_seconds(
                     manifest, g_array_index(recording->pauses, struct control_pause, i)));
    double in_sites = tc_recording_seconds(recording);
    /* Ranks also run side by side before their first site and after their last. */
    double added_up = tc_result_holds_launcher(result)
                          ? (wall - result->paused_seconds) * tc_recording_concurrency(recording)
                          : wall + tc_recording_overlap(recording) - result->paused_seconds;
    result->seconds = fmax(in_sites, added_up - recording->own_seconds);
}

static TcResult *new_result(const char *path)
{
    TcResult *result = g_new0(TcResult, 1);
    result->path = g_strdup(path);
    result->problems = g_ptr_array_new_with_free_func((GDestroyNotify)g_error_free);
    result->recording = tc_recording_new();
    result->samples = tc_samples_new();
    return result;
}

/* Takes `given`, which may be NULL. */
static void read_manifest(TcResult *result, TcManifest *given)
{
    g_autoptr(GError) problem = NULL;
    result->manifest = given ? given : tc_manifest_load(result->path, &problem);
    note_problem(result, &problem, FALSE);
    result->has_manifest = result->manifest != NULL;
    if (result->manifest && !given)
        tc_spool_recover(result->path, result->manifest);
    if (!result->manifest)
        result->manifest = tc_manifest_new();
    result->running = tc_manifest_is_running(result->manifest);
}

static void start_names(TcResult *result, const TcManifest *manifest, GStrv search_dirs)
{
    result->names =
        tc_names_new(&(TcSearch){manifest->directory, search_dirs, (gint64)manifest->updated});
    tc_names_withhold_source(result->names, manifest->no_source);
    result->code = tc_code_index_new(tc_names_search(result->names));
    tc_code_index_defer_sources(result->code,
                                !manifest->sample_rate); /* only a survey shows loops */
}

static void read_contents(TcResult *result)
{
    g_autoptr(GError) problem = NULL;
    if (tc_result_problem(result, TC_ERROR_TOO_NEW))
        return;
    tc_code_index_load(result->code, result->path, &problem);
    note_problem(result, &problem, TRUE);
    tc_names_load(result->names, result->path, &problem);
    note_problem(result, &problem, TRUE);
    g_autofree char *machine = g_build_filename(result->path, TC_RESULT_MACHINE_FILE, NULL);
    result->machine = tc_machine_load(machine, TRUE, &problem);
    note_problem(result, &problem, !result->manifest->has_machine);
    read_traces(result);
    settle_time(result);
    tc_itt_close_tasks(result->recording->itt, result->manifest);
}

TcResult *tc_result_open_part(const TcResult *launch, guint rank)
{
    g_autofree char *path = tc_part_path(launch->path, rank);
    TcResult *part = new_result(path);
    part->names = launch->names;
    part->code = launch->code;
    part->borrows_names = TRUE;
    read_manifest(part, NULL);
    read_contents(part);
    return part;
}

static void read_launch(TcResult *launch, const GArray *ranks, GStrv search_dirs)
{
    launch->manifest = tc_manifest_new();
    launch->manifest->ranks = g_array_index(ranks, guint, ranks->len - 1) + 1;
    launch->parts = g_array_new(FALSE, FALSE, sizeof(TcPart));
    g_autoptr(TcManifest) first = NULL;
    for (guint i = 0; !first && i < ranks->len; i++) {
        g_autofree char *path = tc_part_path(launch->path, g_array_index(ranks, guint, i));
        first = tc_manifest_load(path, NULL);
    }
    start_names(launch, first ? first : launch->manifest, search_dirs);
    for (guint i = 0; i < ranks->len; i++) {
        g_autoptr(TcResult) part = tc_result_open_part(launch, g_array_index(ranks, guint, i));
        tc_combine(launch, part, g_array_index(ranks, guint, i));
    }
}

TcResult *tc_result_open(const char *path, GStrv search_dirs, TcManifest *manifest, GError **error)
{
    g_autoptr(TcManifest) given = manifest;
    g_autoptr(GDir) listing = g_dir_open(path, 0, error);
    if (!listing)
        return NULL;
    TcResult *result = new_result(path);
    g_autoptr(GArray) ranks = tc_parts_list(path);
    if (ranks->len) {
        read_launch(result, ranks, search_dirs);
        return result;
    }
    read_manifest(result, g_steal_pointer(&given));
    start_names(result, result->manifest, search_dirs);
    read_contents(result);
    return result;
}

GArray *tc_result_missing_ranks(const TcResult *result)
{
    GArray *missing = g_array_new(FALSE, FALSE, sizeof(TcRankRange));
    for (guint i = 0, next = 0; result->parts && i <= result->parts->len; i++) {
        guint present = i < result->parts->len ? g_array_index(result->parts, TcPart, i).rank
                                               : result->manifest->ranks;
        if (present > next)
            g_array_append_vals(missing, &(TcRankRange){next, present - 1}, 1);
        next = present + 1;
    }
    return missing;
}

void tc_result_free(TcResult *result)
{
    g_clear_pointer(&result->machine, tc_machine_free);
    g_clear_pointer(&result->samples, tc_samples_free);
    g_clear_pointer(&result->parts, g_array_unref);
    tc_recording_free(result->recording);
    if (!result->borrows_names) {
        tc_code_index_free(result->code);
        tc_names_free(result->names);
    }
    tc_manifest_free(result->manifest);
    g_ptr_array_unref(result->problems);
    g_free(result->path);
    g_free(result);
}

const GError *tc_result_problem(const TcResult *result, int code)
{
    for (guint i = 0; i < result->problems->len; i++)
        if (g_error_matches(result->problems->pdata[i], TC_ERROR, code))
            return result->problems->pdata[i];
    return NULL;
}
