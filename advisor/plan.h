/* The plan as `threadcast report` shows it: from the project's check and its prediction together.
 */
#pragma once

#include "lib/report/report.h"

/* Whether it is a prediction, a check or a `parallelize` that gave data. */
gboolean tc_plan_can_rest_on(const char *path);

/* The newest such result, or the one that --result names. Failing those, the newest of those kinds,
 * or NULL. The caller frees it. */
char *tc_plan_basis(gboolean or_prediction);

/* The same, whether or not it gave data. */
char *tc_plan_newest_result(void);

TcReport *tc_whole_plan_answer(const char *basis, GError **error);
