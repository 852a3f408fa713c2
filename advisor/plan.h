/* The plan as `threadcast report` shows it: from the project's check and its prediction together.
 */
#pragma once

#include "lib/report/report.h"

/* `basis` is from tc_plan_result, and may be a prediction. */
TcReport *tc_whole_plan_answer(const char *basis, GError **error);
