#include "lib/report/ranks.h"

#include "lib/base/words.h"
#include "lib/model/slowest.h"
#include "lib/report/run.h"
#include "lib/result/combine.h"
#include "lib/result/mpi_time.h"

#include <math.h>
#include <string.h>

/* Of more ranks, only those that look slowest have their own tasks replayed. The rest are taken to
 * gain in each site what all ranks together do. */
enum { MOST_REPLAYED = 32 };

static json_t *describe_part(const TcPart *part, gboolean surveyed)
{
    return json_pack("{si so ss so so so}", "rank", (int)part->rank, "host",
                     tc_json_text(part->host), "ending",
                     tc_report_ending(part->ending, part->running), "seconds",
                     tc_json_number(part->seconds), surveyed ? "cpu_seconds" : "site_seconds",
                     tc_json_number(surveyed ? part->cpu_seconds : part->site_seconds),
                     "mpi_seconds", tc_json_number(part->mpi_seconds));
}

void tc_report_add_ranks(json_t *report, const TcResult *result)
{
    const TcManifest *manifest = result->manifest;
    if (!result->parts && !manifest->ranks)
        return;
    json_t *ranks = json_array();
    double longest = 0;
    for (guint i = 0; i < (result->parts ? result->parts->len : 1); i++) {
        TcPart part = result->parts ? g_array_index(result->parts, TcPart, i)
                                    : tc_part_describe(result, manifest->rank);
        json_array_append_new(ranks, describe_part(&part, manifest->sample_rate > 0));
        longest = fmax(longest, part.seconds);
    }
    g_autoptr(GArray) missing = tc_result_missing_ranks(result);
    g_autofree char *names = missing->len ? tc_words_ranges(missing, G_MAXUINT) : NULL;
    json_object_set_new(report, "mpi",
                        json_pack("{si sb si so so so}", "size", (int)manifest->ranks, "combined",
                                  result->parts != NULL, "ranks_per_node",
                                  (int)MAX(manifest->node_ranks, 1), "seconds",
                                  tc_json_number(longest), "missing", tc_json_text(names), "ranks",
                                  ranks));
}

void tc_report_add_spread(json_t *object, const TcSite *site)
{
    const TcSpread *spread = &site->spread;
    if (spread->ranks)
        json_object_set_new(
            object, "ranks",
            json_pack("{si so si so so si}", "count", (int)spread->ranks, "least_seconds",
                      tc_json_number(spread->least), "least_rank", (int)spread->least_rank,
                      "mean_seconds", tc_json_number(site->seconds / spread->ranks), "most_seconds",
                      tc_json_number(spread->most), "most_rank", (int)spread->most_rank));
}

/* Fills in one forecast for each number of threads. */
static void predict_rank(const TcResult *launch, guint index, const TcQuestion *question,
                         TcRankForecast *forecasts)
{
    guint rank = g_array_index(launch->parts, TcPart, index).rank;
    g_autoptr(TcResult) part = tc_result_open_part(launch, rank);
    /* Ranks differ in how long they wait inside a site. */
    TcQuestion asked = *question;
    g_autofree TcContention *contention =
        g_memdup2(question->contention, launch->recording->sites->len * sizeof *contention);
    if (contention)
        tc_find_mpi_time(part, launch->recording, contention);
    asked.contention = contention;
    g_autoptr(TcForecast) own = tc_forecast_new(part->recording, part->seconds, &asked);
    TcMpiTime mpi = tc_mpi_time(part);
    for (guint i = 0; i < own->program->len; i++) {
        forecasts[i] = (TcRankForecast){.rank = rank,
                                        .seconds = own->seconds,
                                        .mpi_seconds = isnan(mpi.seconds) ? 0 : mpi.seconds,
                                        .doubtful_seconds = mpi.doubtful_seconds};
        memcpy(forecasts[i].speedup, g_array_index(own->program, TcProgramForecast, i).speedup,
               sizeof forecasts[i].speedup);
    }
}

static int slowest_first(gconstpointer first, gconstpointer second)
{
    double a = tc_rank_threaded_work(*(TcRankForecast *const *)first, TC_LIKELY),
           b = tc_rank_threaded_work(*(TcRankForecast *const *)second, TC_LIKELY);
    return (a < b) - (a > b);
}

/* A row for each rank, with a forecast for each number of threads. */
static TcRankForecast *predict_all(const TcResult *launch, TcQuestion question)
{
    gsize count = launch->parts->len, row = question.threads->len;
    TcRankForecast *forecasts = g_new0(TcRankForecast, count * row);
    g_autoptr(GPtrArray) order = g_ptr_array_new();
    question.as_planned = count > MOST_REPLAYED;
    question.plan_users = MIN(count, MOST_REPLAYED);
    for (gsize i = 0; i < count; i++) {
        predict_rank(launch, i, &question, forecasts + i * row);
        g_ptr_array_add(order, forecasts + i * row + question.focus);
    }
    g_ptr_array_sort(order, slowest_first);
    question.as_planned = FALSE;
    for (guint i = 0; count > MOST_REPLAYED && i < MOST_REPLAYED; i++) {
        gsize index = ((TcRankForecast *)order->pdata[i] - forecasts) / row;
        predict_rank(launch, index, &question, forecasts + index * row);
    }
    return forecasts;
}

void tc_report_predict_ranks(json_t *report, const TcResult *result, const TcQuestion *question,
                             TcForecast *forecast)
{
    tc_report_add_ranks(report, result);
    if (!result->parts || !tc_recording_has_data(result->recording))
        return;
    json_t *mpi = json_object_get(report, "mpi");
    TcQuestion planned = *question;
    planned.plan = forecast;
    planned.illustrated = FALSE;
    g_autofree TcRankForecast *forecasts = predict_all(result, planned);
    gsize row = question->threads->len;
    for (gsize k = 0; k < row; k++) {
        TcSlowestRank slowest = {0};
        for (gsize i = 0; i < result->parts->len; i++)
            tc_slowest_rank_add(&slowest, &forecasts[i * row + k]);
        tc_slowest_rank_speedup(&slowest,
                                g_array_index(forecast->program, TcProgramForecast, k).speedup);
        if (k == question->focus)
            json_object_set_new(mpi, "slowest_rank", json_integer(slowest.rank));
    }
    for (gsize i = 0; i < result->parts->len; i++)
        json_object_set_new(
            json_array_get(json_object_get(mpi, "ranks"), i), "speedup",
            tc_json_number(forecasts[i * row + question->focus].speedup[TC_LIKELY]));
}
