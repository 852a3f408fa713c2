#include "lib/report/plan.h"

#include "lib/diagnose/reasons.h"
#include "lib/report/verdict.h"

static json_t *describe_loop(const TcPlan *plan, const TcPlannedSite *site)
{
    const TcVerdict *verdict = site->verdict;
    const TcPlacement *loop = verdict->loops->len ? verdict->loops->pdata[0] : NULL;
    json_t *object = json_pack("{so so}", "name", tc_json_text(verdict->name), "function",
                               tc_json_text(loop ? loop->id.routine : NULL));
    tc_json_set_location(object, loop ? loop->file : verdict->file,
                         loop ? loop->line : verdict->line);
    json_object_set_new(object, "share", tc_json_number(site->share));
    json_object_set_new(object, "speedup", tc_json_number(site->speedup));
    json_object_set_new(object, "dependences", tc_json_evidence(plan, verdict));
    return object;
}

/* The time of a loop with one iteration is that of the loops in it, which have their own reasons.
 */
static double weight_of(const TcPlannedSite *site)
{
    return site->decision == TC_LEFT_ONE_ITERATION ? -1 : site->share > 0 ? site->share : 0;
}

static int longest_first(gconstpointer first, gconstpointer second)
{
    const TcPlannedSite *a = *(const TcPlannedSite *const *)first,
                        *b = *(const TcPlannedSite *const *)second;
    double x = weight_of(a), y = weight_of(b);
    return (x < y) - (x > y);
}

TcReport *tc_plan_report(const TcPlan *plan, const GError *outdated)
{
    g_autoptr(GPtrArray) diagnoses = tc_diagnoses_new(), order = g_ptr_array_new();
    if (outdated)
        tc_diagnose(diagnoses, "check-outdated", NULL, "%.*s", (int)strcspn(outdated->message, ";"),
                    outdated->message);
    json_t *report = tc_report_new("plan", diagnoses), *loops = json_array(), *left = json_array();
    g_ptr_array_extend(order, plan->sites, NULL, NULL);
    g_ptr_array_sort(order, longest_first);
    TC_EACH (const TcPlannedSite, site, order) {
        g_autofree char *remedy = NULL,
                        *reason = site->decision ? tc_reason_left(site, &remedy) : NULL;
        json_t *object = describe_loop(plan, site);
        json_object_update_new(
            object,
            site->decision
                ? json_pack("{so so}", "reason", tc_json_text(reason), "remedy",
                            tc_json_text(remedy))
                : json_pack("{ss? so ss* so}", "schedule", site->schedule, "directive",
                            tc_json_directive(plan, site->verdict, site->schedule), "evidence",
                            site->is_measured   ? "measured"
                            : site->speedup > 0 ? "predicted"
                                                : NULL,
                            "changes", tc_json_changes(plan, site->verdict)));
        json_array_append_new(site->decision ? left : loops, object);
    }
    json_object_set_new(report, "loops", loops);
    json_object_set_new(report, "left", left);
    json_object_set_new(report, "program",
                        json_pack("{so so so so}", "speedup", tc_json_number(plan->speedup), "low",
                                  tc_json_number(plan->low), "high", tc_json_number(plan->high),
                                  "threads",
                                  plan->threads ? json_integer(plan->threads) : json_null()));
    return report;
}
