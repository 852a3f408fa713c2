#pragma once

#include "lib/report/report.h"

/* The plan for the dependence check at `path`, and the project's others of the same source. */
TcReport *tc_plan_answer(const char *path, GError **error);
