/* Finds the lines that another input could make unsafe, though the checked one did not. */
#pragma once

#include "lib/depend/context.h"

void tc_gap_add(const TcSiteContext *context, TcGapKind kind, const char *name, TcTerm at);

/* Whether a variable in which the run saw no conflict can stay shared on every input. */
gboolean tc_can_stay_shared(const TcSiteContext *context, const TcSubject *subject);

/* Adds the gaps and the assumptions of leaving it shared. */
void tc_review_shared(const TcSiteContext *context, const TcSubject *subject);

/* Notes that only the run shows that this use keeps clear of the others. */
void tc_assume(const TcSiteContext *context, const char *name, const TcUse *use);
