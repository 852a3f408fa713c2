#include "lib/model/cyclic.h"

#include <math.h>

typedef struct {
    guint threads;
    guint64 chunk;
    double *steps; /* a thread's total is the sum of the steps up to its own */
} Tally;

static void add_to_one(const Tally *tally, guint thread, double amount)
{
    tally->steps[thread] += amount;
    tally->steps[thread + 1] -= amount;
}

/* Adds `each` for every task before `end`. */
static void add_tasks_before(const Tally *tally, guint64 end, double each)
{
    guint64 chunks = end / tally->chunk, rounds = chunks / tally->threads;
    guint thread = chunks % tally->threads;
    tally->steps[0] += each * (double)((rounds + 1) * tally->chunk);
    tally->steps[thread] -= each * (double)tally->chunk;
    add_to_one(tally, thread, each * (double)(end % tally->chunk));
}

static void add_evenly(const Tally *tally, const TcSegment *segment, double each)
{
    guint64 first = segment->first % (tally->chunk * tally->threads);
    add_tasks_before(tally, first + segment->count, each);
    add_tasks_before(tally, first, -each);
}

/* Round after round, a thread meets the same phases, as far as the period divides a round. */
static void add_pattern(const Tally *tally, const TcPeriod *pattern, double seconds)
{
    if (!pattern || !pattern->period)
        return;
    TcPeriod met = {.period =
                        (guint)tc_greatest_divisor(tally->chunk * tally->threads, pattern->period)};
    for (guint phase = 0; phase < pattern->period; phase++)
        met.before[phase % met.period + 1] +=
            (pattern->before[phase + 1] - pattern->before[phase]) * met.period / pattern->period;
    for (guint phase = 0; phase < met.period; phase++)
        met.before[phase + 1] += met.before[phase];
    for (guint thread = 0; met.period > 1 && thread < tally->threads; thread++) {
        double weight = tc_period_before(&met, (thread + 1) * tally->chunk) -
                        tc_period_before(&met, thread * tally->chunk);
        add_to_one(tally, thread, seconds / tally->threads * (weight / (double)tally->chunk - 1));
    }
}

/* A fixed draw from the normal distribution, by the Box-Muller method over even sequences. */
static double normal_draw(guint index)
{
    double radius = fmod((index + 0.5) * 0.7548776662466927, 1),
           turn = fmod(index * 0.5698402909980532, 1);
    return sqrt(-2 * log(radius)) * cos(2 * G_PI * turn);
}

void tc_cyclic_work(const TcLoopCosts *loop, guint threads, guint64 chunk, double *seconds)
{
    g_assert(threads > 0 && chunk > 0);
    g_autofree double *steps = g_new0(double, 2 * (threads + 1));
    const Tally work = {threads, chunk, steps}, variance = {threads, chunk, steps + threads + 1};
    const TcPeriod *pattern = NULL;
    double patterned = 0;
    for (guint i = 0; i < loop->segments->len; i++) {
        const TcSegment *segment = tc_loop_costs_segment(loop, i);
        double even = segment->seconds - segment->peak_extra;
        if (segment->count == 1) {
            add_to_one(&work, segment->first / chunk % threads, segment->seconds);
            continue;
        }
        add_evenly(&work, segment, even / (double)segment->count);
        add_evenly(&variance, segment, segment->variance);
        add_to_one(&work, (segment->first + segment->peak_at) / chunk % threads,
                   segment->peak_extra);
        if (segment->pattern != pattern) {
            add_pattern(&work, pattern, patterned);
            pattern = segment->pattern;
            patterned = 0;
        }
        patterned += even;
    }
    add_pattern(&work, pattern, patterned);

    /* The spread within blocks makes threads differ by chance. */
    double own = 0, own_variance = 0, total = 0;
    for (guint thread = 0; thread < threads; thread++) {
        own += work.steps[thread];
        own_variance += variance.steps[thread];
        seconds[thread] =
            fmax(seconds[thread] + own + normal_draw(thread) * sqrt(fmax(own_variance, 0)), 0);
        total += seconds[thread];
    }
    for (guint thread = 0; thread < threads && total > 0; thread++)
        seconds[thread] *= loop->task_seconds / total;
}
