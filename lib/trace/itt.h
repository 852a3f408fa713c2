/* The ITT tasks and frames of all threads and processes, added up. */
#pragma once

#include "annotate/itt-format.h"
#include "lib/store/manifest.h"
#include "lib/trace/thread.h"

/* One that ran only while paused has a count of 0. */
typedef struct {
    char *domain, *name; /* valid UTF-8 */
    guint64 count, unfinished;
    double seconds, cpu_seconds;
} TcIttTask;

typedef struct {
    char *domain;
    guint64 count;
    double seconds, shortest, longest;
    guint64 buckets[ITT_BUCKETS];
} TcIttFrames;

typedef struct {
    GPtrArray *tasks, *frames;
    guint64 dropped; /* tasks and frames past a limit */
    GHashTable *task_of_name, *frames_of_name, *processes;
    GArray *open_tasks;
} TcItt;

TcItt *tc_itt_new(void);
void tc_itt_free(TcItt *itt);

void tc_itt_add(TcItt *itt, const TcTraceImage *image, const TcThreadTrace *thread);

/* Call after the last trace. Counts each task that was still open, up to its process's exit or else
 * the end of the run. */
void tc_itt_close_tasks(TcItt *itt, const TcManifest *manifest);

/* Adds another rank's, whose tasks have been closed. */
void tc_itt_absorb(TcItt *itt, const TcItt *other);

gboolean tc_itt_has_data(const TcItt *itt);

/* The time that `share` of the frames stayed within, to about 3%. */
double tc_itt_percentile(const TcIttFrames *frames, double share);
