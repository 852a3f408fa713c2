/* The options that say what to predict. */
#pragma once

#include "lib/report/suitability.h"

extern const GOptionEntry tc_question_options[];

/* Checks them, so that a mistake is found before any work is done. */
gboolean tc_question_check(GError **error);

/* The report that they ask for, which the caller owns. `what_ifs` is as in TcQuestion. */
json_t *tc_question_answer(const TcResult *result, const TcWhatIf *what_ifs);

/* Reads a list such as 2,4,8. The caller owns the array of guint, which is sorted. */
GArray *tc_question_parse_threads(const char *text, GError **error);
