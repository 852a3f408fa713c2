#include "lib/model/choice.h"

#include <math.h>

/* A schedule must beat a simpler one by this factor: what the model cannot see, such as locality
 * and false sharing, favours the simpler. */
static const double clear_gain = 1.02;

static TcCandidate try(TcSiteModel *model, guint threads, TcScheduleKind kind, guint64 chunk)
{
    TcSchedule schedule = {.kind = kind, .chunk = chunk};
    return (TcCandidate){schedule, tc_site_model_speedup(model, threads, schedule)};
}

static TcCandidate best_dynamic(TcSiteModel *model, const TcSite *site, double iterations,
                                guint threads)
{
    guint64 per_thread = (guint64)fmin(
        iterations * (double)site->tasks / (double)MAX(site->instances, 1) / threads, 1e9);
    TcCandidate best = try(model, threads, TC_DYNAMIC, 0);
    for (guint64 chunk = 4; chunk <= MIN(per_thread / 2, 1 << 16); chunk *= 4) {
        TcCandidate next = try(model, threads, TC_DYNAMIC, chunk);
        if (next.speedup * clear_gain < best.speedup)
            break;
        if (next.speedup > best.speedup * 1.002)
            best = next;
        if (best.speedup * 1.002 > threads)
            break;
    }
    return best;
}

TcSchedule tc_choose_schedule(TcSiteModel *model, const TcSite *site, double iterations,
                              guint threads, GArray *compared)
{
    const TcTaskFacts *facts = tc_site_model_facts(model);
    /* Simplest first. Recursion is written with tasks. */
    const TcSchedule order[] = {{.kind = TC_TASKS},
                                {.kind = TC_STATIC},
                                {.kind = TC_DYNAMIC},
                                {.kind = TC_GUIDED},
                                {.kind = TC_STATIC, .chunk = 1},
                                {.kind = TC_TASKS}};
    guint first = facts->nested_tasks ? 0 : 1;
    guint end = G_N_ELEMENTS(order) - (facts->nested_tasks || !facts->explicit_tasks);
    TcCandidate best = {order[first], 0};
    for (guint i = first; i < end && (compared || best.speedup * clear_gain < threads); i++) {
        TcCandidate next = order[i].kind == TC_DYNAMIC
                               ? best_dynamic(model, site, iterations, threads)
                               : try(model, threads, order[i].kind, order[i].chunk);
        if (compared)
            g_array_append_val(compared, next);
        if (next.speedup > best.speedup * clear_gain)
            best = next;
    }
    return best.schedule;
}
