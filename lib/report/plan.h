/* The plan's document. docs/patch.md lists its fields. */
#pragma once

#include "lib/plan/plan.h"
#include "lib/report/report.h"

/* The caller owns it. */
TcReport *tc_plan_report(const TcPlan *plan);
