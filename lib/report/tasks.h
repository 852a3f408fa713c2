/* The report of ITT tasks and frames. */
#pragma once

#include "lib/report/document.h"
#include "lib/result/result.h"

/* The caller owns it. */
json_t *tc_tasks_report(const TcResult *result);
