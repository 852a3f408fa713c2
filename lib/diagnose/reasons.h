/* A verdict's reasons, in words. The caller frees each. */
#pragma once

#include "lib/diagnose/diagnosis.h"
#include "lib/plan/plan.h"

/* Why it is carried; NULL if it is not. */
char *tc_reason_carried(const TcVariableVerdict *variable);
char *tc_reason_remedy(const TcVariableVerdict *variable);

/* Why a site that is not dependent is not checked. */
char *tc_reason_unchecked(const TcVerdict *verdict);

/* Why no edit can thread it, with what to do. */
char *tc_reason_obstacle(const TcVerdict *verdict);

/* Why the plan leaves it serial, and what to do about that, which may be NULL. */
char *tc_reason_left(const TcPlannedSite *site, char **remedy);

/* For a site whose outcome is not-checked. `place` may be NULL. */
void tc_diagnose_unchecked(GPtrArray *diagnoses, const TcPlace *place, const TcVerdict *verdict);

/* "md.f90:227". */
char *tc_mention_where(const TcMention *mention);
