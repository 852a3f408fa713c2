#include "lib/report/verify.h"

#include "lib/base/each.h"
#include "lib/base/words.h"
#include "lib/diagnose/checks.h"
#include "lib/diagnose/verify.h"
#include "lib/report/counterparts.h"
#include "lib/result/true_time.h"
#include "lib/store/project.h"

#include <math.h>
#include <string.h>

GPtrArray *tc_verify_runs(const char *path, GStrv search_dirs, GError **error)
{
    g_autoptr(GPtrArray) paths = tc_project_results(path, TC_VERIFY_RUN);
    g_autoptr(GPtrArray) runs = g_ptr_array_new_with_free_func((GDestroyNotify)tc_result_free);
    for (guint i = paths->len; i-- > 0;) {
        TcResult *run = tc_result_open(paths->pdata[i], search_dirs, NULL, error);
        if (!run)
            return NULL;
        g_ptr_array_add(runs, run);
    }
    return g_steal_pointer(&runs);
}

static gboolean is_whole(const TcResult *run)
{
    return run->manifest->ending == TC_ENDING_EXITED && !run->manifest->status &&
           !run->recording->loss.totals_lost;
}

static gboolean is_same_site(const TcPlace *first, const TcPlace *second)
{
    return g_strcmp0(first->name, second->name) == 0 && g_strcmp0(first->file, second->file) == 0 &&
           first->line == second->line && (first->file || first->address == second->address);
}

/* The quickest of the whole runs on this many threads, since whatever else runs only adds time.
 * Inside threaded code only one thread's instances are timed, so the time is scaled to as many as
 * `first` has. */
static double least_seconds(const GPtrArray *runs, const TcSite *first, guint threads)
{
    double least = INFINITY;
    for (guint i = 0; i < runs->len; i++) {
        const TcResult *run = runs->pdata[i];
        for (guint k = 0;
             is_whole(run) && run->manifest->threads == threads && k < run->recording->sites->len;
             k++) {
            const TcSite *site = run->recording->sites->pdata[k];
            if (site->outermost && is_same_site(site->place, first->place))
                least =
                    fmin(least, site->seconds * (double)first->outermost / (double)site->outermost);
        }
    }
    return least;
}

static const json_t *find_predicted(const json_t *predicted, const TcPlace *place)
{
    const json_t *sites = json_object_get(predicted, "sites");
    g_autofree char *label = tc_place_label(place);
    g_autoptr(json_t) site = json_pack("{so}", "name", tc_json_text(label));
    tc_json_set_location(site, place->file, place->line);
    return json_array_get(sites, (gsize)tc_nearest_site(sites, site));
}

static const json_t *prediction_for(const json_t *site, guint threads)
{
    const json_t *prediction;
    gsize i;
    json_array_foreach (json_object_get(site, "predictions"), i, prediction)
        if (tc_json_count(prediction, "threads") == threads)
            return prediction;
    return NULL;
}

/* Both sides are relative to the threaded program on one thread. */
static json_t *compare(const GPtrArray *runs, const TcSite *site, const json_t *predicted,
                       guint threads)
{
    double seconds = least_seconds(runs, site, threads),
           measured = least_seconds(runs, site, 1) / seconds;
    json_t *row = json_pack("{si so so}", "threads", (int)threads, "seconds",
                            tc_json_number(seconds), "measured", tc_json_number(measured));
    const json_t *prediction = prediction_for(predicted, threads);
    double on_one = tc_json_real(prediction_for(predicted, 1), "speedup");
    if (!prediction || on_one <= 0)
        return row;
    const char *const names[][2] = {{"predicted", "speedup"}, {"low", "low"}, {"high", "high"}};
    for (gsize i = 0; i < G_N_ELEMENTS(names); i++)
        json_object_set_new(
            row, names[i][0],
            tc_json_number(threads == 1 ? 1 : tc_json_real(prediction, names[i][1]) / on_one));
    json_object_set(row, "schedule", json_object_get(prediction, "schedule"));
    json_object_set_new(row, "error",
                        tc_json_number(tc_json_real(row, "predicted") / measured - 1));
    return row;
}

typedef struct {
    const GPtrArray *runs;
    GArray *counts; /* of threads, rising */
    TcPredictor *predict;
    gpointer data;
    json_t *predictions;          /* by schedule */
    gboolean has_serial_baseline; /* with the same input, and no other load since */
    GPtrArray *diagnoses;         /* of single sites */
} Comparing;

static GArray *thread_counts(const GPtrArray *runs)
{
    GArray *counts = g_array_new(FALSE, FALSE, sizeof(guint));
    guint last = 0;
    TC_EACH (const TcResult, run, runs) {
        if (run->manifest->threads > last && run->manifest->threads <= TC_MAX_THREADS) {
            last = run->manifest->threads;
            g_array_append_val(counts, last);
        }
    }
    return counts;
}

