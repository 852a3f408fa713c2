/* Measures what the recorder's own events cost, so that it can be taken out of all times. */
#pragma once

#include "annotate/lane.h"

struct tcr_costs tcr_cost_measure(void);
