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
} TcRecord;

/* What a build did before it failed or was interrupted stays in the record. */
TcRecord *tc_record_build(const TcBuildRequest *request, GError **error);
void tc_record_free(TcRecord *record);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcRecord, tc_record_free)

gboolean tc_record_save(const TcRecord *record, GError **error);

/* Where the text is that a step read: the spy's copy if the build wrote it, or else in place. */
char *tc_record_text_path(const TcRecord *record, const TcStepFile *file);
