/* Locks as first-come, first-served queues, during one replay. */
#pragma once

#include "lib/model/locks.h"
#include "lib/model/ready_queue.h"
#include "lib/model/replay.h"

typedef struct TcLockQueues TcLockQueues;

/* For `threads` threads. The other arguments must outlive it. */
TcLockQueues *tc_lock_queues_new(guint locks, guint threads, const TcReplay *replay,
                                 TcReadyQueue *ready, TcReplayOutcome *outcome);
void tc_lock_queues_free(TcLockQueues *queues);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcLockQueues, tc_lock_queues_free)

/* Thread `number` takes the lock at `*now`, in order of time across all threads. Advances `*now` to
 * when the held work can begin, and adds the delay to the outcome's losses. Returns false if the
 * lock's holder has inner locks still to take, so that this time is not known yet. The thread then
 * sleeps, and comes back through `ready` with the lock taken. */
gboolean tc_lock_queues_take(TcLockQueues *queues, const TcHold *hold, guint number, double *now);

/* Occupies something that threads take turns at, and returns when that is done. */
static inline double tc_take_turn(double *free_at, double now, double seconds)
{
    return *free_at = MAX(*free_at, now) + seconds;
}
