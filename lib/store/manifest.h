/* What the collector knows of a run. It is rewritten every second, so a kill loses little. */
#pragma once

#include "annotate/control-format.h"

#include <glib.h>

/* The numbers of these three are stored. */
typedef enum {
    TC_ENDING_UNKNOWN, /* still running, or the collector was killed */
    TC_ENDING_EXITED,
    TC_ENDING_SIGNALLED,
    TC_ENDING_STOPPED, /* by `control stop` */
    TC_ENDING_TIMED,   /* by --duration */
    TC_ENDING_NOT_STARTED,
} TcEnding;

typedef enum {
    TC_START_OTHER,
    TC_START_NO_FILE,
    TC_START_NOT_ON_PATH, /* though it is in the current directory */
    TC_START_NOT_EXECUTABLE,
    TC_START_NO_INTERPRETER,
    TC_START_NO_LIBRARY,
    TC_START_DIRECTORY,
    TC_START_WRONG_FORMAT,
} TcStartFailure;

typedef enum {
    TC_MEMORY_UNKNOWN,
    TC_MEMORY_IN_CACHE, /* all the program's data would fit there */
    TC_MEMORY_PROBED,
    TC_MEMORY_NOT_WANTED,
    TC_MEMORY_NO_SPARE_CORE,
    TC_MEMORY_NOT_CALIBRATED,
    TC_MEMORY_NO_ROOM, /* for the buffer, from the start or once the program had grown */
} TcMemoryState;

typedef struct {
    guint command; /* enum control_command */
    guint64 time;  /* CLOCK_MONOTONIC nanoseconds */
} TcControlCommand;

typedef struct {
    GPtrArray *arguments;
    char *directory, *host, *date;
    guint collector;         /* its process id */
    guint64 collector_birth; /* which tells it from a later process with that id */
    guint64 updated;         /* seconds since 1970 */
    guint64 start, end;      /* CLOCK_MONOTONIC nanoseconds; `end` is "so far" until it ends */
    guint ending, status;    /* a TcEnding; the exit status or the signal */
    guint start_failure;     /* a TcStartFailure */
    char *start_detail;      /* what was missing */
    char *start_program;     /* which of the arguments missed it, if that is known */
    guint traces;            /* how many files there were at the end */
    guint lost_threads, lost_errno;
    guint attached; /* the process that was sampled without being started, or 0 */
    guint sample_rate, lost_samples;
    guint64 cpu_microseconds; /* of the program and the children that it waited for; or 0 */
    gboolean by_perf, by_ptrace;
    gboolean kernel_unseen;         /* perf events took no samples there */
    char *refusal, *refusal_remedy; /* why some thread could not be sampled */
    guint memory;                   /* a TcMemoryState */
    guint threads;                  /* that a threaded program was told to use, or 0 */
    char *schedule;                 /* likewise, or NULL */
    char *compile_flags;            /* that the user gave for parsing the source, or NULL */
    gboolean no_source;             /* none is stored, and no report of it quotes any */
    gboolean has_machine;           /* a profile was stored with it */
    gboolean has_verdicts;          /* likewise those of a dependence check */
    gboolean disk_full;             /* the collector itself ran out of room */
    char *spool;                    /* where traces were left that did not fit in the result */
    char *live_spool;               /* where the recorders write, until the run has ended */
    guint rank, ranks;              /* in an MPI launch; otherwise `ranks` is 0 */
    guint node_ranks, node_cores;   /* how many of each the rank's node has, or 0 */
    GArray *commands;
} TcManifest;

TcManifest *tc_manifest_new(void);
void tc_manifest_free(TcManifest *manifest);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcManifest, tc_manifest_free)

gboolean tc_manifest_save(const TcManifest *manifest, const char *result, GError **error);
gboolean tc_manifest_overwrite(const TcManifest *manifest, const char *result);
TcManifest *tc_manifest_load(const char *result, GError **error);

/* Marks the calling process as the collector. */
void tc_manifest_claim(TcManifest *manifest);
gboolean tc_manifest_is_running(const TcManifest *manifest);

/* Seconds paused by the end of the run, for a process last seen in state `pause`. */
double tc_manifest_paused_seconds(const TcManifest *manifest, struct control_pause pause);
