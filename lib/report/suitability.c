#include "lib/report/suitability.h"

#include "lib/plan/choices.h"
#include "lib/report/contention.h"
#include "lib/report/document.h"
#include "lib/report/verdict.h"
#include "lib/result/verdicts.h"

#include "lib/diagnose/checks.h"
#include "lib/machine/bandwidth.h"
#include "lib/report/html_pictures.h"
#include "lib/report/ranks.h"
#include "lib/report/routines.h"
#include "lib/report/run.h"

static const char *const loss_names[] = {"imbalance",  "overhead", "locks",  "memory", "serial",
                                         "task-count", "sharing",  "kernel", "none"};

static const char *const reasons_left[] = {[TC_ADVICE_MAY_LOSE] = "may-lose",
                                           [TC_ADVICE_SLIGHT] = "slight",
                                           [TC_ADVICE_PARTNER] = "partner"};

static json_t *schedule_text(TcSchedule schedule)
{
    g_autofree char *text = tc_schedule_format(schedule);
    return json_string(text);
}

static json_t *describe_speedup(guint threads, const double *speedup, const TcQuestion *question)
{
    return json_pack("{si so so so sb}", "threads", (int)threads, "speedup",
                     tc_json_number(speedup[TC_LIKELY]), "low", tc_json_number(speedup[TC_LOW]),
                     "high", tc_json_number(speedup[TC_HIGH]), "extrapolated",
                     (1.0 + question->neighbours) * threads >
                         MAX(question->machine->topology.allowed_cores, 1));
}

static json_t *describe_prediction(const TcPrediction *prediction, const TcProgramForecast *program,
                                   const TcSite *site, const TcQuestion *question)
{
    json_t *object = describe_speedup(prediction->threads, prediction->speedup, question),
           *losses = json_object();
    for (int loss = 0; loss < TC_LOSSES; loss++)
        json_object_set_new(losses, loss_names[loss], tc_json_number(prediction->losses[loss]));
    json_object_set_new(object, "schedule", schedule_text(prediction->schedule));
    json_object_set_new(object, "limit", json_string(loss_names[prediction->limit]));
    json_object_set_new(object, "losses", losses);
    TcAdvice advice = program->advice[site->index];
    gboolean is_dependent = question->independence[site->index] == TC_DEPENDENT;
    json_object_set_new(object, "advice",
                        json_string(is_dependent                      ? "dependent"
                                    : advice == TC_ADVICE_THREAD      ? "thread"
                                    : advice == TC_ADVICE_OTHER_LEVEL ? "other-level"
                                                                      : "leave-serial"));
    if (reasons_left[advice])
        json_object_set_new(object, "left", json_string(reasons_left[advice]));
    return object;
}

static json_t *enclosing_sites(const TcSite *site)
{
    json_t *names = json_array();
    g_autoptr(GHashTable) listed = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < site->contexts->len; i++) {
        const TcContext *context = site->contexts->pdata[i];
        if (context->parent && g_hash_table_add(listed, context->parent->site)) {
            g_autofree char *label = tc_place_label(context->parent->site->place);
            json_array_append_new(names, tc_json_text(label));
        }
    }
    return names;
}

static json_t *count(guint64 number)
{
    return json_integer((json_int_t)MIN(number, G_MAXINT64));
}

static const char *const memory_reasons[] = {
    [TC_MEMORY_UNKNOWN] = "the run ended before it could be",
    [TC_MEMORY_PROBED] = "the site ran too briefly, or no nearby core was free",
    [TC_MEMORY_NOT_WANTED] = "--no-memory-probe was given",
    [TC_MEMORY_NO_SPARE_CORE] = "there were too few spare cores",
    [TC_MEMORY_NO_ROOM] = "there was too little memory to spare",
    [TC_MEMORY_NOT_CALIBRATED] = "the machine was not calibrated"};

gboolean tc_report_is_memory_reason(const char *text)
{
    for (gsize i = 0; i < G_N_ELEMENTS(memory_reasons); i++)
        if (g_strcmp0(memory_reasons[i], text) == 0)
            return TRUE;
    return FALSE;
}

