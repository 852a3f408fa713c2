/* The gain of an MPI program. A rank's work is its time outside MPI. The run lasts as long as the
 * most work, and that rank's time in MPI, which is held fixed. The others' further time in MPI was
 * spent waiting for it. At best its own time in MPI is waiting too, and shrinks as the others' work
 * does. */
#pragma once

#include "lib/model/replay.h"

/* Start with it zeroed. */
typedef struct {
    double work, threaded_work[TC_ESTIMATES]; /* each is the most of any rank */
    double mpi_seconds;                       /* of the rank with the most work */
    guint rank;                               /* the slowest once threaded */
    /* For the high end, without the doubtful seconds. */
    double surely_left, best_gain; /* each is the most of any rank */
    double saved;                  /* by all ranks together */
} TcSlowestRank;

typedef struct {
    guint rank;
    double seconds, mpi_seconds;
    double speedup[TC_ESTIMATES]; /* of all its seconds, for each estimate */
    double doubtful_seconds;      /* of its work, which may be waiting for other ranks */
} TcRankForecast;

/* Its time outside MPI, once threaded. */
double tc_rank_threaded_work(const TcRankForecast *forecast, TcEstimate estimate);

void tc_slowest_rank_add(TcSlowestRank *slowest, const TcRankForecast *forecast);

/* Sets `speedup` for each estimate. */
void tc_slowest_rank_speedup(const TcSlowestRank *slowest, double *speedup);
