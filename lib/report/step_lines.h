/* A step of `parallelize` runs a copy of the source with lines put in. Its report is to speak of
 * the user's own files and lines. */
#pragma once

#include "lib/plan/revision.h"
#include "lib/report/report.h"

/* `copies` is the folder under which the copies have the user's absolute paths. `revision` may be
 * NULL. */
gboolean tc_step_lines_save(const char *result, const char *copies, const TcRevision *revision,
                            GError **error);

/* Does nothing unless `result` is such a step's. */
void tc_report_restore_lines(TcReport *report, const char *result);
