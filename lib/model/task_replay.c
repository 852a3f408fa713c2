#include "lib/model/task_replay.h"

#include "lib/model/lock_queues.h"
#include "lib/model/outcome.h"
#include "lib/model/task_pool.h"

#include <math.h>

typedef struct {
    guint next_op;
    guint below;   /* the routine that its thread goes back to */
    guint pending; /* tasks that join it and have not finished */
    guint thread;
    gboolean deferred;
} Activation;

typedef struct {
    const TcTaskGraph *graph;
    const TcReplay *replay;
    TcTaskPool *pool;
    Activation *activations;
    guint *running;                                  /* by thread */
    guint *sleepers, *sleeper_places, sleeper_count; /* a place counts from 1 */
    TcHold *holds;
    TcLockQueues *locks;
    TcReadyQueue ready;
    double queue_free_at;
    TcReplayOutcome outcome;
} Simulation;

static const TcTaskBody *routine_at(const Simulation *simulation, guint index)
{
    return &g_array_index(simulation->graph->routines, TcTaskBody, index);
}

static void sleep_thread(Simulation *simulation, guint thread)
{
    simulation->sleepers[simulation->sleeper_count++] = thread;
    simulation->sleeper_places[thread] = simulation->sleeper_count;
}

static void wake_thread(Simulation *simulation, guint thread, double now)
{
    guint place = simulation->sleeper_places[thread];
    if (!place)
        return;
    guint moved = simulation->sleepers[--simulation->sleeper_count];
    simulation->sleepers[place - 1] = moved;
    simulation->sleeper_places[moved] = place;
    simulation->sleeper_places[thread] = 0;
    tc_ready_queue_add(&simulation->ready, thread, now);
}

static void wake_one_for(Simulation *simulation, guint task, double now)
{
    for (guint i = simulation->sleeper_count; i-- > 0;) {
        guint thread = simulation->sleepers[i];
        if (tc_task_pool_may_run(simulation->pool, simulation->running[thread], task)) {
            wake_thread(simulation, thread, now);
            return;
        }
    }
}

/* Half of a task's cost falls where it is created, and half where it is run. */
static void pay(Simulation *simulation, guint thread, double halves, gboolean shared, double *now)
{
    const TcCosts *costs = &simulation->replay->costs;
    double done = *now;
    if (shared && simulation->replay->runtime == TC_LIBOMP)
        done += halves * costs->shared_task;
    else if (shared && costs->shared_task > 0)
        done = tc_take_turn(&simulation->queue_free_at, done, halves * costs->shared_task / 2);
    done += halves * costs->task / 2;
    simulation->outcome.losses[TC_LOSS_OVERHEAD] += done - *now;
    tc_replay_note(simulation->replay, thread, TC_THREAD_IN_OVERHEAD, *now, done);
    *now = done;
}

static void enter(Simulation *simulation, guint thread, guint routine)
{
    Activation *activation = &simulation->activations[routine];
    activation->next_op = routine_at(simulation, routine)->first_op;
    activation->below = simulation->running[thread];
    activation->thread = thread;
    simulation->running[thread] = routine;
}

static gboolean find_work(Simulation *simulation, guint thread, double *now)
{
    gboolean shared;
    guint task = tc_task_pool_take(simulation->pool, thread, simulation->running[thread], &shared);
    if (task == TC_NO_ROUTINE) {
        sleep_thread(simulation, thread);
        return FALSE;
    }
    pay(simulation, thread, routine_at(simulation, task)->tasks, shared, now);
    enter(simulation, thread, task);
    return TRUE;
}

static void spawn(Simulation *simulation, guint thread, guint task, double *now)
{
    const TcTaskBody *routine = routine_at(simulation, task);
    gboolean deferred = tc_task_pool_offer(simulation->pool, thread, task);
    simulation->activations[task].deferred = deferred;
    pay(simulation, thread, routine->tasks, deferred && simulation->replay->runtime == TC_LIBGOMP,
        now);
    if (deferred) {
        simulation->activations[routine->join].pending++;
        wake_one_for(simulation, task, *now);
    } else {
        enter(simulation, thread, task);
    }
}

