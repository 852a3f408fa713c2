/* Runs a program so that none of its processes outlives the run, or the caller. */
#pragma once

#include "lib/run/trial/guard.h"
#include "lib/run/trial/run_folder.h"
#include "lib/run/trial/same_input.h"

typedef struct {
    char **arguments, **environment;
    const char *directory;
    TcSameInput *input;
    int output, errors; /* descriptors */
    TcGuard *guard;     /* or NULL */
    double most_seconds;
} TcProcessTree;

gboolean tc_process_tree_run(const TcProcessTree *tree, TcRunFacts *facts, double *seconds,
                             GError **error);
