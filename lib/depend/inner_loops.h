/* The loops inside a site. gcc moves a threaded loop to a function of its own, and there no
 * longer knows that its arrays are apart, nor counts that its routine was given. A loop that it
 * vectorised then needs `simd` to stay so. */
#pragma once

#include "lib/depend/context.h"

/* Adds to the verdict's `inner_loops`. */
void tc_list_inner_loops(const TcSiteContext *context);
