/* The report of what annotations some binaries, source files and directories hold. */
#pragma once

#include "lib/report/document.h"

/* Fails for a path that cannot be read, or is neither source nor a binary. The caller owns it. */
json_t *tc_annotations_report(char **paths, GStrv search_dirs, GError **error);
