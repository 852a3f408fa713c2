/* Measures memory bandwidth against the number of threads. */
#pragma once

#include "lib/machine/profile.h"

/* `processors` holds guint, as tc_topology_read spreads them. On failure `machine` keeps its curve.
 */
void tc_measure_bandwidth(TcMachine *machine, const GArray *processors);
