#include "lib/model/slowest.h"

double tc_rank_threaded_work(const TcRankForecast *forecast, TcEstimate estimate)
{
    return forecast->seconds / forecast->speedup[estimate] - forecast->mpi_seconds;
}

void tc_slowest_rank_add(TcSlowestRank *slowest, const TcRankForecast *forecast)
{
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
        speedup[estimate] = threaded > 0 ? (fixed + slowest->work) / threaded : 1;
    }
}
