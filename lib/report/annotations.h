/* The report of what annotations some binaries, source files and directories hold. */
#pragma once

#include "lib/report/report.h"
#include "lib/result/result.h"

/* Fails for a path that cannot be read, or is neither source nor a binary. The caller owns it. */
TcReport *tc_annotations_report(char **paths, GStrv search_dirs, GError **error);

/* `report` may be NULL. */
gsize tc_annotations_report_count(const TcReport *report);

/* The result's annotated binaries that still exist, then the outermost of `directories`, then NULL.
 * Either argument may be NULL. The caller owns the array. */
GPtrArray *tc_annotated_paths(const TcResult *result, GStrv directories);
