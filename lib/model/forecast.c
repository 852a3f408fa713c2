#include "lib/model/forecast.h"

#include "lib/machine/bandwidth.h"

/* Steps for one prediction of all sites, shared out by their time. It keeps a report within a
 * second. */
enum { EFFORT = 1 << 16 };

/* Room for the pictures of all sites, and the most and least that one picture gets. */
enum { STROKES = 20000, MOST_STROKES = 1000, BARS = 10000, MOST_BARS = 128, FEWEST_BARS = 24 };

/* Few enough to be polite on a login node. */
enum { MOST_WORKERS = 8, SITES_PER_WORKER = 8 };

/* Halfway between no vector and the narrowest, which has two lanes. */
static const double least_vector_gain = 1.5;

static void clear_site(gpointer data)
{
    TcSiteForecast *site = data;
    g_array_unref(site->predictions);
    g_array_unref(site->compared);
    tc_task_times_clear(&site->task_times);
}

static void clear_program(gpointer data)
{
    g_free(((TcProgramForecast *)data)->threaded);
    g_free(((TcProgramForecast *)data)->advice);
}

/* `room` is the site's share of the room for pictures. */
static void illustrate(TcSiteForecast *forecast, const TcSiteModel *model, double room)
{
    GArray *predictions = forecast->predictions;
    forecast->task_times =
        tc_site_model_task_times(model, CLAMP((guint)(room * BARS), FEWEST_BARS, MOST_BARS));
    for (guint i = 0; i < predictions->len; i++) {
        TcPrediction *prediction = &g_array_index(predictions, TcPrediction, i);
        prediction->sketch =
            tc_site_model_sketch(model, prediction->threads, prediction->schedule,
                                 MIN((guint)(room * STROKES) / predictions->len, MOST_STROKES));
    }
}

/* NULL without a plan, and for a site that began to run after the plan was made. */
static const TcSiteForecast *planned(const TcQuestion *question, const TcSite *site)
{
    const TcSite *same =
        question->plan ? g_hash_table_lookup(question->plan->recording->site_of_place, site->place)
                       : NULL;
    return same ? &g_array_index(question->plan->sites, TcSiteForecast, same->index) : NULL;
}

/* Its place in the question's arrays, or -1. */
static int index_in(const TcQuestion *question, const TcSite *site)
{
    const TcSiteForecast *plan = planned(question, site);
    return plan ? (int)plan->site->index : question->plan ? -1 : (int)site->index;
}

static double sweep_load(const TcSite *site, const TcSetting *setting)
{
    double bytes = setting->contention.array_bytes;
    guint64 cache = setting->machine->topology.near_cache_bytes;
    return cache && bytes > (double)cache && site->seconds > 0
               ? bytes * (double)site->outermost / site->seconds /
                     tc_bandwidth_of_one(setting->machine)
               : 0;
}

static TcSetting setting_for(const TcSite *site, const TcQuestion *question, double share)
{
    const TcSiteForecast *plan = planned(question, site);
    int index = index_in(question, site);
    TcSetting setting = {.machine = question->machine,
                         .runtime = question->runtime,
                         .traffic = tc_traffic_estimate((plan ? plan->site : site)->memory,
                                                        question->memory, question->load_scale),
                         .what_if = question->what_ifs && index >= 0 ? question->what_ifs[index]
                                                                     : TC_AS_RECORDED,
                         .neighbours = question->neighbours,
                         .effort = (guint)(EFFORT * share / MAX(question->plan_users, 1))};
    if (question->contention && index >= 0)
        setting.contention = question->contention[index];
    setting.traffic =
        tc_traffic_of_sweep(setting.traffic, sweep_load(plan ? plan->site : site, &setting));
    double finer = MAX(setting.contention.changes.finer, 1);
    setting.what_if.iterations *= finer;
    setting.what_if.time /= finer;
    return setting;
}

/* A quicker loop moves the same data in less time, and no loop is quicker than memory lets it be.
 */
