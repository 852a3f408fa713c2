/* What a report says of the ranks of an MPI launch. docs/json.md lists the fields. */
#pragma once

#include "lib/model/forecast.h"
#include "lib/report/document.h"
#include "lib/result/result.h"

/* Each does nothing for a result of no launch. */

/* Sets the report's "mpi". */
void tc_report_add_ranks(json_t *report, const TcResult *result);

/* Sets a site's "ranks". */
void tc_report_add_spread(json_t *object, const TcSite *site);

/* Predicts each rank with the sites and schedules that `forecast` chose for all, and replaces its
 * program's speedups with the launch's. Sets the report's "mpi". */
void tc_report_predict_ranks(json_t *report, const TcResult *result, const TcQuestion *question,
                             TcForecast *forecast);
