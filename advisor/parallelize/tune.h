/* Times each chosen loop with threads, and settles its schedule, its level and whether it stays. */
#pragma once

#include "advisor/parallelize/choose.h"

/* Adds to the job's left loops and to the choice's schedules. `speedups` gets a double for each
 * TcHotLoop that was measured. */
gboolean tc_tune(TcJob *job, const TcChoice *choice, GHashTable *speedups, GError **error);
