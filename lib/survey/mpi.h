/* How much of a rank's time went to MPI, judged by its sampled stacks. That is the time in the
 * library, and the time that a loop which polls it spends spinning or asleep. */
#pragma once

#include "lib/survey/members.h"

/* Shares of a main thread's time outside sites, running or waiting. NAN if none was sampled. */
typedef struct {
    double in_mpi;
    double asleep; /* in other sleeps, which may be waits for a rank too */
} TcMpiShares;

TcMpiShares tc_mpi_shares(const TcSamples *samples);

typedef struct {
    double share; /* of the site's time */
    guint node;   /* the outermost MPI call on the stack that has most of it */
    double most;  /* that stack's seconds */
} TcSiteInMpi;

/* Returns one for each site, which the caller frees. Sets `*seconds` to the time in MPI of all. */
TcSiteInMpi *tc_mpi_in_sites(const TcSamples *samples, const TcRecording *recording,
                             double *seconds);

/* Whether any sample fell in the library. */
gboolean tc_mpi_was_sampled(const TcSamples *samples);

/* True for a routine that asks whether a message is done, and does not wait. */
gboolean tc_mpi_is_poll(const char *symbol);

/* The innermost loop of the user's around each sleep or poll: a set of the TcSampledCode whose
 * `polls_mpi` matters. The caller owns it. */
GHashTable *tc_mpi_waiting_loops(const TcSamples *samples);
