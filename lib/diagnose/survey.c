#include "lib/diagnose/checks.h"

#include "lib/base/error.h"
#include "lib/base/words.h"
#include "lib/survey/totals.h"

/* With 100 samples a share is good to five points. With under 20 it says nothing. */
enum { ENOUGH_SAMPLES = 100, FEWEST_SAMPLES = 20 };

static const double notable_share = 0.01;

/* Starting and ending, which are not sampled, take less than this. */
static const double notable_missed_share = 0.2, notable_missed_seconds = 0.2;

gboolean tc_survey_has_data(const TcResult *result)
{
    return result->samples->count >= FEWEST_SAMPLES;
}

static void check_code(GPtrArray *diagnoses, const TcSamples *samples)
{
    g_autoptr(GArray) times = tc_totals_by_code(samples);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < times->len &&
                      g_array_index(times, TcCodeTime, i).total >= notable_share * samples->seconds;
         i++) {
        const TcCodeModule *module = g_array_index(times, TcCodeTime, i).code->module;
        if (tc_code_module_is_system(module) || (module->has_debug_info && !module->debug_fault) ||
            !g_hash_table_add(seen, (gpointer)module))
            continue;
        g_autofree char *name = g_path_get_basename(module->path);
        if (!module->examined)
            tc_diagnose(diagnoses, "binary-changed", NULL,
                        "%s is no longer the build that ran, so its time is not divided up",
                        module->path);
        else if (module->debug_fault)
            tc_check_debug_fault(diagnoses, module->path, module->debug_fault);
        else if (module->has_symbols)
            tc_diagnose(diagnoses, "no-debug-info", NULL,
                        "%s has no debug information, so its loops have no lines and inlined "
                        "functions no names",
                        name);
        else
            tc_diagnose(diagnoses, "binary-stripped", NULL,
                        "%s is stripped, so its time is given by address range", name);
    }
}

/* The kernel's own count of CPU time shows what the samples missed. */
static gboolean check_coverage(GPtrArray *diagnoses, const TcResult *result)
{
    double used = 1e-6 * (double)result->manifest->cpu_microseconds,
           missed = used - result->samples->seconds;
    if (result->paused_seconds > 0 || result->manifest->commands->len ||
        missed < MAX(notable_missed_share * used, notable_missed_seconds))
        return FALSE;
    g_autofree char *all = tc_words_seconds(used);
    tc_diagnose(diagnoses, "time-not-sampled", NULL,
                "%.0f%% of the program's %s of CPU time was not sampled, and is in no share",
                100 * missed / used, all);
    return TRUE;
}

static void check_count(GPtrArray *diagnoses, const TcResult *result)
{
    const TcManifest *manifest = result->manifest;
    guint64 count = result->samples->count;
    if (manifest->refusal) {
        tc_diagnose(diagnoses, "sampling-not-permitted", NULL, "%s could not be sampled: %s",
                    tc_survey_has_data(result) ? "part of the program" : "the program",
                    manifest->refusal)
            ->help = g_strdup(manifest->refusal_remedy);
        return;
    }
    if (result->recording->loss.totals_lost || manifest->lost_samples ||
        check_coverage(diagnoses, result) || count >= ENOUGH_SAMPLES)
        return;
    double needed = (double)ENOUGH_SAMPLES / MAX(manifest->sample_rate, 1);
    if (!tc_survey_has_data(result) && result->paused_seconds > result->seconds &&
        result->seconds < needed) {
        tc_diagnose(diagnoses, "collection-paused", NULL,
                    "collection was paused for nearly all of the run")
            ->help = g_strdup("resume collection while the program is at work");
        return;
    }
    g_autofree char *samples = tc_words_count(count, "sample"), *length = tc_words_seconds(needed);
    TcDiagnosis *diagnosis = tc_diagnose(
        diagnoses, "run-too-short", NULL,
        "the run gave only %s; a survey needs at least %s of CPU time", samples, length);
    if (result->seconds > 2 * needed)
        diagnosis->note = g_strdup("the program ran for longer than that, but mostly waited");
}

GPtrArray *tc_check_survey(const TcResult *result)
{
    GPtrArray *diagnoses = tc_diagnoses_new();
    tc_check_run(diagnoses, result);
    if (!tc_result_problem(result, TC_ERROR_TOO_NEW) &&
        result->manifest->ending != TC_ENDING_NOT_STARTED) {
        if (result->manifest->lost_samples)
            tc_diagnose(diagnoses, "disk-full", NULL,
                        "there was no room for the stacks of %u samples",
                        result->manifest->lost_samples);
        check_count(diagnoses, result);
        if (tc_survey_has_data(result))
            check_code(diagnoses, result->samples);
    }
    tc_diagnoses_rank(diagnoses, tc_survey_has_data(result));
    return diagnoses;
}
