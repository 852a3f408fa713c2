/* One site's verdict and advice, as docs/json.md describes them. The caller owns each. */
#pragma once

#include "lib/plan/plan.h"
#include "lib/report/document.h"

/* `schedule` may be NULL. */
json_t *tc_json_verdict(const TcPlan *plan, const TcVerdict *verdict, const char *schedule);

/* What a site of a suitability report shows of it. */
json_t *tc_json_verdict_brief(const TcPlan *plan, const TcVerdict *verdict, const char *schedule);

/* Null if the plan does not thread it. */
json_t *tc_json_directive(const TcPlan *plan, const TcVerdict *verdict, const char *schedule);

/* Sentences: all that its patch does besides the directive, and all that it rests on. */
json_t *tc_json_changes(const TcPlan *plan, const TcVerdict *verdict);

/* What the check saw, with no advice. */
json_t *tc_json_evidence(const TcPlan *plan, const TcVerdict *verdict);
