/* Finds the same loop in the different reports of one page. */
#pragma once

#include "lib/report/report.h"
#include "lib/result/result.h"

/* Notes in a survey's report which modules were built from source that had no annotations yet,
 * since the lines of their loops have moved since. tc_link_reports takes the note out. */
void tc_report_note_plain_modules(TcReport *survey, const TcResult *result);

/* Gives the survey's loops and the plan's their "site", as an index into the predicted sites, and
 * those sites their "verify_site". A surveyed loop's is null if it cannot be told whether it has
 * one, and its "planned" counts through the loops that `parallelize` threaded and then those that
 * it left. Drops the checks that a site already shows. */
void tc_link_reports(TcReport *project);
