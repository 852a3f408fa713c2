/* Runs the user's build and, once on each input, the program itself. */
#pragma once

#include "advisor/parallelize/job.h"

typedef struct {
    char **arguments;
    const char *build, *patch;
    char **check_arguments; /* without the program; NULL for the real ones */
    const char *check_input, *check_directory;
    gboolean no_source;
} TcRequest;

gboolean tc_prepare(TcJob *job, const TcRequest *request, GError **error);

/* Waits until all that must not be kept has gone. */
void tc_prepare_clean_up(void);
