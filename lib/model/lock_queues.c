#include "lib/model/lock_queues.h"

#include <math.h>

enum { MOST_OPEN = 8 };

typedef struct Thread Thread;

/* A lock is open while its holder has inner locks to take. Each wait for one delays its release. */
typedef struct {
    double free_at;
    Thread *holder; /* the latest */
    guint inner_left;
    Thread *first_waiter, *last_waiter;
} Lock;

struct Thread {
    Lock *open[MOST_OPEN];
    guint open_count;
    const TcHold *awaited; /* NULL unless it sleeps */
    double since;
    Thread *next_waiter;
};

struct TcLockQueues {
    const TcReplay *replay;
    TcReadyQueue *ready;
    TcReplayOutcome *outcome;
    Lock *locks;
    Thread *threads;
};

TcLockQueues *tc_lock_queues_new(guint locks, guint threads, const TcReplay *replay,
                                 TcReadyQueue *ready, TcReplayOutcome *outcome)
{
    TcLockQueues *queues = g_new(TcLockQueues, 1);
    *queues = (TcLockQueues){replay, ready, outcome, g_new0(Lock, locks),
                             g_new0(Thread, locks ? threads : 0)};
    return queues;
}

void tc_lock_queues_free(TcLockQueues *queues)
{
    g_free(queues->locks);
    g_free(queues->threads);
    g_free(queues);
}

static void serve_waiters(TcLockQueues *queues, Lock *lock);

/* Returns when the held work begins. `lock` is not open, and is NULL if it needs no waiting for. */
static double grant(TcLockQueues *queues, Lock *lock, const TcHold *hold, Thread *thread,
                    double arrived)
{
    const TcCosts *costs = &queues->replay->costs;
    double delay = hold->acquisitions * costs->lock;
    if (lock) {
        delay += fmax(lock->free_at - arrived, 0);
        if (lock->holder && lock->holder != thread)
            delay += hold->acquisitions * costs->handover;
        lock->holder = thread;
        lock->free_at = arrived + delay + hold->seconds;
    }
    queues->outcome->losses[TC_LOSS_LOCKS] += delay;
    tc_replay_note(queues->replay, (guint)(thread - queues->threads), TC_THREAD_IN_LOCKS, arrived,
                   arrived + delay);

    Lock *closed[MOST_OPEN];
    guint closed_count = 0;
    for (guint i = thread->open_count; i-- > 0;) {
        Lock *outer = thread->open[i];
        /* A program that takes its locks in one order has shorter chains of waiting threads. */
        outer->free_at += hold->is_drawn && queues->replay->is_best_case ? 0 : delay;
        if (--outer->inner_left)
            continue;
        closed[closed_count++] = outer;
        thread->open[i] = thread->open[--thread->open_count];
    }
    if (lock && hold->inside && thread->open_count < MOST_OPEN) {
        lock->inner_left = hold->inside;
        thread->open[thread->open_count++] = lock;
    }
    while (closed_count)
        serve_waiters(queues, closed[--closed_count]);
    return arrived + delay;
}

static void serve_waiters(TcLockQueues *queues, Lock *lock)
{
    while (lock->first_waiter && !lock->inner_left) {
        Thread *thread = lock->first_waiter;
        lock->first_waiter = thread->next_waiter;
        double granted =
            grant(queues, lock, g_steal_pointer(&thread->awaited), thread, thread->since);
        tc_ready_queue_add(queues->ready, (guint)(thread - queues->threads), granted);
    }
}

static gboolean would_deadlock(const TcLockQueues *queues, const Lock *lock, const Thread *thread)
{
    while (lock->holder != thread && lock->holder->awaited)
        lock = &queues->locks[lock->holder->awaited->lock];
    return lock->holder == thread;
}

gboolean tc_lock_queues_take(TcLockQueues *queues, const TcHold *hold, guint number, double *now)
{
    Thread *thread = &queues->threads[number];
    Lock *lock = hold->lock == TC_UNSHARED_LOCK || queues->replay->locks_never_wait
                     ? NULL
                     : &queues->locks[hold->lock];
    /* Locks that were drawn by chance may come in an order that the program never uses. */
    if (lock && lock->inner_left && would_deadlock(queues, lock, thread))
        lock = NULL;
    if (!lock || !lock->inner_left) {
        *now = grant(queues, lock, hold, thread, *now);
        return TRUE;
    }
    thread->awaited = hold;
    thread->since = *now;
    thread->next_waiter = NULL;
    *(lock->first_waiter ? &lock->last_waiter->next_waiter : &lock->first_waiter) = thread;
    lock->last_waiter = thread;
    return FALSE;
}
