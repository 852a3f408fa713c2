/* Adds up a project's dependence checks of one source text. */
#pragma once

#include "lib/result/verdicts.h"

/* Those of the same source as `result`, each verdict with the command that was checked. The caller
 * owns it. */
TcCheck *tc_project_check(const char *project, const TcResult *result);