static TcTrueTime take_true_time(const TcSite *site, const TcQuestion *question, TcSetting *setting)
{
    int index = index_in(question, site);
    TcTrueTime time =
        question->true_times && index >= 0 ? question->true_times[index] : (TcTrueTime){0};
    double *load = setting->traffic.load;
    double excess = setting->contention.changes.scalar_excess;
    if (time.least <= 0 && excess > 0) {
        setting->what_if.time *= 1 + excess;
        return (TcTrueTime){1, .is_known = TRUE, .scalar = 1 + excess, .loses_vectors = TRUE};
    }
    if (time.least <= 0)
        return time;
    if (!time.is_known)
        time.least = CLAMP(load[TC_LIKELY], time.least, 1);
    TcVectorLoss loss = setting->contention.changes.loses_vectors;
    if (loss == TC_LOSES_VECTORS
            ? time.scalar > time.least
            : loss && time.is_known && time.scalar > least_vector_gain * time.least) {
        setting->what_if.time *= time.scalar;
        time.loses_vectors = TRUE;
        return time;
    }
    setting->what_if.time *= time.least;
    for (TcEstimate estimate = 0; estimate < TC_ESTIMATES; estimate++)
        load[estimate] = MAX(load[estimate], MIN(load[estimate] / time.least, 1));
    return time;
}

/* It was replayed as scalar code, and is held against the vectorised serial loop. */
static void charge_lost_vectors(TcPrediction *prediction, const TcSite *site, TcTrueTime time)
{
    double kept = time.least / time.scalar;
    for (TcEstimate estimate = 0; estimate < TC_ESTIMATES; estimate++)
        tc_prediction_set_speedup(prediction, site, estimate, prediction->speedup[estimate] * kept);
    for (TcLossKind loss = 0; loss < TC_LOSSES; loss++)
        prediction->losses[loss] *= kept;
    prediction->losses[TC_LOSS_OVERHEAD] += 1 - kept;
    prediction->limit = kept < 1 / TC_WORTHWHILE_SPEEDUP ? TC_LOSS_OVERHEAD : prediction->limit;
}

/* The loop may also be as slow as it was timed, which is the best case for threads. */
static void allow_for_timed(TcSiteForecast *forecast, const TcSetting *as_timed, guint focus)
{
    g_autoptr(TcSiteModel) model = tc_site_model_new(forecast->site, as_timed);
    for (guint i = 0; i < forecast->predictions->len; i++) {
        TcPrediction *prediction = &g_array_index(forecast->predictions, TcPrediction, i);
        double speedup = tc_site_model_speedup(model, prediction->threads, prediction->schedule);
        if (speedup > prediction->speedup[TC_HIGH])
            tc_prediction_set_speedup(prediction, forecast->site, TC_HIGH, speedup);
        if (i == focus)
            forecast->speedup_as_timed = speedup;
    }
}

static void follow_plan(const TcRecording *recording, const TcQuestion *question, guint count_index,
                        gboolean *threaded)
{
    const TcProgramForecast *program =
        &g_array_index(question->plan->program, TcProgramForecast, count_index);
    for (guint i = 0; i < recording->sites->len; i++) {
        const TcSiteForecast *plan = planned(question, recording->sites->pdata[i]);
        threaded[i] = plan && program->threaded[plan->site->index];
    }
}

static TcSiteForecast new_site_forecast(const TcSite *site)
{
    TcSiteForecast forecast = {.site = site,
                               .predictions = g_array_new(FALSE, FALSE, sizeof(TcPrediction)),
                               .compared = g_array_new(FALSE, FALSE, sizeof(TcCandidate))};
    g_array_set_clear_func(forecast.predictions, (GDestroyNotify)tc_prediction_clear);
    return forecast;
}

static TcSiteForecast copy_plan(const TcSite *site, const TcSiteForecast *plan, double *growth)
{
    TcSiteForecast forecast = new_site_forecast(site);
    guint ratios = site->contexts->len * TC_ESTIMATES;
    for (guint i = 0; i < plan->predictions->len; i++) {
        TcPrediction prediction = g_array_index(plan->predictions, TcPrediction, i);
        prediction.sketch = (TcSketch){0};
        prediction.context_ratios = g_new(double, ratios);
        for (guint k = 0; k < ratios; k++)
            prediction.context_ratios[k] = 1 / prediction.speedup[k % TC_ESTIMATES];
        g_array_append_val(forecast.predictions, prediction);
    }
    for (guint i = 0; i < site->contexts->len; i++)
        growth[((TcContext *)site->contexts->pdata[i])->index] = plan->growth;
    return forecast;
}

