/* A stored result, read as far as it can be. Nothing about it is fatal: what is wrong is noted. */
#pragma once

#include "lib/machine/profile.h"
#include "lib/result/manifest.h"
#include "lib/survey/samples.h"
#include "lib/trace/recording.h"

typedef struct {
    char *path;
    TcManifest *manifest; /* empty if it could not be read */
    gboolean has_manifest, running;
    TcNames *names;
    TcRecording *recording;
    TcCodebook *code;
    TcSamples *samples;
    TcMachine *machine;  /* NULL if none was stored */
    GPtrArray *problems; /* a GError for each file that could not be read */
    double seconds;      /* of the run, less pauses and the recorder's own time */
    double paused_seconds;
} TcResult;

#define TC_RESULT_MACHINE_FILE "machine.xml"

/* Fails only if the directory cannot be listed. `search_dirs` may be NULL. The collector passes
 * its own `manifest`, which the result takes, since a full disk may have kept it from being saved.
 */
TcResult *tc_result_open(const char *path, GStrv search_dirs, TcManifest *manifest, GError **error);
void tc_result_free(TcResult *result);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcResult, tc_result_free)

/* The first problem with this TcError code, or NULL. */
const GError *tc_result_problem(const TcResult *result, int code);
