#include "lib/model/choice.h"

#include <math.h>

/* A schedule must beat a simpler one by this factor: what the model cannot see favours the simpler.
 */
static const double clear_gain = 1.02;

/* For each thread, so that a dynamic schedule can still even out what the next input brings. */
enum { FEWEST_CHUNKS = 8 };

typedef struct {
    TcSiteModel *model;
    guint threads;
    double tasks;    /* in an instance */
    double boundary; /* what one between two threads' chunks may cost, over an instance's serial
                        time */
    double ceiling, to_beat; /* a speedup that no loop schedule passes; the merit that one needs */
} Search;

typedef struct {
    TcCandidate candidate;
    double merit;
} Trial;

static double count_chunks(const Search *search, TcSchedule schedule)
{
    if (schedule.kind == TC_GUIDED)
        return fmin(search->threads * log1p(search->tasks), search->tasks);
    return schedule.kind == TC_TASKS || (schedule.kind == TC_STATIC && !schedule.chunk)
               ? 0
               : search->tasks / (double)MAX(schedule.chunk, 1);
}

/* Neighbouring iterations mostly write neighbouring elements. So wherever two threads' chunks meet,
 * a cache line may have to be handed over. */
static double merit_of(const Search *search, TcSchedule schedule, double speedup)
{
    return 1 / (1 / speedup + count_chunks(search, schedule) * search->boundary / search->threads);
}

/* Replaying small chunks is most of a report's time, so one that cannot be chosen gets no merit. */
static Trial try(const Search *search, TcSchedule schedule)
{
    if (schedule.kind != TC_TASKS && merit_of(search, schedule, search->ceiling) <= search->to_beat)
        return (Trial){{schedule, 0}, 0};
    double speedup = tc_site_model_speedup(search->model, search->threads, schedule);
    return (Trial){{schedule, speedup}, merit_of(search, schedule, speedup)};
}

static Trial try_static(Search *search, gboolean shows_all)
{
    double speedup = tc_site_model_static_speedup(search->model, search->threads, &search->ceiling);
    search->to_beat = shows_all ? 0 : speedup * TC_WORTHWHILE_SPEEDUP;
    return (Trial){{{.kind = TC_STATIC}, speedup}, speedup};
}

/* The largest chunk that is not clearly worse than the best. */
static Trial best_dynamic(const Search *search)
{
    guint64 per_thread = (guint64)fmin(search->tasks / search->threads, 1e9);
    Trial chosen = try(search, (TcSchedule){.kind = TC_DYNAMIC});
    double best = chosen.merit;
    for (guint64 chunk = 4; chunk <= MIN(per_thread / FEWEST_CHUNKS, 1 << 16); chunk *= 4) {
        Trial next = try(search, (TcSchedule){.kind = TC_DYNAMIC, .chunk = chunk});
        if (next.merit * clear_gain < best)
            break;
        best = fmax(best, next.merit);
        chosen = next;
    }
    return chosen;
}

/* An interruption makes one instance look unequal, where real imbalance comes back. And a site that
 * comes back finds its data in each core's cache only if the threads keep their iterations. */
static gboolean beats_static(const Search *search, Trial trial, Trial plain)
{
    const double margin = TC_WORTHWHILE_SPEEDUP;
    return trial.merit > plain.merit * margin &&
           tc_site_model_share_gaining(search->model, search->threads, trial.candidate.schedule,
                                       margin) > 0.5;
}

/* A boundary costs far more than one hand-over if tasks keep writing beside it. */
static gboolean is_better(const Search *search, Trial trial, Trial best)
{
    gboolean has_fewer_boundaries = trial.candidate.schedule.kind == TC_GUIDED &&
                                    count_chunks(search, trial.candidate.schedule) <
                                        count_chunks(search, best.candidate.schedule);
    return has_fewer_boundaries ? trial.merit * clear_gain > best.merit
                                : trial.merit > best.merit * clear_gain;
}

TcSchedule tc_choose_schedule(TcSiteModel *model, const TcSite *site, const TcSetting *setting,
                              guint threads, GArray *compared)
{
    const TcTaskFacts *facts = tc_site_model_facts(model);
    const TcWhatIf *what_if = &setting->what_if;
    double instances = (double)MAX(site->instances, 1),
           seconds = site->seconds / instances * what_if->iterations * what_if->time,
           handover = tc_machine_costs(setting->machine, setting->runtime, threads).handover;
    Search search = {model,
                     threads,
                     what_if->iterations * (double)site->tasks / instances,
                     seconds > 0 ? handover / seconds : 0,
                     threads,
                     0};
    /* Simplest first. Recursion is written with tasks. */
    const TcSchedule order[] = {{.kind = TC_TASKS},
                                {.kind = TC_STATIC},
                                {.kind = TC_DYNAMIC},
                                {.kind = TC_GUIDED},
                                {.kind = TC_STATIC, .chunk = 1},
                                {.kind = TC_TASKS}};
    guint first = facts->nested_tasks ? 0 : 1;
    guint end = G_N_ELEMENTS(order) - (facts->nested_tasks || !facts->explicit_tasks);
    Trial best = {{order[first], 0}, 0}, plain = best;
    for (guint i = first; i < end; i++) {
        if (!compared && best.merit * clear_gain >= threads &&
            best.candidate.schedule.kind != TC_DYNAMIC)
            break;
        Trial next = i == 1                        ? try_static(&search, compared != NULL)
                     : order[i].kind == TC_DYNAMIC ? best_dynamic(&search)
                                                   : try(&search, order[i]);
        if (compared)
            g_array_append_val(compared, next.candidate);
        plain = i == 1 ? next : plain;
        if (is_better(&search, next, best) &&
            (i <= 1 || order[i].kind == TC_TASKS || beats_static(&search, next, plain)))
            best = next;
    }
    return best.candidate.schedule;
}
