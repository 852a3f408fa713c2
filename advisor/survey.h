#pragma once

#include "lib/report/report.h"

extern const GOptionEntry tc_view_options[];

/* The report of the survey at `path`, as those options ask. The caller owns it. */
TcReport *tc_survey_answer(const char *path, GError **error);
