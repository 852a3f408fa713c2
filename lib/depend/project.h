/* Joins a project's dependence checks to a result of the same source. */
#pragma once

#include "lib/report/document.h"
#include "lib/result/result.h"

/* For each of the result's sites, a verdict with the "command" that was checked, or null. It
 * adds up all the checks. The caller owns it. */
json_t *tc_project_verdicts(const char *project, const TcResult *result);
