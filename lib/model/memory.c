#include "lib/model/memory.h"

#include <math.h>

enum { FEWEST_TRIALS = 3 };

/* A handful of trials may agree by chance, so they are not believed to scatter less than this. */
static const double least_deviation = 0.15;

/* What the probe shows for programs that touch no memory, at most. It does not average away. */
static const double systematic_error = 0.03;

/* A site may hinder others more than the calibration's stream did: each line that it writes is
 * moved twice. */
static const double most_load = 1.5;

/* A little traffic limits many threads, so noise must not pass for any. */
static const double significant_errors = 3, range_errors = 2;

/* Below this load, one pass over its arrays is not what a site does, and others may be hidden. */
static const double least_sweep = 0.25;

static const double same_order = 3;

/* A line that is written moves twice. The calibration's stream writes one in four, and a loop may
 * write all or none. */
static const double calibrated_moves = 1.25;

TcTraffic tc_traffic_estimate(TcMemoryTrials trials, TcMemoryState state, double scale)
{
    if (state == TC_MEMORY_IN_CACHE && trials.trials < FEWEST_TRIALS)
        return (TcTraffic){.kind = TC_TRAFFIC_NONE};
    if (trials.trials < FEWEST_TRIALS)
        return (TcTraffic){.kind = TC_TRAFFIC_UNKNOWN, .load[TC_LOW] = 1};
    double mean = trials.sum / trials.trials;
    double variance = fmax((trials.squares - trials.sum * mean) / (trials.trials - 1),
                           least_deviation * least_deviation);
    double error = sqrt(variance / trials.trials + systematic_error * systematic_error);
    TcTraffic traffic = {.kind = TC_TRAFFIC_MEASURED};
    traffic.load[TC_LIKELY] = mean > significant_errors * error ? mean : 0;
    traffic.load[TC_LOW] = fmax(mean, 0) + range_errors * error;
    traffic.load[TC_HIGH] =
        fmin(traffic.load[TC_LIKELY], fmin(mean, most_load) - range_errors * error);
    for (TcEstimate estimate = 0; estimate < TC_ESTIMATES; estimate++)
        traffic.load[estimate] = CLAMP(traffic.load[estimate] * scale, 0, most_load);
    return traffic;
}

TcTraffic tc_traffic_of_sweep(TcTraffic probed, double swept)
{
    /* Arrays that no core could get through are only dipped into, and so are those that leave the
     * probe unmoved. A far higher load comes from going through them several times. */
    if (swept < least_sweep || swept > most_load ||
        (probed.kind == TC_TRAFFIC_MEASURED &&
         (swept > same_order * probed.load[TC_LOW] || same_order * swept < probed.load[TC_HIGH])))
        return probed;
    TcTraffic traffic = {.kind = TC_TRAFFIC_MEASURED};
    traffic.load[TC_LIKELY] = swept;
    traffic.load[TC_LOW] = fmin(swept * 2 / calibrated_moves, most_load);
    traffic.load[TC_HIGH] = swept / calibrated_moves;
    return traffic;
}
