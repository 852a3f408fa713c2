/* The one document behind the page: a project's reports, each under the name of its kind. */
#pragma once

#include "lib/report/document.h"

/* Gives the program and each site of a suitability report, as one of their "alternatives", the
 * predictions of `other`, which is a report on the same result under another schedule. */
void tc_report_add_alternative(json_t *report, const json_t *other);

/* Whether a site of this illustrated suitability report could be written with OpenMP's tasks. */
gboolean tc_report_suits_tasks(const json_t *report);

/* Takes `reports`, an object of them by kind. It links sites to their measurements, and cuts
 * what is repeated or too long for a page. The caller owns the result. */
json_t *tc_project_report(json_t *reports);
