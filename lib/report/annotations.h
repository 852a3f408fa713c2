/* The report of what annotations some binaries, source files and directories hold. */
#pragma once

#include "lib/report/document.h"
#include "lib/result/result.h"

/* Fails for a path that cannot be read, or is neither source nor a binary. The caller owns it. */
json_t *tc_annotations_report(char **paths, GStrv search_dirs, GError **error);

/* The result's annotated binaries that still exist, then the outermost of `directories`, then NULL.
 * Either argument may be NULL. The caller owns the array. */
GPtrArray *tc_annotated_paths(const TcResult *result, GStrv directories);
