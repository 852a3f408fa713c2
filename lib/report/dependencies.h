/* The dependence report's document. docs/json.md lists its fields. */
#pragma once

#include "lib/plan/plan.h"
#include "lib/report/report.h"
#include "lib/result/result.h"

/* `plan` is of all the project's checks of that source. The caller owns the report. */
TcReport *tc_dependencies_report(TcResult *result, const TcPlan *plan);
