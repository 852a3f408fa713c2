/* Runs the user's build under the spy, and adds what it did to the record of earlier runs. */
#pragma once

#include "lib/run/build/build.h"
#include "lib/run/build/step.h"

typedef struct {
    char *path;
    char *folder;     /* the spy's, beside the record */
    GPtrArray *steps; /* TcSteps, the oldest first */
    /* The digests of binaries that no step made: those for which a clean build has been asked, and
     * those that outlasted it. */
    GHashTable *doubted, *prebuilt;
} TcBuildLog;

/* What a build did before it failed or was interrupted stays in the record. */
TcBuildLog *tc_build_log_build(const TcBuildRequest *request, GError **error);
void tc_build_log_free(TcBuildLog *record);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcBuildLog, tc_build_log_free)

gboolean tc_build_log_save(const TcBuildLog *record, GError **error);

/* Where the text is that a step read: the spy's copy if the build wrote it, or else in place. */
char *tc_build_log_text_path(const TcBuildLog *record, const TcStepFile *file);
