/* All the threads and processes of one run, added up. */
#pragma once

#include "lib/trace/itt.h"
#include "lib/trace/names.h"
#include "lib/trace/thread.h"

/* A site's seconds on the ranks of an MPI launch that ran it. */
typedef struct {
    guint ranks, least_rank, most_rank;
    double least, most;
} TcSpread;

typedef struct {
    const TcPlace *place;
    guint index;
    guint64 instances, outermost, tasks, unfinished;
    double seconds;
    TcMemoryTrials memory;
    TcSpread spread;
    gboolean several_threads; /* of one process ran it */
    GPtrArray *contexts;
} TcSite;

/* A site as reached through one chain of enclosing sites. */
typedef struct TcContext TcContext;
struct TcContext {
    TcSite *site;
    guint index; /* above its parent's */
    const TcContext *parent;
    gboolean parent_unknown;
    double seconds;
    GPtrArray *samples;
};

typedef struct {
    const TcPlace *place;
    enum trace_fault fault;
    guint64 count;
} TcFault;

typedef struct {
    GPtrArray *sites, *contexts, *faults; /* a site that was only ever paused has no instance */
    GPtrArray *modules;                   /* TcModule that were loaded; not owned */
    guint threads, processes;             /* that left a trace */
    guint most_annotated_threads;         /* in any one process */
    guint32 flags;                        /* enum trace_flag, of any thread */
    guint32 newest_version;
    TcLoss loss;
    TcItt *itt;
    double own_seconds;   /* the recorder's */
    double event_seconds; /* the cost of one timed event */
    double longest_lifetime;
    GArray *pauses; /* struct control_pause, one for each thread */
    GArray *spans;  /* guint64[2]: when each thread was first and last inside a site */
    GHashTable *site_of_place, *context_of_key, *fault_of_key, *threads_of_process, *site_visitors,
        *context_of_beacon;
} TcRecording;

TcRecording *tc_recording_new(void);
void tc_recording_free(TcRecording *recording);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcRecording, tc_recording_free)

/* `names` must outlive the recording, and learns the places that it did not know. */
void tc_recording_add(TcRecording *recording, const TcTraceImage *image, TcNames *names);

/* Adds a rank's recording, which has the same names, and takes its samples. Returns the TcContext
 * that each of its own became; a sample names that by TC_COMBINED_BEACON and its index. */
GPtrArray *tc_recording_absorb(TcRecording *recording, TcRecording *part, guint rank);

enum { TC_COMBINED_BEACON = 1 };

/* In outermost sites. */
double tc_recording_seconds(const TcRecording *recording);

/* How long threads and processes ran sites at the same time, once for each beyond the first. */
double tc_recording_overlap(TcRecording *recording);

/* How many ran sites at once, on average while any did. At least 1. */
double tc_recording_concurrency(TcRecording *recording);

/* How often a fault was counted at a place. */
guint64 tc_recording_faults(const TcRecording *recording, const TcPlace *place,
                            enum trace_fault fault);

/* The context that a sample names, or NULL. */
const TcContext *tc_recording_context_of(const TcRecording *recording, guint32 beacon,
                                         guint32 number);

/* Whether any site instance was recorded. */
gboolean tc_recording_has_data(const TcRecording *recording);
