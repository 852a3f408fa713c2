#pragma once

#include <glib.h>

/* Of an array of doubles, the one that `share` of the others lie below. 0 if it is empty. */
double tc_quantile(const GArray *values, double share);
