/* Samples a running thread with ptrace, where perf events are not allowed. The thread is attached
 * only for that instant, so signals, debuggers and set-uid programs work as usual. x86-64 only. */
#pragma once

#include "lib/sample/snapshot.h"

typedef enum {
    TC_STOP_HELD,   /* call tc_stop_release */
    TC_STOP_MISSED, /* it has gone */
    TC_STOP_DYING,  /* it is still attached, and must be waited for */
    TC_STOP_REFUSED,
} TcStopResult;

typedef struct {
    GPid thread;
    int signal; /* that was about to be delivered */
} TcStop;

TcStopResult tc_stop_take(TcStop *stop, GPid thread, TcSnapshot *snapshot);

/* Lets it go on as if nothing had happened. False if it is dying. */
gboolean tc_stop_release(TcStop *stop);