static void leave(Simulation *simulation, guint thread, double now)
{
    guint routine = simulation->running[thread], join = routine_at(simulation, routine)->join;
    const Activation *activation = &simulation->activations[routine];
    simulation->running[thread] = activation->below;
    if (!activation->deferred)
        return;
    tc_task_pool_retire(simulation->pool);
    Activation *site = &simulation->activations[join];
    if (--site->pending == 0 && simulation->running[site->thread] == join)
        wake_thread(simulation, site->thread, now);
}

/* Runs one operation. False if the thread has gone to sleep. */
static gboolean step(Simulation *simulation, guint thread, double *now)
{
    if (simulation->running[thread] == TC_NO_ROUTINE)
        return find_work(simulation, thread, now);
    Activation *activation = &simulation->activations[simulation->running[thread]];
    const TcOp *op = &g_array_index(simulation->graph->ops, TcOp, activation->next_op);
    if (op->kind == TC_OP_WAIT && activation->pending)
        return find_work(simulation, thread, now);
    activation->next_op++;
    double began = *now;
    switch (op->kind) {
    case TC_OP_WORK:
        *now += op->amount * simulation->replay->slowdown;
        tc_replay_note(simulation->replay, thread,
                       simulation->running[thread] ? TC_THREAD_IN_TASKS : TC_THREAD_IN_OWN_CODE,
                       began, *now);
        break;
    case TC_OP_LOCK:
        return tc_lock_queues_take(simulation->locks, &simulation->holds[op->target], thread, now);
    case TC_OP_FOLDED:
        pay(simulation, thread, 2 * op->amount, simulation->replay->runtime == TC_LIBGOMP, now);
        break;
    case TC_OP_CALL:
        enter(simulation, thread, op->target);
        break;
    case TC_OP_SPAWN:
        spawn(simulation, thread, op->target, now);
        break;
    case TC_OP_RETURN:
        leave(simulation, thread, *now);
        break;
    case TC_OP_WAIT:
        break;
    }
    return TRUE;
}

TcReplayOutcome tc_task_replay(const TcTaskGraph *graph, const TcReplay *replay)
{
    guint threads = replay->costs.threads;
    g_autoptr(TcTaskPool) pool = tc_task_pool_new(graph, replay->runtime, threads);
    g_autofree Activation *activations = g_new0(Activation, graph->routines->len);
    g_autofree guint *by_thread = g_new0(guint, 3 * (gsize)threads);
    g_autofree TcHold *holds = g_memdup2(graph->holds->data, graph->holds->len * sizeof *holds);
    g_autofree TcReadyThread *heap = g_new(TcReadyThread, threads);
    Simulation simulation = {.graph = graph,
                             .replay = replay,
                             .pool = pool,
                             .activations = activations,
                             .running = by_thread,
                             .sleepers = by_thread + threads,
                             .sleeper_places = by_thread + 2 * (gsize)threads,
                             .holds = holds,
                             .ready = {heap, 0}};
    G_GNUC_UNUSED g_autoptr(TcLockQueues) locks = simulation.locks =
        tc_lock_queues_new(graph->locks, threads, replay, &simulation.ready, &simulation.outcome);
    for (guint i = 0; i < graph->holds->len; i++)
        holds[i].seconds *= replay->slowdown;
    for (guint thread = threads; thread-- > 0;) {
        simulation.running[thread] = TC_NO_ROUTINE;
        if (thread)
            sleep_thread(&simulation, thread);
    }
    enter(&simulation, 0, 0);
    tc_ready_queue_add(&simulation.ready, 0, 0);

    double finish = 0;
    while (simulation.ready.count) {
        TcReadyThread next = tc_ready_queue_take(&simulation.ready);
        gboolean awake;
        do
            awake = step(&simulation, next.thread, &next.time);
        while (awake && (!simulation.ready.count || next.time <= heap[0].time));
        if (awake)
            tc_ready_queue_add(&simulation.ready, next.thread, next.time);
        finish = fmax(finish, next.time);
    }
    tc_outcome_settle(&simulation.outcome, replay,
                      (TcReplayTotals){.finish = finish,
                                       .work = graph->work,
                                       .serial_within = graph->tasks > 0 ? graph->serial_span : 0,
                                       .tasks = graph->tasks});
    return simulation.outcome;
}
