/* A site instance seen as one loop: the cost of any range of its outermost tasks. */
#pragma once

#include "lib/model/locks.h"
#include "lib/model/period.h"

/* Consecutive tasks. Within it they follow its pattern, or are equal but for one peak. */
typedef struct {
    guint64 first, count;
    double before, seconds; /* of all earlier tasks, and of these */
    double mean;            /* leaving out the peak */
    double peak_extra;
    guint64 peak_at;
    double variance; /* of one task, beyond all that */
    const TcPeriod *pattern;
    guint first_lock, lock_count;
} TcSegment;

typedef struct {
    GArray *segments, *lock_uses;
    GPtrArray *patterns;
    guint locks;
    guint64 tasks;
    double task_seconds, own_seconds;
} TcLoopCosts;

TcLoopCosts *tc_loop_costs_new(const TcTaskTree *tree);
void tc_loop_costs_free(TcLoopCosts *loop);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcLoopCosts, tc_loop_costs_free)

#define tc_loop_costs_segment(loop, index) (&g_array_index((loop)->segments, TcSegment, (index)))

/* Both are about tasks [first, end). */
double tc_loop_costs_seconds(const TcLoopCosts *loop, guint64 first, guint64 end);
void tc_loop_costs_lock_uses(const TcLoopCosts *loop, guint64 first, guint64 end, TcLockUses *uses);
