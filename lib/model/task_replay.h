/* Simulates an OpenMP task scheduler. One thread runs the site's own code and spawns its tasks. */
#pragma once

#include "lib/model/task_graph.h"

TcReplayOutcome tc_task_replay(const TcTaskGraph *graph, const TcReplay *replay);
