/* The terms shared by the two simulators: one for parallel loops and one for task schedulers. */
#pragma once

#include "lib/machine/profile.h"
#include "lib/model/schedule.h"
#include "lib/model/timeline.h"

enum { TC_MAX_THREADS = 4096 };

/* A prediction and the two ends of its range. */
typedef enum { TC_LIKELY, TC_LOW, TC_HIGH, TC_ESTIMATES } TcEstimate;

typedef struct {
    TcRuntime runtime;
    gboolean built_by_gcc; /* libomp deals such code's dynamic loops from a counter */
    TcSchedule schedule;
    TcCosts costs;   /* with the number of threads */
    double entry;    /* seconds to enter and leave the parallel region, this time */
    double slowdown; /* of all tasks, from sharing memory bandwidth; at least 1 */
    gboolean locks_never_wait;
    gboolean is_best_case; /* what the recording leaves open turns out well */
    /* Up to this many tasks or chunks are each an event. Beyond, neighbours are replayed together,
     * in groups that shrink toward the end. */
    guint exact_steps;
    TcTimeline *timeline; /* told what the threads do; usually NULL */
} TcReplay;

static inline void tc_replay_note(const TcReplay *replay, guint thread, TcThreadState state,
                                  double start, double end)
{
    if (replay->timeline)
        tc_timeline_add(replay->timeline, thread, state, start, end);
}

typedef enum {
    TC_LOSS_IMBALANCE,
    TC_LOSS_OVERHEAD,
    TC_LOSS_LOCKS,
    TC_LOSS_MEMORY,
    TC_LOSS_SERIAL,
    TC_LOSS_TASK_COUNT,
    TC_LOSS_SHARING,
    TC_LOSS_KERNEL,
    TC_LOSSES
} TcLossKind;

/* threads x seconds = work + all the losses, which are in thread-seconds. */
typedef struct {
    double seconds, work;
    double losses[TC_LOSSES];
} TcReplayOutcome;
