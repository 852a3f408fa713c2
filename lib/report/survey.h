/* The survey report's document. docs/survey.md lists its fields. */
#pragma once

#include "lib/report/document.h"
#include "lib/result/result.h"

typedef enum {
    TC_VIEW_HOT,
    TC_VIEW_TREE,
    TC_VIEW_CALLERS,
    TC_VIEW_THREADS,
    TC_VIEW_FOLDED,
    TC_VIEWS
} TcView;

typedef struct {
    TcView view;
    const char *function, *module; /* PCRE2 patterns; either may be NULL */
} TcSurveyQuestion;

extern const char *const tc_view_names[TC_VIEWS];

/* Fails for a bad pattern. The caller owns it. */
json_t *tc_survey_report(const TcResult *result, const TcSurveyQuestion *question, GError **error);

/* Parts of it. */
json_t *tc_survey_code(const TcCode *code, double self, double total, double all);
json_t *tc_survey_tree(const TcSamples *merged, double all);
json_t *tc_survey_stacks(const TcSamples *merged);
void tc_survey_add_threads(json_t *report, const TcSamples *samples);
