/* Decides what each storage of a site needs. Where it is unsure, it says carried. */
#pragma once

#include "lib/depend/storage.h"

/* Returns whether the tasks must be OpenMP tasks, and cannot be the iterations of a loop. */
gboolean tc_classify(const TcOutline *outline, GPtrArray *storages);

/* For optimised code: marks as carried only what plainly is. */
void tc_classify_optimized(GPtrArray *storages);
