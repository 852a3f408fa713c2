/* How a report describes the run and the machine. The caller owns the JSON. */
#pragma once

#include "lib/report/document.h"
#include "lib/result/result.h"

json_t *tc_report_machine(const TcMachine *machine, TcRuntime runtime);

/* The name of a TcEnding. */
const char *tc_report_ending(guint ending, gboolean running);

/* The "run" member of any report on a result. */
json_t *tc_report_run(const TcResult *result);
