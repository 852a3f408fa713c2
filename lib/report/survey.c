#include "lib/report/survey.h"

#include "lib/base/error.h"
#include "lib/diagnose/checks.h"
#include "lib/plan/poor_sites.h"
#include "lib/report/document.h"
#include "lib/report/ranks.h"
#include "lib/report/run.h"
#include "lib/report/survey_advice.h"
#include "lib/report/survey_views.h"
#include "lib/survey/totals.h"

enum { MOST_CALLEES = 20 };

const char *const tc_view_names[] = {"hot", "tree", "callers", "threads", "folded"};

typedef struct {
    const GRegex *function, *module;
} Filter;

static GRegex *compile(const char *pattern, GError **error)
{
    if (!pattern || *error)
        return NULL;
    g_autoptr(GError) problem = NULL;
    GRegex *regex = g_regex_new(pattern, G_REGEX_RAW, 0, &problem);
    if (!regex)
        g_set_error(error, TC_ERROR, TC_ERROR_USAGE, "'%s' is not a regular expression: %s",
                    pattern, problem->message);
    return regex;
}

static gboolean matches(const GRegex *pattern, const char *text)
{
    return !pattern || g_regex_match(pattern, text, 0, NULL);
}

static gboolean passes(const TcSampledCode *code, gconstpointer data)
{
    const Filter *filter = data;
    g_autofree char *label = filter->function ? tc_code_function_label(code) : NULL;
    return matches(filter->function, label) && matches(filter->module, code->module->path);
}

json_t *tc_survey_code(const TcSampledCode *code, double self, double total, double all)
{
    g_autofree char *label = tc_code_function_label(code);
    json_t *object = json_pack("{so}", code->is_loop ? "function" : "name", tc_json_text(label));
    tc_json_set_location(object, code->file, code->line);
    json_object_update_new(
        object,
        json_pack("{ss so sb so so so so}", "kind", code->is_loop ? "loop" : "function", "module",
                  tc_json_text(code->module->path), "system",
                  tc_code_module_is_system(code->module), "self_seconds", tc_json_number(self),
                  "total_seconds", tc_json_number(total), "self_share", tc_json_number(self / all),
                  "total_share", tc_json_number(total / all)));
    if (!code->file && code->is_loop)
        json_object_set_new(object, "address", json_integer((json_int_t)(code->low & G_MAXINT64)));
    return object;
}

static json_t *describe_callers(const TcSamples *merged, const TcCodeTime *callee, double all)
{
    json_t *object = tc_survey_code(callee->code, callee->self, callee->total, all),
           *list = json_array();
    g_autoptr(GArray) callers = tc_totals_by_caller(merged, callee->code);
    for (guint i = 0; i < callers->len; i++)
        json_array_append_new(list,
                              tc_survey_code(g_array_index(callers, TcCodeTime, i).code, 0,
                                             g_array_index(callers, TcCodeTime, i).total, all));
    json_object_set_new(object, "callers", list);
    return object;
}

static int most_own_time_first(gconstpointer first, gconstpointer second)
{
    const TcCodeTime *a = first, *b = second;
    return (a->self < b->self) - (a->self > b->self);
}

static void add_lists(json_t *report, const TcSamples *merged, const Filter *filter, double all,
                      gboolean with_callers)
{
    g_autoptr(GArray) times = tc_totals_by_code(merged);
    json_t *functions = json_array(), *loops = json_array(), *callees = json_array();
    for (guint i = 0; i < times->len; i++) {
        const TcCodeTime *time = &g_array_index(times, TcCodeTime, i);
        if (time->code->is_loop && passes(time->code, filter))
            json_array_append_new(loops, tc_survey_code(time->code, time->self, time->total, all));
    }
    g_array_sort(times, most_own_time_first);
    for (guint i = 0; i < times->len; i++) {
        const TcCodeTime *time = &g_array_index(times, TcCodeTime, i);
        if (time->code->is_loop || !passes(time->code, filter))
            continue;
        json_array_append_new(functions, tc_survey_code(time->code, time->self, time->total, all));
        if (with_callers && json_array_size(callees) < MOST_CALLEES &&
            (filter->function || time->self > 0))
            json_array_append_new(callees, describe_callers(merged, time, all));
    }
    json_object_update_new(report, json_pack("{so so so}", "functions", functions, "loops", loops,
                                             "callees", callees));
}

TcReport *tc_survey_report(const TcResult *result, const TcSurveyQuestion *question, GError **error)
{
    g_autoptr(GError) problem = NULL;
    g_autoptr(GRegex) function = compile(question->function, &problem),
                      module = compile(question->module, &problem);
    if (problem) {
        g_propagate_error(error, g_steal_pointer(&problem));
        return NULL;
    }
    const Filter filter = {function, module};
    const TcManifest *manifest = result->manifest;
    g_autoptr(TcSamples) none = tc_samples_new();
    const TcSamples *samples = tc_survey_has_data(result) ? result->samples : none;
    g_autoptr(TcSamples) merged = tc_samples_merged(samples, passes, &filter);
    g_autoptr(GPtrArray) diagnoses = tc_check_survey(result);
    json_t *report = tc_report_new("survey", diagnoses);
    json_object_update_new(report,
                           json_pack("{ss so s{so so sI si ss?}}", "view",
                                     tc_view_names[question->view], "run", tc_report_run(result),
                                     "program", "seconds", tc_json_number(result->seconds),
                                     "cpu_seconds", tc_json_number(samples->seconds), "samples",
                                     (json_int_t)(samples->count & G_MAXINT64), "rate",
                                     (int)manifest->sample_rate, "sampler",
                                     manifest->by_perf     ? "perf"
                                     : manifest->by_ptrace ? "ptrace"
                                                           : NULL));
    add_lists(report, merged, &filter, samples->seconds, question->view == TC_VIEW_CALLERS);
    g_autoptr(GHashTable) poor_sites =
        question->project ? tc_poor_sites(question->project, result) : NULL;
    tc_survey_add_advice(report, samples, poor_sites, passes, &filter);
    tc_survey_add_threads(report, samples);
    tc_report_add_ranks(report, result);
    if (question->view == TC_VIEW_TREE)
        json_object_set_new(report, "tree", tc_survey_tree(merged, samples->seconds));
    if (question->view == TC_VIEW_FOLDED)
        json_object_set_new(report, "stacks", tc_survey_stacks(merged));
    return report;
}
