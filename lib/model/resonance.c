#include "lib/model/resonance.h"

#include <math.h>
#include <stdlib.h>

enum {
    SPIKE = 4,          /* times the upper quartile of its run */
    SETTLING_TASKS = 2, /* at the start of a run, which the recorder's waking slows */
    SORTED_TASKS = 31,  /* from which that is taken */
    UPPER_QUARTILE = SORTED_TASKS * 3 / 4,
    MOST_EXACT = 1 << 13 /* times that are kept */
};

/* Of the merged time. Less than this in spikes is not worth a doubt. */
static const double least_spike_share = 0.02;

typedef struct {
    guint64 task;
    double cost; /* seconds beyond its surroundings; for a spike, then scaled to at most 1 */
    guint run;
} Mark;

struct TcResonance {
    const TcLoopCosts *loop;
    GArray *exact, *spikes; /* Mark, in order */
    GArray *guesses;        /* Mark: peaks whose place is not known */
    GArray *crests;         /* Mark: peaks that are no spikes */
    double merged_tasks, merged_seconds;
    double block_tasks;    /* the length of the block that a merged task is in, on average */
    double hidden_seconds; /* of the spikes among them whose place is not known */
};

typedef struct {
    guint first, end; /* segments */
    double middle;    /* task */
    double limit;     /* above which a task is a spike */
    double mean;      /* of the others */
} Run;

