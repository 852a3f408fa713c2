/* Gives each annotation its meaning: which frame it begins, continues or ends. */
#pragma once

#include "annotate/lane.h"

/* Handles sites, tasks and locks. */
void tcr_pair_event(struct tcr_lane *lane, const tcr_event *event);

/* Closes what is still open when the thread ends. */
void tcr_pair_thread_end(struct tcr_lane *lane);
