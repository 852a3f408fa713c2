/* Conflicts that the run saw, and that no clause from the source takes away. */
#pragma once

#include "lib/depend/context.h"

/* Adds to the context's `explained` the variables that each task has its own of. */
void tc_explain_locals(const TcSiteContext *context);

/* Likewise, what its subjects' verdicts deal with. */
void tc_explain_conflicts(const TcSiteContext *context);

/* Adds the rest to the verdict, as carried. There is a context for each construct of the site. */
void tc_carry_unexplained(const TcSiteContext *contexts, guint count, TcSourceTexts *quotable);

/* Where the source is not analysed: adds what no clause could take away. `analysis` is NULL unless
 * the source was parsed. */
void tc_carry_without_source(TcVerdict *verdict, const TcHome *home, TcAnalysis *analysis,
                             gboolean only_exact, TcSourceTexts *quotable);
