#include "lib/report/tasks.h"

#include "lib/base/error.h"
#include "lib/base/words.h"
#include "lib/diagnose/checks.h"
#include "lib/report/document.h"
#include "lib/report/ranks.h"
#include "lib/report/run.h"

static void explain_absence(GPtrArray *diagnoses, const TcResult *result)
{
    const TcItt *itt = result->recording->itt;
    const TcManifest *manifest = result->manifest;
    if (itt->tasks->len || itt->frames->len)
        tc_diagnose(diagnoses, "collection-paused", NULL,
                    "ITT tasks or frames ran, but only while collection was paused")
            ->help = g_strdup("resume it with __itt_resume() or 'threadcast control resume'");
    else if (!result->running && manifest->ending != TC_ENDING_NOT_STARTED &&
             !result->recording->loss.totals_lost && !manifest->lost_threads &&
             !tc_result_problem(result, TC_ERROR_TOO_NEW))
        tc_diagnose(diagnoses, "no-itt-tasks", NULL, "%s began no ITT task and completed no frame",
                    manifest->arguments->len ? (char *)manifest->arguments->pdata[0]
                                             : "the program");
}

static void say_dropped(GPtrArray *diagnoses, guint64 dropped)
{
    g_autofree char *calls = tc_words_count(dropped, NULL);
    TcDiagnosis *diagnosis = tc_diagnose(diagnoses, "limit-exceeded", NULL,
                                         "%s of the ITT tasks and frames went unrecorded", calls);
    diagnosis->count = dropped;
    diagnosis->note = g_strdup_printf(
        "a thread can have %d task names, %d tasks open and %d domains with frames, and a process "
        "%d frames and overlapped tasks open",
        ITT_MAX_TASKS, ITT_MAX_DEPTH, ITT_MAX_FRAME_DOMAINS, ITT_MAX_OPEN_FRAMES);
    diagnosis->help = g_strdup("use fewer names, and end each task and frame that begins");
}

static int longest_task_first(gconstpointer first, gconstpointer second)
{
    double a = (*(TcIttTask *const *)first)->seconds, b = (*(TcIttTask *const *)second)->seconds;
    return (a < b) - (a > b);
}

static int by_domain(gconstpointer first, gconstpointer second)
{
    return g_strcmp0((*(TcIttFrames *const *)first)->domain,
                     (*(TcIttFrames *const *)second)->domain);
}

static GPtrArray *sorted(GPtrArray *items, GCompareFunc order)
{
    GPtrArray *copy = g_ptr_array_new();
    g_ptr_array_extend(copy, items, NULL, NULL);
    g_ptr_array_sort(copy, order);
    return copy;
}

static json_t *describe_tasks(const TcItt *itt)
{
    g_autoptr(GPtrArray) tasks = sorted(itt->tasks, longest_task_first);
    json_t *list = json_array();
    for (guint i = 0; i < tasks->len; i++) {
        const TcIttTask *task = tasks->pdata[i];
        if (task->count)
            json_array_append_new(
                list, json_pack("{so so sI sI so so}", "name", tc_json_text(task->name), "domain",
                                tc_json_text(task->domain), "count", (json_int_t)task->count,
                                "unfinished", (json_int_t)task->unfinished, "seconds",
                                tc_json_number(task->seconds), "cpu_seconds",
                                tc_json_number(task->cpu_seconds)));
    }
    return list;
}

static json_t *describe_percentiles(const TcIttFrames *frames)
{
    return json_pack("{so so so so so}", "min", tc_json_number(frames->shortest), "p50",
                     tc_json_number(tc_itt_percentile(frames, 0.5)), "p90",
                     tc_json_number(tc_itt_percentile(frames, 0.9)), "p99",
                     tc_json_number(tc_itt_percentile(frames, 0.99)), "max",
                     tc_json_number(frames->longest));
}

static json_t *describe_frames(const TcItt *itt)
{
    g_autoptr(GPtrArray) domains = sorted(itt->frames, by_domain);
    json_t *list = json_array();
    for (guint i = 0; i < domains->len; i++) {
        const TcIttFrames *frames = domains->pdata[i];
        if (frames->count)
            json_array_append_new(list,
                                  json_pack("{so sI so so}", "domain", tc_json_text(frames->domain),
                                            "count", (json_int_t)frames->count, "seconds",
                                            tc_json_number(frames->seconds), "percentiles",
                                            describe_percentiles(frames)));
    }
    return list;
}

TcReport *tc_tasks_report(const TcResult *result)
{
    const TcItt *itt = result->recording->itt;
    g_autoptr(GPtrArray) diagnoses = tc_diagnoses_new();
    tc_check_run(diagnoses, result);
    if (!tc_itt_has_data(itt))
        explain_absence(diagnoses, result);
    if (itt->dropped)
        say_dropped(diagnoses, itt->dropped);
    tc_diagnoses_rank(diagnoses, tc_itt_has_data(itt));

    json_t *report = tc_report_new("tasks", diagnoses);
    json_object_set_new(report, "run", tc_report_run(result));
    json_object_set_new(report, "program",
                        json_pack("{so}", "seconds", tc_json_number(result->seconds)));
    json_object_set_new(report, "tasks", describe_tasks(itt));
    json_object_set_new(report, "frames", describe_frames(itt));
    tc_report_add_ranks(report, result);
    return report;
}
