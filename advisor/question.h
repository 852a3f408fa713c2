/* The options that say what to predict. */
#pragma once

#include "lib/report/suitability.h"

extern const GOptionEntry tc_question_options[];

/* Checks them, so that a mistake is found before any work is done. */
gboolean tc_question_check(GError **error);

/* The report that they ask for. The caller owns it. */
json_t *tc_question_answer(const TcResult *result);
