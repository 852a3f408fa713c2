/* Samples one thread with the kernel's software clock, which never stops it. */
#pragma once

#include "lib/run/sample/snapshot.h"

typedef struct TcPerf TcPerf;

/* Sizes of the buffer, which is locked in memory: for 15 samples, and for one. When it is full, the
 * time of the samples that are dropped goes to the next. */
enum { TC_PERF_LARGE_RING = 256 << 10, TC_PERF_SMALL_RING = 32 << 10 };

/* NULL, with errno set, where perf events are not allowed. That is ENOBUFS if the buffer could not
 * be locked. */
TcPerf *tc_perf_open(GPid thread, guint64 period_nanoseconds, gsize ring_bytes);
void tc_perf_close(TcPerf *perf);
void tc_perf_set_period(TcPerf *perf, guint64 period_nanoseconds);

/* It can be read when there is a sample. */
int tc_perf_descriptor(const TcPerf *perf);

/* Takes the oldest sample, and the CPU time since the one before. False if there is none. */
gboolean tc_perf_next(TcPerf *perf, TcSnapshot *snapshot, guint64 *nanoseconds);
