/* Joins a project's dependence checks to a suitability result of the same source. */
#pragma once

#include "lib/report/document.h"
#include "lib/result/result.h"

/* For each of the result's sites, a verdict with the "command" that was checked, or null. A
 * dependence seen on any input wins, and otherwise the newest finished check. The caller owns it.
 */
json_t *tc_project_verdicts(const char *project, const TcResult *result);
