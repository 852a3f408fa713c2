/* Finds which bytes of the run a subject is, where no name in the debug information says so. Its
 * uses are held against the lines and the call stacks that touched them. */
#pragma once

#include "lib/depend/context.h"

/* Gives it the conflicts that nothing but its uses had a part in, and the other bytes that the same
 * instructions touched. */
void tc_attribute(const TcSiteContext *context, TcSubject *subject);

/* Whether nothing but its uses touched the bytes of its conflicts. */
gboolean tc_has_sole_access(const TcSiteContext *context, const TcSubject *subject);

/* Whether something else wrote between its bytes or, with `in_block`, anywhere in their block. */
gboolean tc_has_neighbours(const TcSiteContext *context, const TcSubject *subject,
                           gboolean in_block);

/* Whether any bytes that were written, outside the frames, had more than one subject. The run saw
 * only that no two tasks meet, whatever the names. */
gboolean tc_may_overlap_another(const TcSiteContext *context);

/* The subject whose uses best fit what touched those bytes, or NULL. */
const TcSubject *tc_likely_subject(const TcSiteContext *context, const TcRun *piece);

/* Whether the access or the call at `link`, which is in the user's source, can be that term. */
gboolean tc_chain_comes_by(const TcSiteContext *context, const TcCallChain *link, TcTerm term);
