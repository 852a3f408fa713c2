/* The part of a survey's document that says which loops to annotate. */
#pragma once

#include "lib/report/document.h"
#include "lib/survey/totals.h"

/* Sets "advice" and "passed_over", with the loops that pass `test`. */
void tc_survey_add_advice(json_t *report, const TcSamples *samples, GHashTable *poor_sites,
                          TcCodeTest test, gconstpointer data);

/* A few words on a loop of that "nature", or NULL if there is nothing to say. */
const char *tc_nature_remark(const char *nature);

gboolean tc_report_is_nature(const char *text);