static const json_t *predicted_under(const Comparing *comparing, const char *schedule)
{
    const char *key = schedule ? schedule : "";
    if (!json_object_get(comparing->predictions, key) && comparing->counts->len) {
        json_t *report = comparing->predict(comparing->counts, schedule, comparing->data);
        json_object_set_new_nocheck(comparing->predictions, key, report ? report : json_null());
    }
    return json_object_get(comparing->predictions, key);
}

/* Timings scatter by about this much from one run to another. */
static const double clear_loss = 1.1;

static void check_against_serial(const Comparing *comparing, const TcSite *site,
                                 const json_t *predicted)
{
    double serial = tc_json_real(predicted, "serial_seconds"), best = INFINITY;
    const json_t *unannotated = json_object_get(predicted, "unannotated");
    if (json_is_true(json_object_get(unannotated, "measured")))
        serial *= tc_json_real(unannotated, "share");
    for (guint i = 0; i < comparing->counts->len; i++)
        if (g_array_index(comparing->counts, guint, i) > 1)
            best = fmin(best, least_seconds(comparing->runs, site,
                                            g_array_index(comparing->counts, guint, i)));
    if (!comparing->has_serial_baseline || serial <= 0 || !isfinite(best) ||
        best < serial * clear_loss)
        return;
    g_autofree char *label = tc_place_label(site->place), *now = tc_words_seconds(best),
                    *before = tc_words_seconds(serial);
    tc_diagnose(comparing->diagnoses, "slower-than-serial", site->place,
                "site '%s' takes at best %s with threads, and took %s without", label, now, before);
}

static json_t *describe_site(const Comparing *comparing, const TcSite *site,
                             const TcSiteThreading *threading)
{
    g_autofree char *label = tc_place_label(site->place);
    gboolean is_threaded = !threading || !threading->is_serial;
    const json_t *predicted =
        is_threaded
            ? find_predicted(predicted_under(comparing, threading ? threading->schedule : NULL),
                             site->place)
            : NULL;
    check_against_serial(comparing, site, predicted);
    json_t *object = json_pack("{so}", "name", tc_json_text(label)), *rows = json_array();
    tc_json_set_location(object, site->place->file, site->place->line);
    for (guint i = 0; i < comparing->counts->len; i++) {
        guint threads = g_array_index(comparing->counts, guint, i);
        if (isfinite(least_seconds(comparing->runs, site, threads)))
            json_array_append_new(rows, compare(comparing->runs, site, predicted, threads));
    }
    json_object_update_new(object,
                           json_pack("{sb so}", "threaded", is_threaded, "measurements", rows));
    return object;
}

static gboolean lacks_prediction(const Comparing *comparing)
{
    const char *schedule;
    const json_t *report;
    json_object_foreach (comparing->predictions, schedule, report)
        if (!json_array_size(json_object_get(report, "sites")))
            return TRUE;
    return FALSE;
}

TcReport *tc_verify_report(const GPtrArray *runs, const TcThreading *threading,
                           const TcResult *serial, TcPredictor *predict, gpointer data)
{
    g_autoptr(GArray) counts = thread_counts(runs);
    g_autoptr(json_t) predictions = json_object();
    g_autoptr(GPtrArray) of_sites = tc_diagnoses_new();
    const TcResult *first = runs->len ? runs->pdata[0] : NULL;
    const Comparing comparing = {runs,
                                 counts,
                                 predict,
                                 data,
                                 predictions,
                                 first && serial && !(threading && threading->was_busy) &&
                                     tc_runs_had_same_input(first->manifest, serial->manifest),
                                 of_sites};
    gboolean has_data = first && is_whole(first) && tc_recording_has_data(first->recording);
    json_t *sites = json_array();
    for (guint i = 0; has_data && i < first->recording->sites->len; i++) {
        const TcSite *site = first->recording->sites->pdata[i];
        if (site->instances)
            json_array_append_new(
                sites, describe_site(&comparing, site, tc_threading_of(threading, site->place)));
    }

    g_autoptr(GPtrArray) diagnoses = tc_diagnoses_new();
    for (guint i = 0; i < runs->len && !diagnoses->len; i++)
        tc_check_run(diagnoses, runs->pdata[i]);
    if (has_data) {
        tc_check_threading(diagnoses, first, threading);
        tc_check_mismatches(diagnoses, first->recording);
        g_ptr_array_extend_and_steal(diagnoses, g_steal_pointer(&of_sites));
    }
    if (first && !has_data && !diagnoses->len)
        tc_check_absences(diagnoses, first);
    if (!first || lacks_prediction(&comparing))
        tc_diagnose(diagnoses, "not-collected", NULL,
                    first ? "the project has no prediction to set these measurements beside"
                          : "this result holds no run");
    tc_diagnoses_rank(diagnoses, has_data);

    json_t *report = tc_report_new("verify", diagnoses);
    json_object_set_new(report, "runs", json_integer(runs->len));
    json_object_set_new(report, "sites", sites);
    return report;
}
