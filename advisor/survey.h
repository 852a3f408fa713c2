#pragma once

#include "lib/report/document.h"

extern const GOptionEntry tc_view_options[];

/* The report of the survey at `path`, as those options ask. The caller owns it. */
json_t *tc_survey_answer(const char *path, GError **error);
