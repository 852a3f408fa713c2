/* The report of ITT tasks and frames. */
#pragma once

#include "lib/report/report.h"
#include "lib/result/result.h"

/* The caller owns it. */
TcReport *tc_tasks_report(const TcResult *result);
