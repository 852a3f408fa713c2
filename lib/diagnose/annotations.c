#include "lib/diagnose/checks.h"

#include "lib/base/words.h"

#include <string.h>

/* Below this an annotation's own effect on the code, and the cost of dealing a task, are as large
 * as the task: about what a vectorised loop does in a hundred iterations. */
static const double smallest_sound_task = 100e-9;

static void say_unmatched(GPtrArray *diagnoses, const TcFault *fault, const char *times)
{
    const char *kind = fault->place->kind;
    const char *what = strcmp(kind, "site_end") == 0   ? "a site end was reached with no site open"
                       : strcmp(kind, "task_end") == 0 ? "a task end was reached with no task open"
                                                       : "a lock was released that was not held";
    tc_diagnose(diagnoses, "unmatched-end", fault->place, "%s, %s", what, times)->note =
        g_strdup("it was ignored");
}

static void say_not_ended(GPtrArray *diagnoses, const TcRecording *recording, const TcFault *fault,
                          const char *label)
{
    guint64 left = tc_recording_faults(recording, fault->place, TRACE_SITE_NOT_ENDED);
    guint64 at_exit = tc_recording_faults(recording, fault->place, TRACE_SITE_OPEN_AT_EXIT);
    if (left && fault->fault == TRACE_SITE_OPEN_AT_EXIT)
        return;
    g_autofree char *times = tc_words_times(left + at_exit);
    TcDiagnosis *diagnosis = tc_diagnose(
        diagnoses, "site-not-ended", fault->place, "site '%s' was %s, %s", label,
        left ? "left without reaching its end" : "still open when its thread or the program exited",
        times);
    diagnosis->count = left + at_exit;
    diagnosis->note = g_strdup("each such instance is used as far as it got");
}

static void check_fault(GPtrArray *diagnoses, const TcRecording *recording, const TcFault *fault)
{
    const TcPlace *place = fault->place;
    const TcSite *site = g_hash_table_lookup(recording->site_of_place, place);
    g_autofree char *label = tc_place_label(place), *times = tc_words_times(fault->count);
    guint before = diagnoses->len;
    switch (fault->fault) {
    case TRACE_SITE_NOT_ENDED:
    case TRACE_SITE_OPEN_AT_EXIT:
        say_not_ended(diagnoses, recording, fault, label);
        return;
    case TRACE_TASK_NOT_ENDED:
        tc_diagnose(diagnoses, "task-not-ended", place,
                    "task '%s' was left without reaching its end, %s", label, times)
            ->note = g_strdup("it is taken to last until the next task, or the end of its site");
        break;
    case TRACE_TASK_OUTSIDE_SITE:
        if (!tc_diagnoses_have(diagnoses, "already-parallel"))
            tc_diagnose(diagnoses, "task-outside-site", place,
                        "task '%s' began with no site open, %s", label, times);
        break;
    case TRACE_UNMATCHED_END:
        say_unmatched(diagnoses, fault, times);
        break;
    case TRACE_LOCK_NOT_RELEASED:
        tc_diagnose(diagnoses, "lock-not-released", place,
                    "a lock was still held when its task ended, %s", times)
            ->note = g_strdup("it is taken to be released there");
        break;
    case TRACE_RAN_WHILE_PAUSED:
        if (site && !site->instances)
            tc_diagnose(diagnoses, "collection-paused", place,
                        "site '%s' ran %s, but only while collection was paused", label, times);
        break;
    default:
        break;
    }
    if (diagnoses->len > before)
        ((TcDiagnosis *)diagnoses->pdata[before])->count = fault->count;
}

static void check_threads(GPtrArray *diagnoses, const TcRecording *recording)
{
    if (recording->most_annotated_threads < 2 || !recording->sites->len)
        return;
    const TcPlace *place = NULL;
    for (guint i = 0; !place && i < recording->sites->len; i++)
        if (((TcSite *)recording->sites->pdata[i])->several_threads)
            place = ((TcSite *)recording->sites->pdata[i])->place;
    const char *note = "the counts and times of all threads are added up";
    for (guint i = 0; i < recording->faults->len; i++) {
        const TcFault *fault = recording->faults->pdata[i];
        if (fault->fault == TRACE_TASK_OUTSIDE_SITE) {
            place = fault->place;
            note = "the tasks that ran on other threads than their site are left out, so its "
                   "prediction is not to be trusted";
        }
    }
    tc_diagnose(diagnoses, "already-parallel", place,
                "annotations ran on %u threads of one process", recording->most_annotated_threads)
        ->note = g_strdup(note);
}

