/* The report that sets the measured speedups of a threaded program beside the predicted ones. */
#pragma once

#include "lib/report/report.h"
#include "lib/result/result.h"

/* A verify result holds one result of this kind for each run. */
#define TC_VERIFY_RUN "run"

/* The runs of the verify result at `path`, as TcResult. The caller owns the array. */
GPtrArray *tc_verify_runs(const char *path, GStrv search_dirs, GError **error);

/* `predicted` is a suitability report with predictions for the runs' thread counts, or NULL. The
 * caller owns the result. */
TcReport *tc_verify_report(const GPtrArray *runs, const TcReport *predicted);
