#pragma once

#include "lib/report/report.h"

/* The report of the verify result at `path`, beside the project's newest suitability result. The
 * caller owns it. */
TcReport *tc_verify_answer(const char *path, GError **error);
