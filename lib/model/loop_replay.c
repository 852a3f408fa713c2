#include "lib/model/loop_replay.h"

#include "lib/model/chunk_dispatch.h"
#include "lib/model/outcome.h"
#include "lib/model/ready_queue.h"

#include <math.h>

/* Threads that start together queue at their first lock. With this many steps each, magnified steps
 * overstate that by well under a percent. */
enum { LEAST_STEPS_PER_THREAD = 256 };

typedef struct {
    TcDispatchedChunk given; /* what is left of it */
    double step, at;         /* the work of the current step, and how much of it is done */
    TcHold *holds;
    guint hold_count, next_hold;
} Thread;

typedef struct {
    const TcLoopCosts *loop;
    const TcReplay *replay;
    TcChunkDispatch *dispatch;
    TcLock *locks;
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
    tc_loop_costs_lock_uses(simulation->loop, given->first, end, uses);
    if (shared)
        g_hash_table_insert(simulation->shared_uses, key, g_memdup2(uses, sizeof *uses));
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
    if (thread->holds) {
        TcLockUses uses;
        find_lock_uses(simulation, given, end, &uses);
        for (guint i = 0; i < uses.count; i++) {
            uses.uses[i].held *= scale;
            uses.uses[i].acquisitions *= given->share;
        }
        thread->hold_count =
            tc_holds_plan(&uses, thread->step, (double)(end - given->first) * given->share,
                          simulation->most_holds, thread->holds);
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
 * other threads. False when it has finished. */
static gboolean advance(Simulation *simulation, Thread *thread, guint number, double *now)
{
    double arrived = *now;
    gboolean locks = thread->next_hold < thread->hold_count;
    if (locks) {
        tc_hold_take(simulation->locks, &thread->holds[thread->next_hold++], number,
                     simulation->replay, now, &simulation->outcome);
    } else {
        if (!tc_chunk_dispatch_next(simulation->dispatch, number, &thread->given))
            return FALSE;
        double dealt = *now + thread->given.cost;
        if (thread->given.shared > 0)
            dealt = tc_take_turn(&simulation->counter_free_at, *now, thread->given.shared) +
                    thread->given.cost;
        simulation->outcome.losses[TC_LOSS_OVERHEAD] += dealt - *now;
        *now = dealt;
    }
    double began = *now;
    work(simulation, thread, now);
    tc_replay_note(simulation->replay, number, locks ? TC_THREAD_IN_LOCKS : TC_THREAD_IN_OVERHEAD,
                   arrived, began);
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
    g_autofree TcLock *locks = g_new0(TcLock, loop->locks + 1);
    g_autofree TcHold *holds = loop->locks ? g_new(TcHold, (gsize)count * TC_STEP_HOLDS) : NULL;
    g_autofree TcReadyThread *heap = g_new(TcReadyThread, count);
    g_autoptr(GHashTable) shared_uses =
        holds ? g_hash_table_new_full(NULL, NULL, NULL, g_free) : NULL;
    Simulation simulation = {
        .loop = loop,
        .replay = replay,
        .dispatch = dispatch,
        .locks = locks,
        .shared_uses = shared_uses,
        .step_tasks = holds ? (loop->tasks + steps - 1) / steps : loop->tasks,
        .most_holds = (guint)(steps / MAX(loop->tasks, 1)),
    };
    TcReadyQueue ready = {heap, 0};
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
