#include "lib/plan/gain.h"

#include "lib/plan/choices.h"

/* The file may have been edited since, so a site that has moved is known by its name. */
static TcPlannedSite *planned_for(const TcPlan *plan, GHashTable *by_name, const TcPlace *place)
{
    g_autofree char *name = tc_place_label(place);
    const GPtrArray *namesakes = g_hash_table_lookup(by_name, name);
    TcPlannedSite *match = NULL;
    for (guint i = 0; namesakes && i < namesakes->len; i++) {
        TcPlannedSite *site = namesakes->pdata[i];
        if ((plan->has_unique_names || g_strcmp0(site->verdict->file, place->file) == 0) &&
            (!match || site->verdict->line == place->line))
            match = site;
    }
    return match;
}

static GHashTable *sites_by_name(const TcPlan *plan)
{
    GHashTable *by_name =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    TC_EACH (TcPlannedSite, site, plan->sites) {
        if (!g_hash_table_contains(by_name, site->verdict->name))
            g_hash_table_insert(by_name, site->verdict->name, g_ptr_array_new());
        g_ptr_array_add(g_hash_table_lookup(by_name, site->verdict->name), site);
    }
    return by_name;
}

static void take_prediction(TcPlannedSite *site, double run_seconds, const TcSiteForecast *own,
                            guint focus)
{
    const TcPrediction *prediction = &g_array_index(own->predictions, TcPrediction, focus);
    g_free(site->schedule);
    site->schedule =
        prediction->schedule.kind == TC_TASKS ? NULL : tc_schedule_format(prediction->schedule);
    site->share = MIN(own->site->seconds / run_seconds, 1);
    site->speedup = prediction->speedup[TC_LIKELY];
    site->may_gain_inside = prediction->limit != TC_LOSS_OVERHEAD &&
                            prediction->limit != TC_LOSS_MEMORY && prediction->limit != TC_LOSSES;
}

static const TcDecision decision_of[] = {
    [TC_ADVICE_THREAD] = TC_THREADED,      [TC_ADVICE_OTHER_LEVEL] = TC_LEFT_FOR_LEVEL,
    [TC_ADVICE_NO_GAIN] = TC_LEFT_NO_GAIN, [TC_ADVICE_MAY_LOSE] = TC_LEFT_MAY_LOSE,
    [TC_ADVICE_SLIGHT] = TC_LEFT_SLIGHT,   [TC_ADVICE_PARTNER] = TC_LEFT_FOR_PARTNER};

void tc_plan_predict(TcPlan *plan, const TcResult *timed, const TcQuestion *question,
                     gboolean chooses)
{
    const GPtrArray *timed_sites = timed->recording->sites;
    if (!tc_recording_has_data(timed->recording))
        return;
    g_autoptr(GHashTable) by_name = sites_by_name(plan), decisions = g_hash_table_new(NULL, NULL);
    g_autofree TcPlannedSite **planned = g_new(TcPlannedSite *, timed_sites->len);
    g_autofree TcIndependence *independence = g_new(TcIndependence, timed_sites->len);
    for (guint i = 0; i < timed_sites->len; i++) {
        planned[i] = planned_for(plan, by_name, ((const TcSite *)timed_sites->pdata[i])->place);
        independence[i] = planned[i] && !planned[i]->decision ? TC_INDEPENDENT : TC_DEPENDENT;
    }
    TcQuestion informed = *question;
    g_autofree TcContention *contention = tc_choose_timed(planned, timed, question);
    informed.independence = independence;
    informed.contention = contention;
    g_autoptr(TcForecast) forecast = tc_forecast_new(timed->recording, timed->seconds, &informed);
    const TcProgramForecast *program =
        &g_array_index(forecast->program, TcProgramForecast, question->focus);
    for (guint i = 0; i < timed_sites->len; i++) {
        const TcSiteForecast *own = &g_array_index(forecast->sites, TcSiteForecast, i);
        if (planned[i] && own->site->instances)
            take_prediction(planned[i], timed->seconds, own, question->focus);
        if (planned[i] && own->site->instances &&
            (program->threaded[i] || !g_hash_table_contains(decisions, planned[i])))
            g_hash_table_insert(decisions, planned[i],
                                GUINT_TO_POINTER(decision_of[program->advice[i]]));
    }
    TC_EACH (TcPlannedSite, site, plan->sites)
        site->advised = GPOINTER_TO_UINT(g_hash_table_lookup(decisions, site));
    if (!chooses)
        return;
    TC_EACH (TcPlannedSite, site, plan->sites)
        if (!site->decision)
            site->decision =
                g_hash_table_contains(decisions, site) ? site->advised : TC_LEFT_UNTIMED;
    plan->threads = g_array_index(question->threads, guint, question->focus);
    plan->speedup = program->speedup[TC_LIKELY];
    plan->low = program->speedup[TC_LOW];
    plan->high = program->speedup[TC_HIGH];
}
