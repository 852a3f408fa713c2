/* The user's sources with some edits made, and the way back from there. */
#pragma once

#include "lib/depend/verdict.h"
#include "lib/plan/hot_loops.h"

typedef struct {
    GHashTable *texts; /* from a path to its new GBytes */
    GHashTable *files; /* private */
    char *digest;
} TcRevision;

/* NULL if two of the TcEdit overlap. `sources` must outlive it. */
TcRevision *tc_revision_new(TcSourceTexts *sources, const GPtrArray *edits);
void tc_revision_free(TcRevision *revision);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcRevision, tc_revision_free)

/* Makes a check of the revised sources speak of the user's: its paths, lines and offsets. */
void tc_revision_undo(const TcRevision *revision, TcCheck *check, TcPathFinder *find,
                      gconstpointer data);

/* The lines of a revised file that start no new line of the user's, as guint, rising. The caller
 * owns the array. */
GArray *tc_revision_added_lines(const TcRevision *revision, const char *path);
