/* What a prediction says of a plan's sites. */
#pragma once

#include "lib/model/forecast.h"
#include "lib/plan/plan.h"
#include "lib/result/result.h"

/* Gives each site its schedule, share and speedup. With `chooses`, only the sites that the model
 * would thread are kept. */
void tc_plan_predict(TcPlan *plan, const TcResult *timed, const TcQuestion *question,
                     gboolean chooses);
