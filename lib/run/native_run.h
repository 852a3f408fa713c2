/* Finds the native run that a dependence check repeats. */
#pragma once

#include "lib/store/manifest.h"

/* As tc_native_sites, of the project's newest suitability result. NULL unless that is a whole run
 * of the command in `check`, in the same directory; only the executable may be another. */
GHashTable *tc_native_run_find(const char *project, const TcManifest *check);
