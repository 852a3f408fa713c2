/* Keeps one profile for each kind of machine, set of allowed CPUs and CPU quota, since a cluster's
 * nodes share one home directory. */
#pragma once

#include "lib/machine/calibrate.h"

/* The cached profile for these CPUs, or for a wider set on the same kind of machine. Failing that
 * it calibrates, once between all the processes of a node. Failing that it returns the widest
 * profile that there is, or the built-in one, and says why in its `caveat`. */
TcMachine *tc_machine_obtain(const TcCalibration *calibration);

/* The same without calibrating, or taking the node's lock. `caveat` says why not. */
TcMachine *tc_machine_cached(const char *caveat);

/* Calibrates now, and replaces the cached profile. Sets `*path` to where that is, or to NULL if it
 * could not be kept. */
TcMachine *tc_machine_refresh(const TcCalibration *calibration, char **path, GError **error);
