/* The survey report's document. docs/json.md lists its fields. */
#pragma once

#include "lib/report/report.h"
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
    const char *function, *module; /* regular expressions; either may be NULL */
    const char *project; /* whose other results tell which sites to look inside; may be NULL */
} TcSurveyQuestion;

extern const char *const tc_view_names[TC_VIEWS];

/* Fails for a bad pattern. The caller owns it. */
TcReport *tc_survey_report(const TcResult *result, const TcSurveyQuestion *question,
                           GError **error);
