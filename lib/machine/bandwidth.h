/* How threads share a machine's memory bandwidth. */
#pragma once

#include "lib/machine/profile.h"

/* How many times longer work takes when `threads` do it at once, each of which would by itself
 * cause `load` times the traffic of a thread that only streams. */
double tc_bandwidth_slowdown(const TcMachine *machine, double load, double threads);

/* Bytes a second of one streaming thread. */
double tc_bandwidth_of_one(const TcMachine *machine);
