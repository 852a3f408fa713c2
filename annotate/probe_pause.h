/* The recorder's part in measuring a site's memory traffic. On request it holds the program still
 * for a moment, while the collector measures the bandwidth that it gets with the machine to itself.
 * The collector measures again once the program runs on, and the difference is the site's. */
#pragma once

#include "annotate/lane.h"

/* Stores the collector's answer to this lane's last pause, if there is one. */
void tcr_probe_pause_collect(struct tcr_lane *lane);

/* Call as a task begins. Pauses if that is asked for and the site is long enough to be
 * measured. */
void tcr_probe_pause_if_asked(struct tcr_lane *lane);