static json_t *describe_memory(const TcResult *result, const TcQuestion *question,
                               const TcSiteForecast *forecast)
{
    const TcTraffic *traffic = &forecast->traffic;
    guint state = result->manifest->memory < G_N_ELEMENTS(memory_reasons) ? result->manifest->memory
                                                                          : TC_MEMORY_UNKNOWN;
    double one = tc_bandwidth_of_one(question->machine);
    if (traffic->kind == TC_TRAFFIC_NONE)
        return json_pack("{ss}", "estimate", "in-cache");
    if (traffic->kind == TC_TRAFFIC_UNKNOWN)
        return json_pack("{ss ss?}", "estimate", "none", "reason", memory_reasons[state]);
    return json_pack("{ss so so so}", "estimate", "measured", "bytes_per_second",
                     tc_json_number(one * MIN(traffic->load[TC_LIKELY], 1)), "at_most",
                     tc_json_number(one * MIN(traffic->load[TC_LOW], 1)), "trials",
                     count((guint64)MIN(forecast->site->memory.trials, 1e15)));
}

static json_t *describe_what_if(const TcQuestion *question, const TcSiteForecast *forecast)
{
    if (!question->what_ifs)
        return json_null();
    const TcWhatIf *what_if = &question->what_ifs[forecast->site->index];
    return json_pack("{so so so sb sb sb sb}", "serial_seconds", tc_json_number(forecast->seconds),
                     "iterations", tc_json_number(what_if->iterations), "time",
                     tc_json_number(what_if->time), "no_site_overhead", what_if->no_site_overhead,
                     "no_task_overhead", what_if->no_task_overhead, "no_lock_overhead",
                     what_if->no_lock_overhead, "no_lock_contention", what_if->no_lock_contention);
}

static json_t *describe_site(const TcResult *result, TcSiteSamples *samples,
                             const TcQuestion *question, const TcForecast *all,
                             const TcSiteForecast *forecast)
{
    const TcSite *site = forecast->site;
    const TcTaskFacts *facts = &forecast->facts;
    g_autofree char *label = tc_place_label(site->place);
    json_t *object = json_pack("{so}", "name", tc_json_text(label)), *predictions = json_array(),
           *schedules = json_array();
    tc_json_set_location(object, site->place->file, site->place->line);
    for (guint i = 0; i < forecast->predictions->len; i++)
        json_array_append_new(
            predictions, describe_prediction(&g_array_index(forecast->predictions, TcPrediction, i),
                                             &g_array_index(all->program, TcProgramForecast, i),
                                             site, question));
    for (guint i = 0; i < forecast->compared->len; i++) {
        const TcCandidate *candidate = &g_array_index(forecast->compared, TcCandidate, i);
        json_array_append_new(schedules,
                              json_pack("{so so}", "schedule", schedule_text(candidate->schedule),
                                        "speedup", tc_json_number(candidate->speedup)));
    }
    const struct {
        const char *name;
        json_t *value;
    } members[] = {
        {"function", tc_json_text(site->place->function)},
        {"inside", enclosing_sites(site)},
        {"instances", count(site->instances)},
        {"outermost_instances", count(site->outermost)},
        {"unfinished_instances", count(site->unfinished)},
        {"paused_instances",
         count(tc_recording_faults(result->recording, site->place, TRACE_CROSSED_PAUSE))},
        {"tasks", count(site->tasks)},
        {"serial_seconds", tc_json_number(site->seconds)},
        {"share",
         tc_json_number(result->seconds > 0 ? MIN(site->seconds / result->seconds, 1) : 0)},
        {"task_seconds",
         json_pack("{sb so so so}", "assumed_equal", facts->invented, "mean",
                   tc_json_number(facts->mean), "deviation", tc_json_number(facts->deviation),
                   "longest", tc_json_number(facts->longest))},
        {"own_code_share", tc_json_number(facts->own_share)},
        {"lock_share", tc_json_number(facts->lock_share)},
        {"memory", describe_memory(result, question, forecast)},
        {"what_if", describe_what_if(question, forecast)},
        {"predictions", predictions},
        {"schedules", schedules},

    };
    for (gsize i = 0; i < G_N_ELEMENTS(members); i++)
        json_object_set_new(object, members[i].name, members[i].value);
    tc_report_add_contention(object, forecast, question);
    tc_report_add_routines(object, result, samples, site);
    if (question->illustrated)
        tc_report_add_pictures(object, forecast);
    tc_report_add_spread(object, site);
    return object;
}

static int longest_first(gconstpointer first, gconstpointer second)
{
    double a = (*(TcSiteForecast *const *)first)->site->seconds,
           b = (*(TcSiteForecast *const *)second)->site->seconds;
    return (a < b) - (a > b);
}

