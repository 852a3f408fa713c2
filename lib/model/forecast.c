#include "lib/model/forecast.h"

#include "lib/model/program.h"

/* Steps for one prediction of all sites, shared out by their time. It keeps a report within a
 * second. */
enum { EFFORT = 1 << 16 };

static void clear_site(gpointer data)
{
    TcSiteForecast *site = data;
    g_array_unref(site->predictions);
    g_array_unref(site->compared);
}

static void clear_program(gpointer data)
{
    g_free(((TcProgramForecast *)data)->threaded);
}

static TcSiteForecast forecast_site(const TcSite *site, const TcSetting *setting,
                                    const TcQuestion *question)
{
    g_autoptr(TcSiteModel) model = tc_site_model_new(site, setting);
    TcSiteForecast forecast = {.site = site,
                               .facts = *tc_site_model_facts(model),
                               .predictions = g_array_new(FALSE, FALSE, sizeof(TcPrediction)),
                               .compared = g_array_new(FALSE, FALSE, sizeof(TcCandidate))};
    g_array_set_clear_func(forecast.predictions, (GDestroyNotify)tc_prediction_clear);
    for (guint i = 0; i < question->threads->len; i++) {
        guint threads = g_array_index(question->threads, guint, i);
        TcSchedule schedule =
            question->schedule
                ? *question->schedule
                : tc_choose_schedule(model, site, threads,
                                     i == question->focus ? forecast.compared : NULL);
        TcPrediction prediction = tc_site_model_predict(model, threads, schedule);
        g_array_append_val(forecast.predictions, prediction);
    }
    return forecast;
}

TcForecast *tc_forecast_new(const TcRecording *recording, double seconds,
                            const TcQuestion *question)
{
    guint count = recording->sites->len;
    TcForecast *forecast = g_new(TcForecast, 1);
    forecast->sites = g_array_new(FALSE, FALSE, sizeof(TcSiteForecast));
    forecast->program = g_array_new(FALSE, FALSE, sizeof(TcProgramForecast));
    g_array_set_clear_func(forecast->sites, clear_site);
    g_array_set_clear_func(forecast->program, clear_program);

    double in_sites = 0;
    for (guint i = 0; i < count; i++)
        in_sites += ((TcSite *)recording->sites->pdata[i])->seconds;
    for (guint i = 0; i < count; i++) {
        const TcSite *site = recording->sites->pdata[i];
        const TcSetting setting = {
            .machine = question->machine,
            .runtime = question->runtime,
            .event_seconds = recording->event_seconds,
            .effort = in_sites > 0 ? (guint)(EFFORT * site->seconds / in_sites) : 0};
        TcSiteForecast one = forecast_site(site, &setting, question);
        g_array_append_val(forecast->sites, one);
    }

    g_autofree const TcPrediction **predictions = g_new0(const TcPrediction *, count + 1);
    for (guint k = 0; k < question->threads->len; k++) {
        for (guint i = 0; i < count; i++)
            predictions[i] = &g_array_index(
                g_array_index(forecast->sites, TcSiteForecast, i).predictions, TcPrediction, k);
        TcProgramForecast program = {.threaded = g_new0(gboolean, count + 1)};
        tc_program_predict(recording, seconds, predictions, program.threaded, program.speedup);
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
