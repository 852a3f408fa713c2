/* Parts of the survey report's document. The caller owns what these return. */
#pragma once

#include "lib/report/document.h"
#include "lib/survey/samples.h"

/* A function's name, or for want of one its module and addresses. */
char *tc_code_function_label(const TcSampledCode *code);

json_t *tc_survey_code(const TcSampledCode *code, double self, double total, double all);
json_t *tc_survey_tree(const TcSamples *merged, double all);
json_t *tc_survey_stacks(const TcSamples *merged);
void tc_survey_add_threads(json_t *report, const TcSamples *samples);
