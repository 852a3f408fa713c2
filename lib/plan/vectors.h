#pragma once

#include "lib/model/changes.h"
#include "lib/plan/plan.h"
#include "lib/store/place.h"

/* Gives the site `simd` if it may need that to stay vectorised, and says what is lost if it cannot
 * have it. `timed` is the site in the optimised build. */
TcVectorLoss tc_choose_vectors(TcPlannedSite *site, const TcPlace *timed);

/* Whether its task annotation would slow the patched loop. */
gboolean tc_task_slows_loop(const TcPlannedSite *site, const TcPlace *timed);
