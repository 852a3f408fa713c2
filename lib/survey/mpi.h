/* How much of a rank's time went to its MPI library, judged by its sampled stacks. */
#pragma once

#include "lib/survey/samples.h"

/* The share of a main thread's time outside sites, running or waiting. NAN if none was sampled. */
double tc_mpi_share(const TcSamples *samples);
