/* What a sleeping thread is waiting for, and where. It is not woken to find out. */
#pragma once

#include "annotate/trace-format.h"
#include "lib/run/sample/census.h"

/* False if it is not in a system call. */
gboolean tc_wait_read(const TcThread *thread, TcSnapshot *snapshot, enum trace_wait *kind);
