/* The files of the user's project, as they are on disk. */
#pragma once

#include <glib.h>

typedef struct TcTree TcTree;

/* The folders that hold the current directory and the sources of these TcSteps. They are read when
 * first needed, without `scratch`. */
TcTree *tc_tree_new(const GPtrArray *steps, const char *scratch);
void tc_tree_free(TcTree *tree);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcTree, tc_tree_free)

/* The canonical paths of the ELF files that may be run or loaded. The tree owns them. */
const GPtrArray *tc_tree_binaries(TcTree *tree);

/* Whether the tree holds both `place` and a source of the binary at `path`. The two are the same
 * except for a member that was taken out of an archive. */
gboolean tc_tree_has_source_of(TcTree *tree, const char *place, const char *path);