static TcSiteForecast forecast_site(const TcSite *site, const TcSetting *as_timed,
                                    const TcQuestion *question, double room, double *growth)
{
    const TcSiteForecast *plan = planned(question, site);
    if (plan && question->as_planned)
        return copy_plan(site, plan, growth);
    TcSiteForecast forecast = new_site_forecast(site);
    TcSetting as_built = *as_timed, *setting = &as_built;
    forecast.true_time = take_true_time(site, question, setting);
    g_autoptr(TcSiteModel) model = tc_site_model_new(site, setting);
    forecast.facts = *tc_site_model_facts(model);
    forecast.traffic = as_timed->traffic;
    for (guint i = 0; i < question->threads->len; i++) {
        guint threads = g_array_index(question->threads, guint, i);
        TcSchedule schedule =
            plan ? g_array_index(plan->predictions, TcPrediction, i).schedule
            : setting->contention.changes.ordered_share > 0
                ? (TcSchedule){.kind = TC_STATIC, .chunk = 1}
            : question->schedule
                ? *question->schedule
                : tc_choose_schedule(model, site, setting, threads,
                                     i == question->focus ? forecast.compared : NULL);
        TcPrediction prediction = tc_site_model_predict(model, threads, schedule);
        if (forecast.true_time.loses_vectors)
            charge_lost_vectors(&prediction, site, forecast.true_time);
        g_array_append_val(forecast.predictions, prediction);
    }
    if (forecast.true_time.least > 0 && !forecast.true_time.is_known)
        allow_for_timed(&forecast, as_timed, question->focus);
    if (question->illustrated)
        illustrate(&forecast, model, room);
    for (guint i = 0; i < site->contexts->len; i++) {
        const TcContext *context = site->contexts->pdata[i];
        growth[context->index] = tc_site_model_growth(model, i);
        if (site->seconds > 0)
            forecast.growth += growth[context->index] * context->seconds / site->seconds;
    }
    return forecast;
}

typedef struct {
    TcForecast *forecast;
    const TcQuestion *question;
    double *growth, in_sites;
    gint next_site;
} Job;

static gpointer take_sites(gpointer data)
{
    Job *job = data;
    const GPtrArray *sites = job->forecast->recording->sites;
    for (guint i; (i = (guint)g_atomic_int_add(&job->next_site, 1)) < sites->len;) {
        const TcSite *site = sites->pdata[i];
        double share = job->in_sites > 0 ? site->seconds / job->in_sites : 0;
        const TcSetting setting = setting_for(site, job->question, share);
        g_array_index(job->forecast->sites, TcSiteForecast, i) = forecast_site(
            site, &setting, job->question, (1.0 / sites->len + share) / 2, job->growth);
    }
    return NULL;
}

/* No site's forecast depends on another's, so threads share them out. One that cannot be started
 * only leaves more to the others. */
static void forecast_sites(TcForecast *forecast, const TcQuestion *question, double *growth)
{
    const GPtrArray *sites = forecast->recording->sites;
    Job job = {.forecast = forecast, .question = question, .growth = growth};
    for (guint i = 0; i < sites->len; i++)
        job.in_sites += ((TcSite *)sites->pdata[i])->seconds;
    g_array_set_size(forecast->sites, sites->len);
    GThread *others[MOST_WORKERS] = {0};
    guint workers = MIN(MIN(sites->len / SITES_PER_WORKER, g_get_num_processors()), MOST_WORKERS);
    for (guint i = 1; i < workers; i++)
        others[i] = g_thread_try_new("forecast", take_sites, &job, NULL);
    take_sites(&job);
    for (guint i = 1; i < workers; i++)
        if (others[i])
            g_thread_join(others[i]);
}

/* Turns each context's own growth into its seconds. It also grows with those around it, and by what
 * those inside it do. Returns the program's growth, in seconds. */
static double apply_growth(const GPtrArray *contexts, double *seconds)
{
    g_autofree double *factors = g_memdup2(seconds, contexts->len * sizeof *seconds);
    g_autofree double *added = g_new0(double, contexts->len + 1);
    double program = 0;
    for (guint i = 0; i < contexts->len; i++) {
        const TcContext *context = contexts->pdata[i];
        factors[i] *= context->parent ? factors[context->parent->index] : 1;
    }
    for (guint i = contexts->len; i-- > 0;) {
        const TcContext *context = contexts->pdata[i];
        seconds[i] = context->seconds * factors[i] + added[i];
        if (context->parent)
            added[context->parent->index] +=
                seconds[i] - context->seconds * factors[context->parent->index];
        else
            program += seconds[i] - context->seconds;
    }
    return program;
}