static int rising(const void *first, const void *second)
{
    double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

static const TcSegment *segment_at(const TcLoopCosts *loop, guint index)
{
    return tc_loop_costs_segment(loop, index);
}

/* A task's seconds, without the short period that the block next to its run already follows. */
static double plain_cost(const TcLoopCosts *loop, const Run *run, guint index)
{
    const TcSegment *task = segment_at(loop, index);
    const TcPeriod *pattern = segment_at(loop, run->first ? run->first - 1 : run->end)->pattern;
    double weight = pattern ? tc_period_before(pattern, task->first + 1) -
                                  tc_period_before(pattern, task->first)
                            : 1;
    return weight > 0 ? task->seconds / weight : task->seconds;
}

static void measure_run(const TcLoopCosts *loop, Run *run)
{
    double some[SORTED_TASKS], sum = 0, count = 0;
    for (guint i = 0; i < SORTED_TASKS; i++)
        some[i] = plain_cost(loop, run, run->first + i * (run->end - run->first) / SORTED_TASKS);
    qsort(some, SORTED_TASKS, sizeof *some, rising);
    run->limit = SPIKE * some[UPPER_QUARTILE];
    for (guint i = run->first; i < run->end; i++) {
        double cost = plain_cost(loop, run, i);
        sum += cost <= run->limit ? cost : 0;
        count += cost <= run->limit;
    }
    run->mean = sum / count;
    run->middle = (double)segment_at(loop, run->first)->first + (run->end - run->first) / 2.0;
}

static GArray *find_runs(const TcLoopCosts *loop)
{
    GArray *runs = g_array_new(FALSE, FALSE, sizeof(Run));
    for (Run run = {0}; tc_loop_costs_next_run(loop, &run.first, &run.end);) {
        measure_run(loop, &run);
        g_array_append_val(runs, run);
    }
    return runs;
}

/* The usual task at some place, between the runs on either side. */
static double usual_at(const Run *run, const Run *last, double task)
{
    if (run == last || task <= run->middle)
        return run->mean;
    return run->mean + (run[1].mean - run->mean) *
                           fmin((task - run->middle) / (run[1].middle - run->middle), 1);
}

static void read_segments(TcResonance *resonance, const TcLoopCosts *loop, const GArray *runs)
{
    const Run *run = (const Run *)runs->data, *last = runs->len ? run + runs->len - 1 : NULL;
    double merged = 0, squares = 0, guessed = 0, placed = 0, usual_seconds = 0;
    for (guint i = 0; i < loop->segments->len; i++) {
        const TcSegment *segment = segment_at(loop, i);
        while (last && run < last && (double)segment->first > run[1].middle)
            run++;
        double usual = last ? usual_at(run, last, (double)segment->first) : segment->mean;
        if (segment->count == 1) {
            const Run *own = last && run < last && i >= run[1].first ? run + 1 : run;
            gboolean in_run = last && own->first <= i && i < own->end;
            if (in_run ? i >= own->first + SETTLING_TASKS && plain_cost(loop, own, i) > own->limit
                       : !loop->patterns->len && segment->seconds > SPIKE * usual)
                g_array_append_val(
                    resonance->spikes,
                    ((Mark){.task = segment->first, .cost = fmax(segment->seconds - usual, 0)}));
            continue;
        }
        merged += segment->seconds;
        resonance->merged_tasks += (double)segment->count;
        squares += (double)segment->count * (double)segment->count;
        usual_seconds += usual * (double)segment->count;
        Mark peak = {.task = segment->first + segment->peak_at, .cost = segment->peak_extra};
        if (peak.cost <= 0)
            continue;
        if (segment->peak_is_guessed) {
            guessed += peak.cost;
            g_array_append_val(resonance->guesses, peak);
        } else if (peak.cost > (SPIKE - 1) * usual && peak.cost > segment->mean) {
            placed += peak.cost;
            g_array_append_val(resonance->spikes, peak);
        } else {
            g_array_append_val(resonance->crests, peak);
        }
    }
    double hidden =
        resonance->spikes->len ? fmax(merged - usual_seconds - placed, guessed) : guessed;
    resonance->hidden_seconds = hidden > least_spike_share * merged ? hidden : 0;
    resonance->merged_seconds = merged;
    resonance->block_tasks = squares / resonance->merged_tasks;
}

/* Keeps how far each exact time is from what it would have become, had it been merged too. */
static void read_runs(TcResonance *resonance, const TcLoopCosts *loop, const GArray *runs)
{
    guint64 reach = (guint64)(resonance->block_tasks / 2) + 1;
    for (guint number = 0; number < runs->len && resonance->exact->len < MOST_EXACT; number++) {
        const Run *run = &g_array_index(runs, Run, number);
        for (guint i = run->first + SETTLING_TASKS; i < MIN(run->end, run->first + MOST_EXACT);
             i++) {
            guint64 task = segment_at(loop, i)->first, first = task - MIN(task, reach),
                    end = MIN(task + reach, loop->tasks);
            double cost = plain_cost(loop, run, i),
                   around = tc_loop_costs_seconds(loop, first, end) / (double)(end - first);
            if (cost <= run->limit)
                g_array_append_val(resonance->exact, ((Mark){task, cost - around, number}));
        }
    }
}

/* An interruption may be far longer than the spikes that recur, and must not outvote them. */
static void level_spikes(GArray *spikes)
{
    if (!spikes->len)
        return;
    g_autofree double *costs = g_new(double, spikes->len);
    for (guint i = 0; i < spikes->len; i++)
        costs[i] = g_array_index(spikes, Mark, i).cost;
    qsort(costs, spikes->len, sizeof *costs, rising);
    double left = 0, high = 0; /* half of their time is in spikes no longer than `high` */
    for (guint i = 0; i < spikes->len; i++)
        left += costs[i] / 2;
    for (guint i = 0; i < spikes->len && left > 0; i++)
        left -= high = costs[i];
    for (guint i = 0; i < spikes->len; i++) {
        Mark *spike = &g_array_index(spikes, Mark, i);
        spike->cost = high > 0 ? fmin(spike->cost / high, 1) : 1;
    }
}

TcResonance *tc_resonance_new(const TcLoopCosts *loop)
{
    if (loop->segments->len == loop->tasks)
        return NULL;
    TcResonance *resonance = g_new(TcResonance, 1);
    *resonance = (TcResonance){.loop = loop,
                               .guesses = g_array_new(FALSE, FALSE, sizeof(Mark)),
                               .crests = g_array_new(FALSE, FALSE, sizeof(Mark)),
                               .exact = g_array_new(FALSE, FALSE, sizeof(Mark)),
                               .spikes = g_array_new(FALSE, FALSE, sizeof(Mark))};
    g_autoptr(GArray) runs = find_runs(loop);
    read_segments(resonance, loop, runs);
    level_spikes(resonance->spikes);
    if (!loop->patterns->len)
        read_runs(resonance, loop, runs);
    return resonance;
}

void tc_resonance_free(TcResonance *resonance)
{
    g_array_unref(resonance->exact);
    g_array_unref(resonance->spikes);
    g_array_unref(resonance->guesses);
    g_array_unref(resonance->crests);
    g_free(resonance);
}

/* Whether chance alone would give a chi-square this large less than about once in a thousand. */
static gboolean is_significant(double chi_square, double freedom)
{
    return chi_square > freedom + 5 * sqrt(2 * freedom) + 5;
}

/* Undoes the replay's giving each peak to one thread, where an estimate stands for those too. */
static void spread_peaks(const GArray *peaks, guint threads, guint64 chunk, double share,
                         double *seconds)
{
    double all = 0;
    for (guint i = 0; i < peaks->len; i++) {
        const Mark *peak = &g_array_index(peaks, Mark, i);
        seconds[peak->task / chunk % threads] -= share * peak->cost;
        all += share * peak->cost;
    }
    for (guint thread = 0; thread < threads; thread++)
        seconds[thread] += all / threads;
}

/* Turns loads into shares of the hidden spikes. What every thread has is interruptions. A period
 * gives as many to each thread that it reaches, so differences that chance explains are dropped. */
static void share_out(double *loads, guint threads, double least, double most, double weight)
{
    double reached = 0, all = 0, squares = 0;
    for (guint thread = 0; thread < threads; thread++) {
        loads[thread] = loads[thread] - least > (most - least) / 8 ? loads[thread] - least : 0;
        reached += loads[thread] > 0;
        all += loads[thread];
        squares += loads[thread] * loads[thread];
    }
    gboolean differ = is_significant((squares * reached / all - all) / weight, reached - 1);
    for (guint thread = 0; thread < threads; thread++)
        loads[thread] = differ ? loads[thread] / all : (loads[thread] > 0) / reached;
}

static gboolean add_spikes(const TcResonance *resonance, guint threads, guint64 chunk,
                           double blurred, gboolean is_best_case, double *seconds)
{
    if (resonance->hidden_seconds <= 0)
        return FALSE;
    g_autofree double *loads = g_new0(double, threads);
    double all = 0, squares = 0, between = 0, least = INFINITY, most = 0;
    for (guint i = 0; i < resonance->spikes->len; i++) {
        const Mark *spike = &g_array_index(resonance->spikes, Mark, i);
        loads[spike->task / chunk % threads] += spike->cost;
        all += spike->cost;
        squares += spike->cost * spike->cost;
    }
    if (all <= 0)
        loads[0] = all = squares = 1;
    for (guint thread = 0; thread < threads; thread++) {
        between += pow(loads[thread] - all / threads, 2);
        least = fmin(least, loads[thread]);
        most = fmax(most, loads[thread]);
    }
    gboolean is_seen = all * all > 1.5 * squares &&
                       is_significant(between * threads / squares, threads - 1),
             is_likely = most > 0.75 * all && !is_best_case;
    if (!is_seen && !is_likely)
        return FALSE;
    spread_peaks(resonance->guesses, threads, chunk, blurred, seconds);
    share_out(loads, threads, least, most, squares / all);
    for (guint thread = 0; thread < threads; thread++)
        seconds[thread] += blurred * resonance->hidden_seconds * (loads[thread] - 1.0 / threads);
    return TRUE;
}

typedef struct {
    double count, sum;
} Tally;

/* An analysis of variance over the threads. The part of a chunk that one run holds is one
 * observation, since its tasks share whatever disturbed that run. */
static gboolean add_slopes(const TcResonance *resonance, guint threads, guint64 chunk,
                           double blurred, double *seconds)
{
    g_autofree Tally *tallies = g_new0(Tally, threads);
    Tally all = {0};
    double squares = 0, between = 0, seen = 0;
    const Mark *mark = (const Mark *)resonance->exact->data, *end = mark + resonance->exact->len;
    while (mark < end) {
        const Mark *first = mark;
        guint64 number = first->task / chunk;
        double cost = 0;
        for (; mark < end && mark->run == first->run && mark->task < (number + 1) * chunk; mark++)
            cost += mark->cost;
        cost /= (double)(mark - first);
        Tally *tally = &tallies[number % threads];
        *tally = (Tally){tally->count + 1, tally->sum + cost};
        all = (Tally){all.count + 1, all.sum + cost};
        squares += cost * cost;
    }
    double mean = all.sum / all.count, level = 0;
    for (const Tally *tally = tallies; tally < tallies + threads; tally++) {
        double step = tally->count ? tally->sum / tally->count - mean : 0;
        between += tally->count * step * step;
        level += step / threads;
        seen += tally->count > 0;
    }
    double within = squares - all.count * mean * mean - between, freedom = all.count - seen,
           task = resonance->merged_seconds / resonance->merged_tasks;
    if (seen < 2 || freedom < 8 || between <= 1e-4 * all.count * task * task)
        return FALSE;
    double chi_square = between / fmax(within / freedom, 1e-12 * between);
    if (!is_significant(chi_square / (1 + 8 / freedom), seen - 1))
        return FALSE;
    spread_peaks(resonance->crests, threads, chunk, blurred, seconds);
    double trust = 1 - (seen - 1) / chi_square;
    for (guint thread = 0; thread < threads; thread++) {
        const Tally *tally = &tallies[thread];
        double step = tally->count ? tally->sum / tally->count - mean : 0;
        seconds[thread] += blurred * resonance->merged_tasks / threads * trust * (step - level);
    }
    return TRUE;
}

/* The share of the merged tasks whose block spans several chunks. The others' time already goes to
 * about the right thread. */
static double blurred_share(const TcResonance *resonance, guint64 chunk)
{
    double tasks = 0;
    for (guint i = 0; i < resonance->loop->segments->len; i++) {
        guint64 count = segment_at(resonance->loop, i)->count;
        tasks += count > chunk ? (double)count : 0;
    }
    return tasks / resonance->merged_tasks;
}

gboolean tc_resonance_add(const TcResonance *resonance, guint threads, guint64 chunk,
                          gboolean is_best_case, double *seconds)
{
    if (!resonance || threads < 2)
        return FALSE;
    double blurred = blurred_share(resonance, chunk);
    if (blurred <= 0)
        return FALSE;
    gboolean spikes = add_spikes(resonance, threads, chunk, blurred, is_best_case, seconds);
    return (resonance->exact->len && add_slopes(resonance, threads, chunk, blurred, seconds)) ||
           spikes;
}