static void check_limits(GPtrArray *diagnoses, guint32 flags)
{
    if (flags & TRACE_TOO_DEEP)
        tc_diagnose(diagnoses, "limit-exceeded", NULL,
                    "annotations nested too deep: a thread can have 32,768 sites and tasks open, "
                    "and hold 64 locks")
            ->note =
            g_strdup("those beyond are not counted, and their time stays in the task around them");
    if (flags & TRACE_TOO_MANY_SITES)
        tc_diagnose(diagnoses, "limit-exceeded", NULL,
                    "a thread reached more than 4,096 different sites or 16,384 annotations")
            ->note =
            g_strdup("the later ones are not recorded; each different name makes a different site");
    if (flags & TRACE_NAME_CUT)
        tc_diagnose(diagnoses, "limit-exceeded", NULL,
                    "a name is longer than 1,024 bytes, and was cut there")
            ->help = g_strdup("shorten it");
}

static void check_tasks(GPtrArray *diagnoses, const TcRecording *recording,
                        const TcSiteForecast *forecast)
{
    const TcSite *site = forecast->site;
    const TcTaskFacts *facts = &forecast->facts;
    g_autofree char *label = tc_place_label(site->place);
    guint64 excused =
        site->unfinished + tc_recording_faults(recording, site->place, TRACE_CROSSED_PAUSE);
    if (!site->tasks && site->instances > excused &&
        !tc_diagnoses_have(diagnoses, "already-parallel")) {
        g_autofree char *times = tc_words_times(site->instances);
        tc_diagnose(diagnoses, "site-without-tasks", site->place,
                    "site '%s' ran %s, and no task ran in it", label, times);
    } else if (site->tasks && !facts->aggregated && facts->mean < smallest_sound_task &&
               site->instances > site->unfinished) {
        g_autofree char *mean = tc_words_seconds(facts->mean);
        TcDiagnosis *diagnosis =
            tc_diagnose(diagnoses, "tasks-too-small", site->place,
                        "the tasks of site '%s' take only %s each", label, mean);
        if (facts->nested_tasks)
            diagnosis->help = g_strdup(
                "stop annotating below some depth or size, and call the plain serial code there");
        else if (site->place->lanes)
            diagnosis->note =
                g_strdup("at this size the annotation itself slows the loop, so the prediction is "
                         "for the quickest that it could be without");
    }
}

static void check_optimization(GPtrArray *diagnoses, const TcRecording *recording)
{
    g_autoptr(GHashTable) reported = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < recording->sites->len; i++) {
        const TcSite *site = recording->sites->pdata[i];
        if (!site->instances || !site->place->unoptimized ||
            !g_hash_table_add(reported, (gpointer)site->place->module))
            continue;
        g_autofree char *label = tc_place_label(site->place);
        tc_diagnose(diagnoses, "unoptimized-build", site->place,
                    "site '%s' was built without optimisation", label)
            ->note = g_strdup("its tasks are several times longer than in an optimised build, "
                              "which hides overhead and memory limits");
    }
}

void tc_check_mismatches(GPtrArray *diagnoses, const TcRecording *recording)
{
    for (guint i = 0; i < recording->faults->len; i++)
        check_fault(diagnoses, recording, recording->faults->pdata[i]);
}

void tc_check_annotations(GPtrArray *diagnoses, const TcResult *result, const TcForecast *forecast)
{
    const TcRecording *recording = result->recording;
    check_threads(diagnoses, recording);
    tc_check_launcher(diagnoses, result);
    check_optimization(diagnoses, recording);
    check_limits(diagnoses, recording->flags);
    tc_check_mismatches(diagnoses, recording);
    for (guint i = 0; i < forecast->sites->len; i++)
        check_tasks(diagnoses, recording, &g_array_index(forecast->sites, TcSiteForecast, i));
}

void tc_check_pauses(GPtrArray *diagnoses, const TcRecording *recording)
{
    for (guint i = 0; i < recording->faults->len; i++)
        if (((const TcFault *)recording->faults->pdata[i])->fault == TRACE_RAN_WHILE_PAUSED)
            check_fault(diagnoses, recording, recording->faults->pdata[i]);
}
