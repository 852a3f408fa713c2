/* A stored result, read as far as it can be. Nothing about it is fatal: what is wrong is noted. */
#pragma once

#include "lib/machine/profile.h"
#include "lib/result/code_index.h"
#include "lib/store/manifest.h"
#include "lib/trace/recording.h"

/* One rank of an MPI launch. */
typedef struct {
    guint rank;
    const char *host; /* interned; may be NULL */
    guint ending, status;
    gboolean running;
    double seconds, site_seconds, cpu_seconds;
    double mpi_seconds; /* NAN if the rank was not sampled */
} TcPart;

typedef struct {
    guint first, last;
} TcRankRange;

typedef struct {
    char *path;
    TcManifest *manifest; /* empty if it could not be read */
    gboolean has_manifest, running;
    TcNames *names;
    TcRecording *recording;
    TcCodeIndex *code;
    TcSamples *samples;
    TcMachine *machine;  /* NULL if none was stored */
    GPtrArray *problems; /* a GError for each file that could not be read */
    double seconds;      /* of the run, less pauses and the recorder's own time */
    double paused_seconds;
    /* TcPart, or NULL unless this is a whole launch. Then all else is added up over the ranks, and
     * the manifest tells of the gravest ending. */
    GArray *parts;
    gboolean borrows_names; /* and the code index, from its launch */
} TcResult;

#define TC_RESULT_MACHINE_FILE "machine.xml"

/* Fails only if the directory cannot be listed. `search_dirs` may be NULL. The collector passes
 * its own `manifest`, which the result takes, since a full disk may have kept it from being saved.
 */
TcResult *tc_result_open(const char *path, GStrv search_dirs, TcManifest *manifest, GError **error);
void tc_result_free(TcResult *result);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcResult, tc_result_free)

/* One rank of a launch by itself, with the same places. `launch` must outlive it. */
TcResult *tc_result_open_part(const TcResult *launch, guint rank);

/* TcRankRange for the ranks of a whole launch that have no part. The caller owns the array. */
GArray *tc_result_missing_ranks(const TcResult *result);

/* The first problem with this TcError code, or NULL. */
const GError *tc_result_problem(const TcResult *result, int code);
