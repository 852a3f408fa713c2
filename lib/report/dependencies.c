#include "lib/report/dependencies.h"

#include "lib/diagnose/checks.h"
#include "lib/diagnose/reasons.h"
#include "lib/report/run.h"
#include "lib/report/verdict.h"
#include "lib/result/verdicts.h"

static int in_source_order(gconstpointer first, gconstpointer second)
{
    const TcPlace *a = (*(TcSite *const *)first)->place, *b = (*(TcSite *const *)second)->place;
    int order = g_strcmp0(a->file, b->file);
    return order ? order : (a->line > b->line) - (a->line < b->line);
}

/* Of this run, and of all the project's. */
typedef struct {
    const TcPlan *own, *all;
    TcVerdictIndex *own_index, *all_index;
} Plans;

/* Other checks can add to what this one found, but a run that proves nothing is reported so. */
static json_t *describe_site(const TcSite *site, const Plans *plans, GPtrArray *diagnoses)
{
    const TcVerdict *own = tc_verdict_at(plans->own_index, site->place),
                    *all = tc_verdict_at(plans->all_index, site->place);
    gboolean is_dependent = all && tc_verdict_outcome(all) == TC_OUTCOME_DEPENDENT,
             shows_own = !all || tc_verdict_outcome(own) == TC_OUTCOME_DEPENDENT ||
                         (own->doubt && !is_dependent);
    const TcPlan *plan = shows_own ? plans->own : plans->all;
    const TcVerdict *verdict = shows_own ? own : all;
    json_t *object = tc_json_verdict(plan, verdict, tc_plan_site(plan, verdict)->schedule);
    json_object_update_new(object, json_pack("{sI sI sI}", "instances",
                                             (json_int_t)MAX(site->instances, own->instances),
                                             "checked_instances", (json_int_t)own->instances,
                                             "checked_tasks", (json_int_t)own->tasks));
    const TcPlannedSite *planned = all ? tc_plan_site(plans->all, all) : NULL;
    if (planned && !planned->decision && planned->advised) {
        g_autofree char *remedy = NULL,
                        *reason =
                            tc_reason_left(&(TcPlannedSite){.decision = planned->advised}, &remedy);
        json_object_set_new(object, "stays_serial", json_pack("{ss}", "reason", reason));
    }
    if (!is_dependent)
        json_object_del(object, "command");
    if (tc_verdict_outcome(verdict) == TC_OUTCOME_NOT_CHECKED)
        tc_diagnose_unchecked(diagnoses, site->place, verdict);
    return object;
}

static void add_missing_verdicts(TcCheck *check, TcVerdictIndex *index, const GPtrArray *sites)
{
    TC_EACH (const TcSite, site, sites) {
        if (tc_verdict_at(index, site->place))
            continue;
        g_autofree char *label = tc_place_label(site->place);
        g_autoptr(TcVerdict) verdict = tc_verdict_new(label, site->place->file, site->place->line);
        verdict->doubt = TC_DOUBT_NOT_STORED;
        tc_check_add(check, index, verdict, TRUE);
    }
}

TcReport *tc_dependencies_report(TcResult *result, const TcPlan *plan)
{
    g_autoptr(TcCheck) check = tc_verdicts_of(result);
    g_autoptr(TcVerdictIndex) own_index = tc_verdict_index_new(check),
                              all_index = tc_verdict_index_new(plan->check);
    g_autoptr(GPtrArray) diagnoses = tc_check_dependencies(result), order = g_ptr_array_new();
    TC_EACH (TcSite, site, result->recording->sites)
        if (site->instances)
            g_ptr_array_add(order, site);
    g_ptr_array_sort(order, in_source_order);
    add_missing_verdicts(check, own_index, order);
    g_autoptr(TcPlan) own = tc_plan_new(check);
    tc_plan_settle(own, FALSE);
    json_t *sites = json_array();
    TC_EACH (const TcSite, site, order)
        json_array_append_new(
            sites, describe_site(site, &(Plans){own, plan, own_index, all_index}, diagnoses));
    tc_diagnoses_rank(diagnoses, json_array_size(sites) > 0);
    json_t *report = tc_report_new("dependencies", diagnoses);
    json_object_set_new(report, "run", tc_report_run(result));
    json_object_set_new(report, "program",
                        json_pack("{so}", "seconds", tc_json_number(result->seconds)));
    json_object_set_new(report, "sites", sites);
    return report;
}
