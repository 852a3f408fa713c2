/* Conflicts that the run saw, and that no clause from the source takes away. */
#pragma once

#include "lib/depend/context.h"

/* Adds to `explained` each TcObserved that the construct's verdicts deal with. */
void tc_explain_conflicts(const TcSiteContext *context, const GPtrArray *observed,
                          GHashTable *explained);

/* Adds each other one to the verdict, as carried. There is a context for each construct of the
 * site. */
void tc_carry_unexplained(const TcSiteContext *contexts, guint count, const GPtrArray *observed,
                          GHashTable *explained, TcSourceTexts *quotable);

/* Where the source is not analysed: adds what no clause could take away. `analysis` is NULL unless
 * the source was parsed. */
void tc_carry_without_source(TcVerdict *verdict, const TcHome *home, TcAnalysis *analysis,
                             gboolean only_exact, TcSourceTexts *quotable);