/* A rank follows the plan, which has left the dependent sites out. */
static TcIndependence independence_of(const TcQuestion *question, guint site)
{
    return question->independence && !question->plan ? question->independence[site] : TC_UNCHECKED;
}

static double unchecked_share(const TcPredictedSites *whole, const TcQuestion *question,
                              const TcProgramForecast *program)
{
    guint count = whole->recording->sites->len, unchecked = 0;
    g_autofree gboolean *checked = g_new0(gboolean, count + 1);
    for (guint i = 0; i < count; i++) {
        checked[i] = program->threaded[i] && independence_of(question, i) == TC_INDEPENDENT;
        unchecked += program->threaded[i] && !checked[i];
    }
    if (!unchecked)
        return 0;
    double speedup[TC_ESTIMATES];
    tc_program_follow(whole, checked, speedup);
    return CLAMP(1 - (1 - 1 / speedup[TC_LIKELY]) / (1 - 1 / program->speedup[TC_LIKELY]), 0, 1);
}

static void set_team_costs(TcPredictedSites *whole, const TcQuestion *question, guint threads)
{
    for (TcEstimate estimate = 0; estimate < TC_ESTIMATES; estimate++) {
        TcCosts costs = tc_costs_for(question->machine, question->runtime, threads, estimate);
        whole->start[estimate] = costs.start + costs.wake;
        whole->transfer[estimate] = costs.transfer / TRACE_CACHE_LINE;
        whole->movable_bytes[estimate] = tc_movable_bytes(question->machine, estimate);
    }
}

TcForecast *tc_forecast_new(const TcRecording *recording, double seconds,
                            const TcQuestion *question)
{
    guint count = recording->sites->len;
    TcForecast *forecast = g_new(TcForecast, 1);
    forecast->recording = recording;
    forecast->sites = g_array_new(FALSE, FALSE, sizeof(TcSiteForecast));
    forecast->program = g_array_new(FALSE, FALSE, sizeof(TcProgramForecast));
    g_array_set_clear_func(forecast->sites, clear_site);
    g_array_set_clear_func(forecast->program, clear_program);

    g_autofree double *context_seconds = g_new0(double, recording->contexts->len + 1);
    forecast_sites(forecast, question, context_seconds);

    forecast->seconds = seconds + apply_growth(recording->contexts, context_seconds);
    for (guint i = 0; i < recording->contexts->len; i++)
        g_array_index(forecast->sites, TcSiteForecast,
                      ((TcContext *)recording->contexts->pdata[i])->site->index)
            .seconds += context_seconds[i];

    g_autofree const TcPrediction **predictions = g_new0(const TcPrediction *, count + 1);
    for (guint k = 0; k < question->threads->len; k++) {
        for (guint i = 0; i < count; i++)
            predictions[i] =
                independence_of(question, i) == TC_DEPENDENT
                    ? NULL
                    : &g_array_index(g_array_index(forecast->sites, TcSiteForecast, i).predictions,
                                     TcPrediction, k);
        TcProgramForecast program = {.threaded = g_new0(gboolean, count + 1),
                                     .advice = g_new0(TcAdvice, count + 1)};
        TcPredictedSites whole = {.recording = recording,
                                  .seconds = forecast->seconds,
                                  .context_seconds = context_seconds,
                                  .predictions = predictions,
                                  .contention = question->plan ? NULL : question->contention};
        set_team_costs(&whole, question, g_array_index(question->threads, guint, k));
        if (question->plan) {
            follow_plan(recording, question, k, program.threaded);
            tc_program_follow(&whole, program.threaded, program.speedup);
        } else {
            tc_program_predict(&whole, program.threaded, program.advice, program.speedup);
            program.unchecked_share = unchecked_share(&whole, question, &program);
        }
        g_array_append_val(forecast->program, program);
    }
    return forecast;
}

void tc_forecast_free(TcForecast *forecast)
{
    g_array_unref(forecast->sites);
    g_array_unref(forecast->program);
    g_free(forecast);
}
