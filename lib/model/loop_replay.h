/* Simulates a parallel loop. The site's own code runs on one thread, outside it. */
#pragma once

#include "lib/model/loop_costs.h"

TcReplayOutcome tc_loop_replay(const TcLoopCosts *loop, const TcReplay *replay);
