/* The loops inside a site's own that `collapse` could share out too. */
#pragma once

#include "lib/depend/context.h"

/* Sets the verdict's `nest_depth`, and what goes with it. The run had a task only for each outer
 * iteration, so the source must show that the inner ones are independent. */
void tc_find_deeper_nest(const TcSiteContext *context);
