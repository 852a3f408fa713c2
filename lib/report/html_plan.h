/* What only the page shows of a plan: its patch, and predictions beside what was measured. */
#pragma once

#include "lib/report/report.h"

/* Sets its "diff" to `patch`, or if that is NULL to why there is none. */
void tc_report_add_diff(TcReport *plan, const GString *patch, const GError *failure);

/* Whether `parallelize` made it. */
gboolean tc_plan_report_is_tried(const TcReport *plan);

/* The number of threads on which its loops were measured, or 0. */
guint tc_plan_report_measured_threads(const TcReport *plan);

/* Gives each threaded loop "predicted" and, if it was, "measured", on one number of threads. The
 * loops must have been linked to the sites of `suitability`, which may be NULL. */
void tc_plan_report_compare(TcReport *plan, const TcReport *suitability);

/* The page has each site's findings with the site. */
void tc_plan_report_drop_evidence(TcReport *plan);
