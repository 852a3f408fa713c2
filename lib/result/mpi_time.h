/* A rank's time in MPI, which threads do not shorten. */
#pragma once

#include "lib/model/contention.h"
#include "lib/result/result.h"

typedef struct {
    double seconds;          /* inside sites and outside; NAN if the rank was not sampled */
    double doubtful_seconds; /* of the rest, which may have been spent waiting for other ranks */
} TcMpiTime;

TcMpiTime tc_mpi_time(const TcResult *rank);

/* Sets that cause for each site that `result` ran. `contention` is in the order of the sites of
 * `all`, which is its own recording or that of its launch. */
void tc_find_mpi_time(const TcResult *result, const TcRecording *all, TcContention *contention);

/* True if threadcast started an MPI launcher, so that the ranks were recorded as plain processes.
 */
gboolean tc_result_holds_launcher(const TcResult *result);