static json_t *describe_sites(const TcResult *result, const TcQuestion *question,
                              const TcForecast *forecast, const TcPlan *plan,
                              const TcVerdict *const *verdicts)
{
    g_autoptr(GPtrArray) order = g_ptr_array_new();
    for (guint i = 0; i < forecast->sites->len; i++)
        if (g_array_index(forecast->sites, TcSiteForecast, i).site->instances)
            g_ptr_array_add(order, &g_array_index(forecast->sites, TcSiteForecast, i));
    g_ptr_array_sort(order, longest_first);
    g_autoptr(TcSiteSamples) samples = tc_site_samples_new(result->samples, result->recording);
    json_t *sites = json_array();
    for (guint i = 0; i < order->len; i++) {
        json_t *site = describe_site(result, samples, question, forecast, order->pdata[i]);
        const TcVerdict *verdict = verdicts[((TcSiteForecast *)order->pdata[i])->site->index];
        const json_t *focus = json_array_get(json_object_get(site, "predictions"), question->focus);
        if (verdict && question->illustrated)
            tc_report_add_verdict(site, plan, verdict);
        else if (verdict)
            json_object_set_new(
                site, "dependences",
                tc_json_verdict_brief(plan, verdict, tc_json_string(focus, "schedule")));
        json_array_append_new(sites, site);
    }
    return sites;
}

static TcIndependence independence_of(const TcVerdict *verdict)
{
    TcOutcome outcome = verdict ? tc_verdict_outcome(verdict) : TC_OUTCOME_NOT_CHECKED;
    return outcome == TC_OUTCOME_NOT_CHECKED ? TC_UNCHECKED
           : outcome == TC_OUTCOME_DEPENDENT ? TC_DEPENDENT
                                             : TC_INDEPENDENT;
}

TcReport *tc_suitability_report(const TcResult *result, const TcQuestion *asked,
                                const TcCheck *check)
{
    const GPtrArray *sites = result->recording->sites;
    g_autoptr(TcVerdictIndex) index = tc_verdict_index_new(check);
    g_autoptr(TcPlan) plan = check ? tc_plan_new(check) : NULL;
    g_autofree const TcVerdict **verdicts = g_new(const TcVerdict *, sites->len);
    g_autofree TcIndependence *independence = g_new0(TcIndependence, sites->len + 1);
    g_autofree TcPlannedSite **planned = g_new0(TcPlannedSite *, sites->len + 1);
    for (guint i = 0; i < sites->len; i++) {
        verdicts[i] = tc_verdict_at(index, ((const TcSite *)sites->pdata[i])->place);
        independence[i] = independence_of(verdicts[i]);
        planned[i] = verdicts[i] ? tc_plan_site(plan, verdicts[i]) : NULL;
    }
    if (plan)
        tc_plan_settle(plan, FALSE);
    TcQuestion informed = *asked, *question = &informed;
    g_autofree TcContention *contention = tc_choose_timed(planned, result, asked);
    informed.independence = independence;
    informed.contention = contention;
    g_autoptr(TcForecast) forecast = tc_forecast_new(result->recording, result->seconds, question);
    g_autoptr(GPtrArray) diagnoses = tc_check_suitability(result, question, forecast);
    json_t *report = tc_report_new("suitability", diagnoses), *predictions = json_array();
    tc_report_predict_ranks(report, result, question, forecast);
    for (guint i = 0; tc_recording_has_data(result->recording) && i < question->threads->len; i++)
        json_array_append_new(
            predictions,
            describe_speedup(g_array_index(question->threads, guint, i),
                             g_array_index(forecast->program, TcProgramForecast, i).speedup,
                             question));
    for (gsize i = 0; i < json_array_size(predictions); i++)
        json_object_set_new(
            json_array_get(predictions, i), "unchecked_share",
            tc_json_number(g_array_index(forecast->program, TcProgramForecast, i).unchecked_share));
    json_object_set_new(report, "run", tc_report_run(result));
    json_object_set_new(
        report, "model",
        json_pack("{ss si so so}", "runtime", tc_runtime_name(question->runtime), "focus_threads",
                  (int)g_array_index(question->threads, guint, question->focus), "schedule",
                  question->schedule ? schedule_text(*question->schedule) : json_null(), "machine",
                  tc_report_machine(question->machine, question->runtime)));
    json_object_set_new(report, "program",
                        json_pack("{so so}", "seconds", tc_json_number(result->seconds),
                                  "predictions", predictions));
    json_object_set_new(report, "sites",
                        describe_sites(result, question, forecast, plan, verdicts));
    return report;
}

static const json_t *longest_site(const json_t *report)
{
    return json_array_get(json_object_get(report, "sites"), 0);
}

guint64 tc_suitability_report_tasks(const TcReport *report)
{
    return tc_json_count(longest_site(report), "tasks");
}

double tc_suitability_report_speedup(const TcReport *report)
{
    return tc_json_real(json_array_get(json_object_get(longest_site(report), "predictions"), 0),
                        "speedup");
}
