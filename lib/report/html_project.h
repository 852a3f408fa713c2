/* The one document behind the page: a project's reports, each under the name of its kind. */
#pragma once

#include "lib/report/report.h"

/* Gives the program and each site of a suitability report, as one of their "alternatives", the
 * predictions of `other`, which is a report on the same result under another schedule. */
void tc_report_add_alternative(TcReport *report, const TcReport *other);

gsize tc_report_site_count(const TcReport *report);

/* Whether a site of this illustrated suitability report could be written with OpenMP's tasks. */
gboolean tc_report_suits_tasks(const TcReport *report);

/* A project's report, with no other in it yet. The caller owns it. */
TcReport *tc_project_report_new(void);

/* It keeps a reference to `report`, which tc_project_report_finish may change. */
void tc_project_report_add(TcReport *project, TcReport *report);
gboolean tc_project_report_has(const TcReport *project, const char *kind);

/* Links the reports to each other, and cuts what is repeated or too long for a page. */
void tc_project_report_finish(TcReport *project);
