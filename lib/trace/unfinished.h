/* Uses the instances that were open when a trace stopped, as far as they got. */
#pragma once

#include "lib/trace/thread.h"

/* Adds them to the totals and the samples of `thread`. */
void tc_unfinished_add(TcThreadTrace *thread, const TcTraceImage *image);
