/* A variant's folder. The user's files are copied to their absolute paths below it, so a relative
 * path means there what it meant in the build. */
#pragma once

#include "lib/run/build/graph.h"

typedef struct {
    char *root;
    GHashTable *folders; /* from each TcStep to a folder of its own */
    GHashTable *places;  /* from each TcStepFile that is copied or made, to its path here */
    GHashTable *digests; /* of the copies, by their paths here */
} TcMirror;

/* Brings the copies up to date. `texts` is as in TcVariant. */
TcMirror *tc_mirror_new(const char *root, const TcBuildLog *record, const TcGraph *graph,
                        GHashTable *texts, GError **error);
void tc_mirror_free(TcMirror *mirror);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcMirror, tc_mirror_free)

/* The path here of a step's input or output; NULL for one that is used where it is. */
const char *tc_mirror_place(const TcMirror *mirror, const TcStepFile *file);

/* Makes the folders and symbolic links that the user's absolute `spelling` passes through. */
void tc_mirror_make_way(const TcMirror *mirror, const char *spelling);

/* Whether the copy of `file` is to be found under the name that the step gave it. */
gboolean tc_mirror_is_in_place(const TcMirror *mirror, const TcStepFile *file);
