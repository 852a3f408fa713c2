/* Runs a program under the recorder, and leaves a result however the run ends. */
#pragma once

#include "lib/machine/profile.h"
#include "lib/run/check_command.h"
#include "lib/run/sample/sampler.h"
#include "lib/store/manifest.h"
#include "lib/store/rank.h"

/* Where lines of progress are read, which decides how often they come. */
typedef enum { TC_PROGRESS_NONE, TC_PROGRESS_TERMINAL, TC_PROGRESS_LOG } TcProgressOutput;

typedef struct {
    const char *project, *kind;
    char **arguments;
    const char *recorder;     /* the path of the shared library */
    const char *spool_parent; /* NULL to spool only where that is needed */
    GStrv search_dirs;
    const TcMachine *machine;
    const TcRank *rank; /* if not NULL, the result is this rank's part of its launch's */
    GPid attach;        /* if not 0, this process is sampled, and `arguments` only describe it */
    TcSampling sampling;
    const TcChecking *checking;      /* NULL unless this is a dependence check */
    TcProgressOutput tells_progress; /* of that, through `notify` */
    gboolean start_paused, probe_memory, no_sampling, no_source;
    guint threads; /* if not 0, the program is threaded: it is told to use this many, and only its
                      sites are timed */
    const char *schedule;                /* for such a program; may be NULL */
    double resume_after, duration;       /* seconds; 0 for never */
    void (*notify)(const char *message); /* of something that the user is waiting for */
    void (*progress)(const char *step);  /* once the program has left the terminal to us */
    void (*secured)(void); /* all the data is stored, and a signal may now end the caller */
} TcCollection;

/* Returns the result's path and its manifest, both the caller's. Fails, with a GFileError, only if
 * the result cannot be written, and then before the program starts. Once the program has ended,
 * SIGINT, SIGTERM, SIGHUP and SIGQUIT act on the caller, and lose no data. */
char *tc_collect(const TcCollection *collection, TcManifest **manifest, GError **error);
