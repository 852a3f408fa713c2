/* Samples a running thread with ptrace, where perf events are not allowed. The thread is attached
 * only for that instant, so signals, debuggers and set-uid programs work as usual. x86-64 only.
 *
 * A thread stops only once it has a processor, and a system call that the stop interrupted may take
 * any time to finish. So each stop is made by a worker, and the sampler comes back for it. */
#pragma once

#include "annotate/control-format.h"
#include "lib/run/sample/snapshot.h"

typedef enum {
    TC_STOP_QUEUED,
    TC_STOP_UNDER_WAY,
    TC_STOP_TAKEN,
    TC_STOP_MISSED, /* it has ended, or gone to sleep */
    TC_STOP_REFUSED,
} TcStopState;

typedef struct {
    TcSnapshot snapshot;
    guint64 open;       /* what its beacon showed */
    guint64 cpu, turns; /* as from tc_thread_cpu */
} TcStopSample;

typedef struct TcStopper TcStopper;
typedef struct TcStop TcStop;

/* The exit status of `child`, which may be 0, is left for the caller's process to collect. */
TcStopper *tc_stopper_new(GPid child);

/* Lets every thread go, and frees the stops that were not collected. */
void tc_stopper_free(TcStopper *stopper);

/* `beacon` may be NULL. */
TcStop *tc_stop_begin(TcStopper *stopper, GPid thread, struct control_beacon *beacon);

/* From TC_STOP_TAKEN on, it is over and has been freed. That state fills in `sample`. */
TcStopState tc_stop_collect(TcStopper *stopper, TcStop *stop, TcStopSample *sample);
