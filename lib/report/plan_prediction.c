/* Completes a plan with what only the reports on its results know. */
#include "lib/report/plan.h"

#include "lib/diagnose/reasons.h"
#include "lib/report/counterparts.h"
#include "lib/report/headline.h"
#include "lib/report/text.h"

#include <math.h>

static TcDecision decision_of(const json_t *prediction)
{
    return tc_prediction_advises(prediction, "thread")        ? TC_THREADED
           : tc_prediction_advises(prediction, "other-level") ? TC_LEFT_FOR_LEVEL
           : tc_json_is(prediction, "left", "may-lose")       ? TC_LEFT_MAY_LOSE
           : tc_json_is(prediction, "left", "slight")         ? TC_LEFT_SLIGHT
           : tc_json_is(prediction, "left", "partner")        ? TC_LEFT_FOR_PARTNER
                                                              : TC_LEFT_NO_GAIN;
}

static void copy_members(json_t *to, const json_t *from, const char *const *members)
{
    for (; *members; members++)
        json_object_set(to, *members, json_object_get(from, *members));
}

/* With no check at all, the plan is what the prediction advises. */
static void add_unchecked(json_t *plan, const json_t *site, const json_t *prediction,
                          gboolean has_check)
{
    json_t *entry = json_object();
    TcDecision decision = decision_of(prediction);
    decision = has_check && !decision ? TC_LEFT_UNCHECKED : decision;
    copy_members(entry, site,
                 (const char *const[]){"name", "function", "file", "line", "share", NULL});
    copy_members(entry, prediction,
                 (const char *const[]){"speedup", decision ? NULL : "schedule", NULL});
    g_autofree char *remedy = NULL,
                    *reason = decision
                                  ? tc_reason_left(&(TcPlannedSite){.decision = decision}, &remedy)
                                  : NULL;
    json_object_update_new(
        entry, decision
                   ? json_pack("{ss ss?}", "reason", reason, "remedy",
                               decision == TC_LEFT_UNCHECKED ? remedy : NULL)
                   : json_pack("{sn ss s[]}", "directive", "evidence", "predicted", "changes"));
    json_array_append_new(json_object_get(plan, decision ? "left" : "loops"), entry);
}

static int largest_first(gconstpointer first, gconstpointer second)
{
    double a = tc_json_real(*(json_t *const *)first, "share"),
           b = tc_json_real(*(json_t *const *)second, "share");
    return (a < b) - (a > b);
}

static void sort_by_share(json_t *sites)
{
    g_autoptr(GPtrArray) order = g_ptr_array_new();
    gsize i;
    json_t *site;
    json_array_foreach (sites, i, site)
        g_ptr_array_add(order, json_incref(site));
    g_ptr_array_sort(order, largest_first);
    for (i = 0; i < order->len; i++)
        json_array_set_new(sites, i, order->pdata[i]);
}

void tc_plan_report_add_diagnoses(TcReport *plan, const TcReport *other)
{
    json_t *all = json_object_get(plan, "diagnoses"), *diagnosis, *known;
    g_autoptr(json_t) before = json_copy(all);
    gsize i, k;
    json_array_foreach (json_object_get(other, "diagnoses"), i, diagnosis) {
        gboolean is_new = TRUE;
        json_array_foreach (before, k, known)
            is_new = is_new && !json_equal(known, diagnosis);
        if (is_new)
            json_array_append(all, diagnosis);
    }
}

void tc_plan_report_add_prediction(TcReport *plan, const TcReport *suitability)
{
    g_autoptr(json_t) checked = json_copy(json_object_get(plan, "loops"));
    json_array_extend(checked, json_object_get(plan, "left"));
    gsize i, focus = tc_text_focus(suitability);
    const json_t *site, *gain = tc_prediction_of(json_object_get(suitability, "program"), focus);
    json_array_foreach (json_object_get(suitability, "sites"), i, site)
        if (!tc_same_site(checked, site))
            add_unchecked(plan, site, tc_prediction_of(site, focus), json_array_size(checked) > 0);
    sort_by_share(json_object_get(plan, "left"));
    if (gain && !json_array_size(checked))
        copy_members(json_object_get(plan, "program"), gain,
                     (const char *const[]){"speedup", "low", "high", "threads", NULL});
    tc_plan_report_add_diagnoses(plan, suitability);
}
