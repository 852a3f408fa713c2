/* What one trace says of its thread: exact totals and samples for each context. */
#pragma once

#include "annotate/control-format.h"
#include "lib/trace/image.h"
#include "lib/trace/sample.h"

/* Estimates of memory traffic, each as a share of a streaming thread's. */
typedef struct {
    double trials, sum, squares;
} TcMemoryTrials;

typedef struct {
    guint32 point, parent; /* `parent` is a context's number, TRACE_NONE or TRACE_UNKNOWN_PARENT */
    guint64 instances, outermost, tasks;
    guint64 unfinished; /* of `instances` */
    double seconds;
    TcMemoryTrials memory;
    GPtrArray *samples; /* TcSample, whose weights add up to `seconds` */
} TcThreadContext;

typedef struct {
    guint32 point;
    enum trace_fault fault;
    guint64 count;
} TcThreadFault;

typedef struct {
    GPtrArray *contexts; /* by number; NULL for a number that is not a context's */
    GArray *faults;
    guint32 flags, process, threads, beacon;
    guint64 first_event, last_event; /* CLOCK_MONOTONIC nanoseconds */
    double tick_seconds, own_seconds, event_seconds, lifetime;
    struct control_pause pause;
} TcThreadTrace;

/* NULL if too little is left to tell the time. */
TcThreadTrace *tc_thread_trace_new(const TcTraceImage *image);
void tc_thread_trace_free(TcThreadTrace *thread);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcThreadTrace, tc_thread_trace_free)

static inline TcThreadContext *tc_thread_context(const TcThreadTrace *thread, guint32 number)
{
    return number < thread->contexts->len ? thread->contexts->pdata[number] : NULL;
}
