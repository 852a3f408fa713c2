/* Finds the source files that are not where the debug information says: those of a build with
 * -fdebug-prefix-map or -ffile-prefix-map, or of a tree that was moved. Private to lib/binary. */
#pragma once

#include "lib/binary/units.h"

TcSourcePaths *tc_source_paths_new(void);
void tc_source_paths_free(TcSourcePaths *paths);

/* Adds a directory to look in, after those that it has. */
void tc_source_paths_add_root(TcSourcePaths *paths, const char *directory);

/* Where a file that `unit` names is; its compiled path if it is nowhere. Owned by `paths`. */
const char *tc_source_paths_find(TcSourcePaths *paths, TcDwarfUnit *unit, const char *file);
