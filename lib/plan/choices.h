/* The choices that cost decides: copies or atomic updates, and whether to collapse a nest. */
#pragma once

#include "lib/model/forecast.h"
#include "lib/plan/plan.h"
#include "lib/result/result.h"

/* By the check alone. */
void tc_choose_untimed(TcPlannedSite *site, const TcMachine *machine);

/* Chooses again for each of the recording's sites, where `planned` has one for it, and gives what
 * the model must allow for. The caller frees the array. */
TcContention *tc_choose_timed(TcPlannedSite *const *planned, const TcResult *timed,
                              const TcQuestion *question);
