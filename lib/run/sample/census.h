/* Keeps track of the threads of a program and of all that it starts. */
#pragma once

#include "lib/run/sample/perf.h"
#include "lib/run/sample/stop.h"
#include "lib/run/sample/unwinder.h"

typedef struct {
    GPid id;
    guint threads;
    TcUnwinder *unwinder; /* NULL until it is first sampled */
    gint64 refreshed;     /* microseconds */
} TcProcess;

typedef struct {
    GPid id;
    TcProcess *process;
    char name[16];
    gboolean running, tried_perf;
    TcPerf *perf;
    int perf_error;        /* the errno value that left it without */
    TcStop *stop;          /* the one under way, if any */
    guint64 turns_at_rest; /* when it was last seen asleep or stopped */
    guint64 cpu;           /* nanoseconds that samples have accounted for */
    guint32 last_context;  /* of its latest sample */
    /* What it was last seen waiting in, which holds until it runs again. */
    guint64 cpu_at_wait;
    guint wait_kind;
    GArray *wait_stack;
} TcThread;

typedef struct TcCensus TcCensus;

/* With `orphans`, children of the calling process that start later count as the program's. */
TcCensus *tc_census_new(GPid program, gboolean orphans);
void tc_census_free(TcCensus *census);

/* Adds new threads. It is cheap when there are none. Returns the TcThread. */
const GPtrArray *tc_census_update(TcCensus *census);
void tc_census_forget(TcCensus *census, guint index);

/* Reads whether it is running, and its name. False if it has ended. */
gboolean tc_thread_look(TcThread *thread);

/* In nanoseconds. `turns`, which may be NULL, is how often it has been given a processor. Both are
 * 0 if the kernel does not say. */
guint64 tc_thread_cpu(const TcThread *thread, guint64 *turns);

/* Reads a short file of /proc into `text`. False if it cannot. */
G_GNUC_PRINTF(3, 4) gboolean tc_read_proc(char *text, gsize size, const char *format, ...);

/* The number that follows `label` in `text`, or 0. */
guint64 tc_number_after(const char *text, const char *label, guint base);

/* A number in /proc/THREAD/status, or 0. */
guint64 tc_status_field(GPid thread, const char *name, guint base);
