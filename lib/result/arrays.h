/* The arrays that a site goes through, and which other code does. */
#pragma once

#include "lib/result/sharing.h"

/* Adds their size, the data that moves, and the site's partners. `serial` has the accesses of code
 * that no thread would share out, and `of_sites` an array of them for each site, or NULL for one
 * that cannot be a partner. */
void tc_find_arrays(const TcSampledSite *sampled, const GPtrArray *serial,
                    const GPtrArray *of_sites, TcContention *contention);
