/* For `threadcast verify`: a program that is already threaded has only its sites timed. */
#pragma once

#include "annotate/event.h"

#include <stdbool.h>

/* A countdown that lets this task, and all like it, go by with no call. */
struct threadcast_countdown_v1 *tcr_sites_only_skip(const tcr_event *event);

/* Undoes that, in every module. */
void tcr_sites_only_skip_nothing(void);

/* Whether a site's begin or end is to be recorded. One thread at a time is: a site that another
 * begins meanwhile is part of the work of the one that is open. `depth` is that thread's. */
bool tcr_sites_only_admits(const tcr_event *event, unsigned depth);

/* Call after each event that was admitted. */
void tcr_sites_only_settle(unsigned depth);
