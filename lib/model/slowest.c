#include "lib/model/slowest.h"

#include <math.h>

double tc_rank_threaded_work(const TcRankForecast *forecast, TcEstimate estimate)
{
    return forecast->seconds / forecast->speedup[estimate] - forecast->mpi_seconds;
}

static void add_best_case(TcSlowestRank *slowest, const TcRankForecast *forecast)
{
    double left = tc_rank_threaded_work(forecast, TC_HIGH) - forecast->doubtful_seconds,
           saved = forecast->seconds * fmax(1 - 1 / forecast->speedup[TC_HIGH], 0);
    slowest->surely_left = fmax(slowest->surely_left, left);
    slowest->best_gain = fmax(slowest->best_gain, left > 0 ? 1 + saved / left : 1);
    slowest->saved += saved;
}

/* The run cannot gain more than the rank that gains most, or save more than all ranks do. */
static double least_seconds(const TcSlowestRank *slowest, double seconds)
{
    return fmax(slowest->surely_left,
                fmax(seconds / fmax(slowest->best_gain, 1), seconds - slowest->saved));
}

void tc_slowest_rank_add(TcSlowestRank *slowest, const TcRankForecast *forecast)
{
    add_best_case(slowest, forecast);
    if (forecast->seconds - forecast->mpi_seconds > slowest->work) {
        slowest->work = forecast->seconds - forecast->mpi_seconds;
        slowest->mpi_seconds = forecast->mpi_seconds;
    }
    for (TcEstimate estimate = 0; estimate < TC_ESTIMATES; estimate++) {
        double work = tc_rank_threaded_work(forecast, estimate);
        if (work <= slowest->threaded_work[estimate])
            continue;
        slowest->threaded_work[estimate] = work;
        if (estimate == TC_LIKELY)
            slowest->rank = forecast->rank;
    }
}

void tc_slowest_rank_speedup(const TcSlowestRank *slowest, double *speedup)
{
    double fixed = slowest->mpi_seconds;
    for (TcEstimate estimate = 0; estimate < TC_ESTIMATES; estimate++) {
        double threaded = fixed + slowest->threaded_work[estimate];
        if (estimate == TC_HIGH)
            threaded = fmin(threaded, least_seconds(slowest, fixed + slowest->work));
        speedup[estimate] = threaded > 0 ? (fixed + slowest->work) / threaded : 1;
    }
}
