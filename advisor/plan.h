/* The plan as `threadcast report` shows it: from the project's check and its prediction together.
 */
#pragma once

#include "lib/report/report.h"

/* The newest prediction, check or `parallelize`, or the one that --result names; or NULL. The
 * caller frees it. */
char *tc_plan_basis(void);

TcReport *tc_whole_plan_answer(const char *basis, GError **error);
