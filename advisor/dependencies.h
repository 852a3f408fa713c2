#pragma once

#include "lib/report/report.h"

/* The report on the dependence result at `path`, which the caller owns. */
TcReport *tc_dependencies_answer(const char *path, GError **error);

/* The path of the Valgrind tool, or NULL with what to install. The caller frees it. */
char *tc_dependencies_tool(GError **error);
