#pragma once

#include "lib/plan/plan.h"
#include "lib/report/report.h"

/* `outdated` is from tc_plan_is_current, or NULL. The caller owns the report. */
TcReport *tc_plan_report(const TcPlan *plan, const GError *outdated);

/* Adds the sites that have a prediction but no verdict, and the prediction's diagnoses. */
void tc_plan_report_add_prediction(TcReport *plan, const TcReport *suitability);
void tc_plan_report_add_diagnoses(TcReport *plan, const TcReport *other);
