#include "lib/model/period.h"

/* A period must explain this share of the variance, after allowing for its own degrees of freedom.
 * Chance alone does that for fewer than one run of random costs in a hundred. */
static const double least_explained = 0.6;

/* A multiple of the true period fits as well as it does, so a longer one must leave clearly less.
 */
static const double longer_must_leave = 0.5;

/* The variance that is left once each phase has its own mean. */
static double unexplained(const double *seconds, guint count, guint64 first, guint period,
                          double *means)
{
    guint members[TC_MAX_PERIOD] = {0};
    for (guint phase = 0; phase < period; phase++)
        means[phase] = 0;
    for (guint i = 0, phase = first % period; i < count;
         i++, phase = phase + 1 == period ? 0 : phase + 1) {
        means[phase] += seconds[i];
        members[phase]++;
    }
    for (guint phase = 0; phase < period; phase++)
        means[phase] /= members[phase];
    double squares = 0;
    for (guint i = 0, phase = first % period; i < count;
         i++, phase = phase + 1 == period ? 0 : phase + 1)
        squares += (seconds[i] - means[phase]) * (seconds[i] - means[phase]);
    return squares / (count - period);
}

gboolean tc_period_find(const double *seconds, guint count, guint64 first, TcPeriod *pattern)
{
    double means[TC_MAX_PERIOD];
    if (count < 4)
        return FALSE;
    double variance = unexplained(seconds, count, first, 1, means);
    double to_beat = variance * (1 - least_explained), negligible = variance * 1e-9;
    guint best = 0;
    if (variance <= means[0] * means[0] * 1e-12)
        return FALSE;
    for (guint period = 2; period <= MIN(TC_MAX_PERIOD, count / 2) && to_beat > negligible;
         period++) {
        double left = unexplained(seconds, count, first, period, means);
        if (left < to_beat) {
            best = period;
            to_beat = left * longer_must_leave;
        }
    }
    if (!best)
        return FALSE;
    unexplained(seconds, count, first, best, means);
    *pattern = (TcPeriod){.period = best};
    for (guint phase = 0; phase < best; phase++)
        pattern->before[phase + 1] = pattern->before[phase] + means[phase];
    double scale = best / pattern->before[best];
    for (guint phase = 1; phase <= best; phase++)
        pattern->before[phase] *= scale;
    return TRUE;
}

/* Four places in a row suggest a period. Chance gives them so large a common divisor once in some
 * thousands, and then does not bring a tenth of all the others into step. */
void tc_period_mark_recurring(TcOutlier *outliers, guint count)
{
    enum { IN_A_ROW = 4, SHORTEST = 32, MOST_TRIES = 32 };
    g_autofree const TcOutlier **exact = g_new(const TcOutlier *, count + 1);
    guint known = 0;
    for (guint i = 0; i < count; i++)
        if (outliers[i].count == 1)
            exact[known++] = &outliers[i];
    for (guint first = 0, tries = 0; first + IN_A_ROW <= known && tries < MOST_TRIES; first++) {
        guint64 period = 0;
        for (guint i = first + 1; i < first + IN_A_ROW; i++)
            period = tc_greatest_divisor(exact[i]->first - exact[first]->first, period);
        if (period < SHORTEST || exact[first]->recurs)
            continue;
        guint64 phase = exact[first]->first % period;
        guint in_step = 0;
        for (guint i = 0; i < known; i++)
            in_step += exact[i]->first % period == phase;
        for (TcOutlier *at = outliers; in_step * 10 >= known && at < outliers + count; at++)
            at->recurs |= (phase + period - at->first % period) % period < at->count;
        tries++;
    }
}
