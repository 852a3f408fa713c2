/* The recorder's part in a dependence check: it passes events on to the Valgrind tool. */
#pragma once

#include "annotate/event.h"

#include <stdbool.h>

void tcr_checking_start(void);

/* Returns whether the tool wants every task and lock. Outside Valgrind it does nothing. */
bool tcr_checking_tell(const tcr_event *event, bool paused);

/* Follows the recorder's own work on an event. */
void tcr_checking_resume(void);
