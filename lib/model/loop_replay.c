#include "lib/model/loop_replay.h"

#include "lib/model/chunk_dispatch.h"
#include "lib/model/lock_queues.h"
#include "lib/model/outcome.h"

#include <math.h>

/* Threads that start together queue at their first lock. With this many steps each, magnified steps
 * overstate that by well under a percent. */
enum { LEAST_STEPS_PER_THREAD = 256 };

typedef struct {
    TcDispatchedChunk given; /* what is left of it */
    double step, at;         /* the work of the current step, and how much of it is done */
    TcHold *holds;
    guint hold_count, next_hold;
    gboolean sleeps; /* until it has its lock */
} Thread;

typedef struct {
    const TcLoopCosts *loop;
    const TcReplay *replay;
    TcChunkDispatch *dispatch;
    TcLockQueues *locks;
    Thread *threads;
    guint thread_count;
    GHashTable *shared_uses; /* TcLockUses, by the first task of a stretch that threads share */
    guint64 step_tasks;
    guint most_holds;
    double counter_free_at;
    TcReplayOutcome outcome;
} Simulation;

static void find_lock_uses(const Simulation *simulation, const TcDispatchedChunk *given,
                           guint64 end, TcLockUses *uses)
{
    gboolean shared = given->share < 1;
    gpointer key = GSIZE_TO_POINTER(given->first);
    const TcLockUses *known = shared ? g_hash_table_lookup(simulation->shared_uses, key) : NULL;
    if (known) {
        *uses = *known;
        return;
    }
    tc_loop_locks_uses(simulation->loop->locks, given->first, end, uses);
    if (shared)
        g_hash_table_insert(simulation->shared_uses, key, g_memdup2(uses, sizeof *uses));
}

/* Threads that share a stretch each draw from their own parts of it, as they have their own tasks.
 */
static void choose_locks(const Simulation *simulation, Thread *thread, guint64 end)
{
    const TcLoopLocks *locks = simulation->loop->locks;
    guint number = (guint)(thread - simulation->threads), counts[TRACE_NESTINGS] = {0},
          done[TRACE_NESTINGS] = {0};
    guint64 first = thread->given.first, seed = first * TC_MAX_THREADS + number;
    for (guint i = 0; i < thread->hold_count; i++)
        counts[thread->holds[i].nesting]++;
    for (guint i = 0; i < thread->hold_count; i++) {
        TcHold *hold = &thread->holds[i];
        if (hold->lock == TRACE_SCATTERED_LOCK) {
            hold->lock = tc_lock_table_draw(locks->table, hold->nesting, tc_lock_chance(seed, i));
        } else if (hold->lock == TC_MIXED_LOCKS) {
            double offset = tc_lock_chance(seed, TC_STEP_HOLDS);
            if (thread->given.share < 1)
                offset = (number + offset) / simulation->thread_count;
            hold->lock = tc_loop_locks_pick(
                locks, first, end, hold->nesting,
                (done[hold->nesting]++ + offset) / counts[hold->nesting], tc_lock_chance(seed, i));
        }
    }
}

static void start_step(const Simulation *simulation, Thread *thread)
{
    TcDispatchedChunk *given = &thread->given;
    guint64 end =
        given->share < 1 ? given->end : MIN(given->end, given->first + simulation->step_tasks);
    double scale = given->share * simulation->replay->slowdown;
    thread->step = scale * tc_loop_costs_seconds(simulation->loop, given->first, end);
    thread->at = 0;
    thread->hold_count = thread->next_hold = 0;
    if (simulation->loop->locks) {
        TcLockUses uses;
        find_lock_uses(simulation, given, end, &uses);
        for (guint i = 0; i < uses.count; i++) {
            uses.uses[i].held *= scale;
            uses.uses[i].acquisitions *= given->share;
        }
        thread->hold_count =
            tc_holds_plan(&uses, thread->step, (double)(end - given->first) * given->share,
                          simulation->most_holds, thread->holds);
        choose_locks(simulation, thread, end);
    }
    given->first = end;
}

/* Runs on to the thread's next lock, or to the end of what it was dealt. */
static void work(const Simulation *simulation, Thread *thread, double *now)
{
    while (thread->next_hold == thread->hold_count) {
        *now += thread->step - thread->at;
        thread->at = thread->step;
        if (thread->given.first == thread->given.end)
            return;
        start_step(simulation, thread);
    }
    *now += thread->holds[thread->next_hold].start - thread->at;
    thread->at = thread->holds[thread->next_hold].start;
}

