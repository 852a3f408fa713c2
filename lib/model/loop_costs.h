/* A site instance seen as one loop: the cost of any range of its outermost tasks. */
#pragma once

#include "lib/model/loop_locks.h"
#include "lib/model/period.h"
#include "lib/model/replay.h"

/* Consecutive tasks. Within it they follow its pattern, or are equal but for one peak. */
typedef struct {
    guint64 first, count;
    double before, seconds; /* of all earlier tasks, and of these */
    double mean;            /* leaving out the peak */
    double peak_extra;
    guint64 peak_at;
    gboolean peak_is_guessed;
    double variance; /* of one task, beyond all that */
    const TcPeriod *pattern;
} TcSegment;

typedef struct TcResonance TcResonance;

typedef struct {
    GArray *segments;
    GPtrArray *patterns;
    TcResonance *resonance; /* may be NULL */
    TcLoopLocks *locks;     /* NULL if it takes none */
    guint64 tasks;
    double task_seconds, own_seconds;
} TcLoopCosts;

TcLoopCosts *tc_loop_costs_new(const TcTaskTree *tree);
void tc_loop_costs_free(TcLoopCosts *loop);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcLoopCosts, tc_loop_costs_free)

#define tc_loop_costs_segment(loop, index) (&g_array_index((loop)->segments, TcSegment, (index)))

/* Steps to the segments [*first, *end) of the next run of exact times among merged tasks. Start
 * with both 0. */
gboolean tc_loop_costs_next_run(const TcLoopCosts *loop, guint *first, guint *end);

/* Of tasks [first, end). */
double tc_loop_costs_seconds(const TcLoopCosts *loop, guint64 first, guint64 end);
