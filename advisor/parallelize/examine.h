/* Finds the hot loops, checks them from the outermost down, and times those that are safe. */
#pragma once

#include "advisor/parallelize/job.h"

gboolean tc_examine(TcJob *job, GError **error);

/* Checks the first instances, on the real input, of those whose subscripts depend on data. */
gboolean tc_examine_on_real_input(TcJob *job, const GPtrArray *loops, GError **error);
