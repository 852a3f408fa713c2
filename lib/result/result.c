#include "lib/result/result.h"

#include "lib/error.h"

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

/* A collector that was killed left its spool behind, with what it had not yet copied. */
static void prefer_spooled(const TcResult *result, GPtrArray *paths)
{
    g_autoptr(GPtrArray) spooled = tc_trace_files(result->manifest->live_spool);
    for (guint i = 0; i < spooled->len; i++) {
        g_autoptr(TcTraceImage) image =
            tc_trace_image_load(spooled->pdata[i], TC_TRACE_WHOLE, NULL);
        if (!image || image->loss.cut_files || image->loss.damaged_files)
            continue;
        g_autofree char *copy =
            g_build_filename(result->path, strrchr(spooled->pdata[i], '/'), NULL);
        guint index;
        if (g_ptr_array_find_with_equal_func(paths, copy, g_str_equal, &index))
            g_ptr_array_remove_index(paths, index);
        g_ptr_array_add(paths, g_strdup(spooled->pdata[i]));
    }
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
    tc_samples_add(result->samples, image, result->code);
}

static void read_traces(TcResult *result)
{
    g_autoptr(GPtrArray) paths = tc_trace_files(result->path);
    if (has_abandoned_spool(result))
        prefer_spooled(result, paths);
    for (guint i = 0; i < paths->len; i++) {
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
    double in_sites = 0;
    for (guint i = 0; i < recording->contexts->len; i++) {
        const TcContext *context = recording->contexts->pdata[i];
        in_sites += context->parent || context->parent_unknown ? 0 : context->seconds;
    }
    result->seconds = fmax(in_sites, wall + tc_recording_overlap(recording) -
                                         result->paused_seconds - recording->own_seconds);
}

TcResult *tc_result_open(const char *path, GStrv search_dirs, TcManifest *manifest, GError **error)
{
    g_autoptr(TcManifest) given = manifest;
    g_autoptr(GDir) listing = g_dir_open(path, 0, error);
    if (!listing)
        return NULL;
    TcResult *result = g_new0(TcResult, 1);
    result->path = g_strdup(path);
    result->problems = g_ptr_array_new_with_free_func((GDestroyNotify)g_error_free);
    result->recording = tc_recording_new();

    g_autoptr(GError) problem = NULL;
    result->manifest = given ? g_steal_pointer(&given) : tc_manifest_load(path, &problem);
    note_problem(result, &problem, FALSE);
    result->has_manifest = result->manifest != NULL;
    if (!result->manifest)
        result->manifest = tc_manifest_new();
    result->running = tc_manifest_is_running(result->manifest);
    result->names = tc_names_new(
        &(TcSearch){result->manifest->directory, search_dirs, (gint64)result->manifest->updated});
    tc_names_withhold_source(result->names, result->manifest->no_source);
    result->code = tc_codebook_new(tc_names_search(result->names));
    result->samples = tc_samples_new();
    if (tc_result_problem(result, TC_ERROR_TOO_NEW))
        return result;

    tc_codebook_load(result->code, path, &problem);
    note_problem(result, &problem, TRUE);

    tc_names_load(result->names, path, &problem);
    note_problem(result, &problem, TRUE);
    g_autofree char *machine = g_build_filename(path, TC_RESULT_MACHINE_FILE, NULL);
    result->machine = tc_machine_load(machine, TRUE, &problem);
    note_problem(result, &problem, !result->manifest->has_machine);
    read_traces(result);
    settle_time(result);
    tc_itt_close_tasks(result->recording->itt, result->manifest);
    return result;
}

void tc_result_free(TcResult *result)
{
    g_clear_pointer(&result->machine, tc_machine_free);
    g_clear_pointer(&result->samples, tc_samples_free);
    g_clear_pointer(&result->code, tc_codebook_free);
    tc_recording_free(result->recording);
    tc_names_free(result->names);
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
