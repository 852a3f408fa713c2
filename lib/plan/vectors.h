#pragma once

#include "lib/plan/plan.h"
#include "lib/store/place.h"

/* Gives the site `simd` if it needs that to stay vectorised. Returns true if it needs it and cannot
 * have it. `timed` is the site in the optimised build. */
gboolean tc_choose_vectors(TcPlannedSite *site, const TcPlace *timed);
