/* From trials of a site's memory traffic to the load that it puts on the machine. */
#pragma once

#include "lib/model/replay.h"
#include "lib/store/manifest.h"
#include "lib/trace/thread.h"

typedef enum { TC_TRAFFIC_NONE, TC_TRAFFIC_MEASURED, TC_TRAFFIC_UNKNOWN } TcTrafficKind;

typedef struct {
    TcTrafficKind kind;
    /* As a share of a streaming thread's traffic, for each estimate of the speedup: so the most is
     * for TC_LOW. */
    double load[TC_ESTIMATES];
} TcTraffic;

/* `scale` turns a load on the machine that ran into one on the machine predicted for. */
TcTraffic tc_traffic_estimate(TcMemoryTrials trials, TcMemoryState state, double scale);

/* `swept` is the load of going once through a site's arrays, where they outgrow the cache. That
 * repeats from run to run, so it replaces any estimate of the probe's that is of its order. */
TcTraffic tc_traffic_of_sweep(TcTraffic probed, double swept);
