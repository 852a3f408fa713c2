/* Locks as first-come, first-served queues. */
#pragma once

#include "lib/model/replay.h"
#include "lib/trace/tree.h"

enum { TC_STEP_LOCKS = 8, TC_STEP_HOLDS = 64 };

/* The locks used by a stretch of work that is replayed as one step. `lock` is an index into the
 * replay's TcLock array, or TRACE_SCATTERED_LOCK. */
typedef struct {
    TcLockUse uses[TC_STEP_LOCKS];
    guint count;
} TcLockUses;

/* One event, which may stand for several acquisitions in a row. */
typedef struct {
    double start, seconds; /* within the step's work */
    double acquisitions;
    guint32 lock;
} TcHold;

typedef struct {
    double free_at;
    guint holder; /* the last thread to hold it, from 1 */
} TcLock;

/* Gives each lock of the tree an index, and returns how many there are. The caller frees
 * `*indices`, which has an entry for each of the tree's lock uses. */
guint tc_locks_index(const TcTaskTree *tree, guint32 **indices);

void tc_lock_uses_add(TcLockUses *uses, TcLockUse use);

/* Lays out, in order, the holds of a step that does `seconds` of work for `tasks` tasks. A step of
 * several tasks behaves as one task magnified. Each lock gets at most `most` holds. */
guint tc_holds_plan(const TcLockUses *uses, double seconds, double tasks, guint most,
                    TcHold *holds);

/* Takes the lock at `*now`, in order of time across all threads. Advances `*now` to when the
 * held work can begin, and adds the delay to the outcome's losses. */
void tc_hold_take(TcLock *locks, const TcHold *hold, guint thread, const TcReplay *replay,
                  double *now, TcReplayOutcome *outcome);

/* Occupies something that threads take turns at, and returns when that is done. */
static inline double tc_take_turn(double *free_at, double now, double seconds)
{
    return *free_at = MAX(*free_at, now) + seconds;
}
