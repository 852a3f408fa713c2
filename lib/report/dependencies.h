/* The dependence report's document. docs/dependencies.md lists its fields. */
#pragma once

#include "lib/report/document.h"
#include "lib/result/result.h"

/* Directives get their schedules from `suitability`, a report or NULL. The caller owns it. */
json_t *tc_dependencies_report(TcResult *result, const json_t *of_project,
                               const json_t *suitability);

/* What a site of a suitability report shows of its verdict. The caller owns it. */
json_t *tc_dependencies_brief(const json_t *verdict, const char *schedule);
