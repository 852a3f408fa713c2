/* The report that sets the measured speedups of a threaded program beside the predicted ones. */
#pragma once

#include "lib/report/report.h"
#include "lib/result/threading.h"

/* A verify result holds one result of this kind for each run. */
#define TC_VERIFY_RUN "run"

/* The runs of the verify result at `path`, as TcResult. The caller owns the array. */
GPtrArray *tc_verify_runs(const char *path, GStrv search_dirs, GError **error);

/* Gives a suitability report with predictions for these thread counts, or NULL if there is none to
 * be had. `schedule` is NULL where it is not known which was used. The caller owns the report. */
typedef TcReport *TcPredictor(const GArray *threads, const char *schedule, gpointer data);

/* The caller owns the result. */
TcReport *tc_verify_report(const GPtrArray *runs, const TcThreading *threading,
                           const TcResult *serial, TcPredictor *predict, gpointer data);
