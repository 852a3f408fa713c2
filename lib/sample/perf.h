/* Samples one thread with the kernel's software clock, which never stops it. */
#pragma once

#include "lib/sample/snapshot.h"

typedef struct TcPerf TcPerf;

/* NULL, with errno set, where perf events are not allowed. */
TcPerf *tc_perf_open(GPid thread, guint64 period_nanoseconds);
void tc_perf_close(TcPerf *perf);
void tc_perf_set_period(TcPerf *perf, guint64 period_nanoseconds);

/* It can be read when there is a sample. */
int tc_perf_descriptor(const TcPerf *perf);

/* Takes the oldest sample, and the CPU time since the one before. False if there is none. */
gboolean tc_perf_next(TcPerf *perf, TcSnapshot *snapshot, guint64 *nanoseconds);
