/* Variables that end as one iteration left them: the best so far and what goes with it, or the last
 * match. Each thread notes the iteration of its own candidate, so that ties fall as in the serial
 * loop. */
#pragma once

#include "lib/depend/context.h"

/* Whether it is the best so far, or shows that there is one. */
gboolean tc_holds_best(const TcSiteContext *context, const TcSubject *subject);

/* Whether it is set only where one that does is. */
gboolean tc_is_chosen(const TcSiteContext *context, const TcSubject *subject);

/* For such a one, or one that no iteration reads before it writes. Call it once a copy has been
 * arranged. Completes the verdict, or returns FALSE. */
gboolean tc_select(const TcSiteContext *context, TcSubject *subject);
