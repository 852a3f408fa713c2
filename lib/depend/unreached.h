/* The gaps that belong to no written variable: those of input and output, routines without source,
 * aliases, templates, and code that was not understood. */
#pragma once

#include "lib/depend/context.h"

void tc_review_unreached(const TcSiteContext *context);