/* Does what the thread was waiting to do at `*now`, and runs on to the next thing that involves
 * other threads. False when it has finished, or sleeps. */
static gboolean advance(Simulation *simulation, Thread *thread, guint number, double *now)
{
    if (thread->sleeps) {
        thread->sleeps = FALSE;
    } else if (thread->next_hold < thread->hold_count) {
        thread->sleeps = !tc_lock_queues_take(simulation->locks,
                                              &thread->holds[thread->next_hold++], number, now);
        if (thread->sleeps)
            return FALSE;
    } else {
        if (!tc_chunk_dispatch_next(simulation->dispatch, number, &thread->given))
            return FALSE;
        double dealt = *now + thread->given.cost;
        if (thread->given.shared > 0)
            dealt = tc_take_turn(&simulation->counter_free_at, *now, thread->given.shared) +
                    thread->given.cost;
        simulation->outcome.losses[TC_LOSS_OVERHEAD] += dealt - *now;
        tc_replay_note(simulation->replay, number, TC_THREAD_IN_OVERHEAD, *now, dealt);
        *now = dealt;
    }
    double began = *now;
    work(simulation, thread, now);
    tc_replay_note(simulation->replay, number, TC_THREAD_IN_TASKS, began, *now);
    return TRUE;
}

TcReplayOutcome tc_loop_replay(const TcLoopCosts *loop, const TcReplay *replay)
{
    guint team = replay->costs.threads;
    guint count = (guint)CLAMP(loop->tasks, 1, team); /* no schedule has work for the others */
    guint64 steps = MAX(replay->exact_steps, (guint64)LEAST_STEPS_PER_THREAD * MIN(team, 256));
    g_autoptr(TcChunkDispatch) dispatch = tc_chunk_dispatch_new(loop, replay);
    g_autofree Thread *threads = g_new0(Thread, count);
    g_autofree TcHold *holds = loop->locks ? g_new0(TcHold, (gsize)count * TC_STEP_HOLDS) : NULL;
    g_autofree TcReadyThread *heap = g_new(TcReadyThread, count);
    g_autoptr(GHashTable) shared_uses =
        holds ? g_hash_table_new_full(NULL, NULL, NULL, g_free) : NULL;
    Simulation simulation = {
        .loop = loop,
        .replay = replay,
        .dispatch = dispatch,
        .threads = threads,
        .thread_count = count,
        .shared_uses = shared_uses,
        .step_tasks = holds ? (loop->tasks + steps - 1) / steps : loop->tasks,
        .most_holds = (guint)(steps / MAX(loop->tasks, 1)),
    };
    TcReadyQueue ready = {heap, 0};
    G_GNUC_UNUSED g_autoptr(TcLockQueues) locks = simulation.locks =
        holds ? tc_lock_queues_new(loop->locks->table->count, count, replay, &ready,
                                   &simulation.outcome)
              : NULL;
    gboolean independent = !holds && replay->schedule.kind == TC_STATIC;
    double finish = 0;
    for (guint i = 0; i < count; i++) {
        double now = 0;
        gboolean busy;
        threads[i].holds = holds ? holds + (gsize)i * TC_STEP_HOLDS : NULL;
        do
            busy = advance(&simulation, &threads[i], i, &now);
        while (busy && independent);
        if (busy)
            tc_ready_queue_add(&ready, i, now);
        finish = fmax(finish, now);
    }
    while (ready.count) {
        TcReadyThread next = tc_ready_queue_take(&ready);
        if (advance(&simulation, &threads[next.thread], next.thread, &next.time))
            tc_ready_queue_add(&ready, next.thread, next.time);
        else if (!holds)
            break; /* no chunk is left, so every thread's end is known */
        finish = fmax(finish, next.time);
    }
    tc_replay_note(replay, 0, TC_THREAD_IN_OWN_CODE, finish, finish + loop->own_seconds);
    tc_outcome_settle(&simulation.outcome, replay,
                      (TcReplayTotals){.finish = finish,
                                       .work = loop->task_seconds,
                                       .serial_after = loop->own_seconds,
                                       .tasks = (double)loop->tasks});
    return simulation.outcome;
}
