#pragma once

#include "lib/model/changes.h"
#include "lib/plan/plan.h"
#include "lib/survey/routines.h"

/* Gives the site `simd` if it may need that to stay vectorised, and says what is lost if it cannot
 * have it. `timed` is the site in the optimised build. */
TcVectorLoss tc_choose_vectors(TcPlannedSite *site, const TcPlace *timed);

/* Gives `simd` to the inner loops that need it to stay vectorised, and keeps `collapse` off them.
 * Returns how much longer the site takes, as a share of its time, for those that cannot have it. */
double tc_choose_inner_vectors(TcPlannedSite *site, const TcSite *timed, TcSiteSamples *samples);

/* Whether its task annotation would slow the patched loop. */
gboolean tc_task_slows_loop(const TcPlannedSite *site, const TcPlace *timed);
