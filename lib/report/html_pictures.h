/* What only the page shows of a site: its source, findings, task times and timelines. */
#pragma once

#include "lib/model/forecast.h"
#include "lib/plan/plan.h"
#include "lib/report/document.h"

/* The bars of a chart, or null if there are none. "cut" has the indices of those that pass its top.
 */
json_t *tc_json_task_times(const TcTaskTimes *times);

/* `site` is one of a suitability report's sites. html/report.d.ts has the members that it gains. */
void tc_report_add_pictures(json_t *site, const TcSiteForecast *forecast);

/* Sets its "dependences" to the whole verdict, and its "directives" to one for each schedule in
 * its predictions. */
void tc_report_add_verdict(json_t *site, const TcPlan *plan, const TcVerdict *verdict);

/* Adds the directives that only `other` has, which is the same site under another schedule. */
void tc_report_merge_directives(json_t *site, const json_t *other);
