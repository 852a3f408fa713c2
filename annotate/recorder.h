/* For entry points that are not annotations. */
#pragma once

#include "annotate/lane.h"

threadcast_attach_function_v1 threadcast_attach_v1 __attribute__((visibility("default")));

/* The calling thread's lane, up to date and marked busy, or NULL. The process must be attached. */
struct tcr_lane *tcr_recorder_enter(void);
void tcr_recorder_leave(struct tcr_lane *lane);
