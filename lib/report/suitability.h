/* The suitability report's document. docs/reports.md lists its fields. */
#pragma once

#include "lib/model/forecast.h"
#include "lib/report/document.h"
#include "lib/result/result.h"

/* The caller owns what these return. `verdicts` is from tc_project_verdicts, or NULL. */
json_t *tc_suitability_report(const TcResult *result, const TcQuestion *asked,
                              const json_t *verdicts);

json_t *tc_report_machine(const TcMachine *machine, TcRuntime runtime);

/* The name of a TcEnding. */
const char *tc_report_ending(guint ending, gboolean running);

/* The "run" member of any report on a result. */
json_t *tc_report_run(const TcResult *result);

/* Whether `text` is one of the fixed reasons why memory traffic was not estimated. */
gboolean tc_report_is_memory_reason(const char *text);
