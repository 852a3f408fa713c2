#include "lib/result/true_time.h"

#include "lib/base/each.h"
#include "lib/source/loop_advice.h"
#include "lib/store/project.h"
#include "lib/survey/totals.h"

/* These give its time to about a sixth. */
enum { FEWEST_SAMPLES = 36 };

/* A task that is only counted takes a sixteenth of the instructions of one that is timed, or in
 * Fortran an eighth. */
enum { COUNTED_PER_TIMED = 8 };

gboolean tc_runs_had_same_input(const TcManifest *first, const TcManifest *second)
{
    if (first->arguments->len != second->arguments->len || first->ranks != second->ranks ||
        first->commands->len || second->commands->len || first->ending != TC_ENDING_EXITED ||
        second->ending != TC_ENDING_EXITED)
        return FALSE;
    for (guint i = 1; i < first->arguments->len; i++)
        if (!g_str_equal(first->arguments->pdata[i], second->arguments->pdata[i]))
            return FALSE;
    return TRUE;
}

/* The braces that a patch of annotations adds move the lines, but its names have the old ones. */
static gboolean is_loop_of(const TcPlace *site, const TcSampledCode *loop)
{
    g_autofree char *name = tc_site_name(loop->id.routine, loop->line);
    return g_strcmp0(name, site->name) == 0 ||
           loop->line == (loop->module->is_compiled_out ? site->loop_line : site->plain_loop_line);
}

/* 0 unless the survey has the loop, built without annotations. */
static double surveyed_seconds(const TcResult *survey, const GArray *times, const TcPlace *site)
{
    for (guint i = 0; i < times->len; i++) {
        const TcCodeTime *time = &g_array_index(times, TcCodeTime, i);
        const TcSampledCode *loop = time->code;
        if (loop->is_loop && loop->file && loop->module->is_unannotated &&
            g_strcmp0(loop->function, site->function) == 0 && is_loop_of(site, loop))
            return time->total * survey->manifest->sample_rate >= FEWEST_SAMPLES ? time->total : 0;
    }
    return 0;
}

static void take_survey(const TcResult *timed, const char *project, TcTrueTime *all)
{
    g_autofree char *path = tc_project_find_result(project, "survey", NULL);
    g_autoptr(TcManifest) manifest = path ? tc_manifest_load(path, NULL) : NULL;
    g_autoptr(TcResult) survey = manifest && tc_runs_had_same_input(manifest, timed->manifest)
                                     ? tc_result_open(path, NULL, NULL, NULL)
                                     : NULL;
    if (!survey)
        return;
    g_autoptr(TcSamples) merged = tc_samples_merged(survey->samples, NULL, NULL);
    g_autoptr(GArray) times = tc_totals_by_code(merged);
    TC_EACH (const TcSite, site, timed->recording->sites) {
        double seconds =
            all[site->index].least > 0 ? surveyed_seconds(survey, times, site->place) : 0;
        if (seconds > 0)
            all[site->index] = (TcTrueTime){.least = MIN(seconds / site->seconds, 1),
                                            .is_known = TRUE,
                                            .scalar = all[site->index].scalar};
    }
}

static double least_share(const TcSite *site, const TcRecording *recording)
{
    if (!site->place->lanes || site->seconds <= 0)
        return 0;
    double ours = (double)site->tasks * recording->event_seconds / COUNTED_PER_TIMED;
    return MAX(site->place->own_share, 1 - ours / site->seconds) / site->place->lanes;
}

TcTrueTime *tc_true_times(const TcResult *timed, const char *project)
{
    TcTrueTime *all = g_new0(TcTrueTime, timed->recording->sites->len + 1);
    gboolean any = FALSE;
    TC_EACH (const TcSite, site, timed->recording->sites) {
        double least = least_share(site, timed->recording);
        if (least > 0 && least < 1) {
            all[site->index] = (TcTrueTime){.least = least, .scalar = least * site->place->lanes};
            any = TRUE;
        }
    }
    if (any)
        take_survey(timed, project, all);
    return all;
}
