/* Simulates a parallel loop. The site's own code runs on one thread, outside it. */
#pragma once

#include "lib/model/loop.h"

TcOutcome tc_loop_replay(const TcLoop *loop, const TcReplay *replay);
