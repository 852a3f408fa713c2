/* The suitability report's document. docs/json.md lists its fields. */
#pragma once

#include "lib/depend/verdict.h"
#include "lib/model/forecast.h"
#include "lib/report/report.h"
#include "lib/result/result.h"

/* The caller owns it. `check` is from tc_project_check, or NULL. */
TcReport *tc_suitability_report(const TcResult *result, const TcQuestion *asked,
                                const TcCheck *check);

/* Of the report's longest site; 0 if it has none. The speedup is for the fewest threads asked. */
guint64 tc_suitability_report_tasks(const TcReport *report);
double tc_suitability_report_speedup(const TcReport *report);

/* Whether `text` is one of the fixed reasons why memory traffic was not estimated. */
gboolean tc_report_is_memory_reason(const char *text);
