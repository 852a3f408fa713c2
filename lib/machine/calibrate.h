/* Measures this machine: its OpenMP runtimes and its memory. It takes under three seconds. */
#pragma once

#include "lib/machine/profile.h"

#define TC_PROBE_FILE "threadcast-probe"

typedef struct {
    const char
        *probe; /* the path of the OpenMP program that times the runtimes; NULL if not built */
    void (*progress)(const char *step); /* NULL when it has finished */
} TcCalibration;

/* Fails if the machine is busy or only one core is allowed, since that would not describe it. */
TcMachine *tc_calibrate(const TcCalibration *calibration, GError **error);
