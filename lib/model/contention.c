#include "lib/model/contention.h"

#include "annotate/trace-format.h"

#include <math.h>

/* For a profile that does not give the size of a core's own cache. */
enum { ASSUMED_OWN_CACHE_BYTES = 1 << 20 };

/* Cache lines that follow the turn at a stream: its lock, its pointers and the end of its buffer.
 */
enum { STREAM_LINES = 3 };

static TcLossKind loss_of(TcCauseKind kind)
{
    switch (kind) {
    case TC_CAUSE_STREAM:
    case TC_CAUSE_FORTRAN_IO:
    case TC_CAUSE_GENERATOR:
    case TC_CAUSE_ALLOCATOR:
    case TC_CAUSE_CRITICAL:
    case TC_CAUSE_ORDERED:
        return TC_LOSS_LOCKS;
    case TC_CAUSE_FAULTS:
    case TC_CAUSE_MAPPINGS:
        return TC_LOSS_KERNEL;
    case TC_CAUSE_MPI:
        return TC_LOSS_SERIAL;
    case TC_CAUSE_COPIES:
        return TC_LOSS_OVERHEAD;
    default:
        return TC_LOSS_SHARING;
    }
}

/* How much of the time another thread is at a task that writes the same cache line. */
static double share_beside_another(TcSchedule schedule, double threads, double tasks,
                                   double tasks_in_line)
{
    /* Equal ranges start together, and stay their length apart. */
    double of_ranges = CLAMP(2 * (1 - tasks / threads / tasks_in_line), 0, 1);
    if (schedule.kind == TC_STATIC && !schedule.chunk)
        return of_ranges;
    /* Chunks drift, so two neighbours may be at any distance up to twice their length. */
    double chunk = (double)MAX(schedule.chunk, 1),
           of_chunks = fmin(pow(tasks_in_line / chunk, 2) / 4, 1);
    if (schedule.kind == TC_GUIDED) /* only its last chunks are small */
        of_chunks *= fmin(threads * tasks_in_line / 2 / tasks, 1);
    return fmax(of_chunks, of_ranges);
}

/* Processors fetch lines in pairs, which counts where a task goes from one line to the next. */
static double false_sharing(const TcCause *cause, const TcReplay *replay, double threads,
                            double tasks)
{
    const TcCosts *costs = &replay->costs;
    const double slowdowns[] = {costs->shared_update, costs->shared_store, costs->shared_sweep};
    double reach = cause->way == TC_SWEEPS_LINES ? 2 * TRACE_CACHE_LINE : TRACE_CACHE_LINE;
    return cause->share > 0
               ? cause->share * slowdowns[cause->way] *
                     share_beside_another(replay->schedule, threads, tasks, reach / cause->bytes)
               : 0;
}

static TcDelay of_updates(const TcCause *cause, const TcCosts *costs, TcInstanceSize size,
                          double extra_each)
{
    TcChanges updates = {0};
    tc_changes_add_atomics(&updates, cause->rate, (guint64)cause->bytes);
    return (TcDelay){
        (cause->rate * extra_each +
         tc_changes_line_moves(&updates, costs->threads, size.seconds) * costs->handover) /
            costs->threads,
        updates.busiest * (costs->atomic + costs->handover)};
}

/* Each call takes the lock, and then the state that it guards, from the thread that had them. */
static TcDelay of_library_lock(const TcCause *cause, const TcCosts *costs)
{
    double extra = cause->rate * 2 * (costs->atomic + costs->handover);
    return (TcDelay){extra / costs->threads, cause->share + extra};
}

double tc_movable_bytes(const TcMachine *machine, TcEstimate estimate)
{
    const TcTopology *topology = &machine->topology;
    guint64 own = topology->own_cache_bytes ? topology->own_cache_bytes : ASSUMED_OWN_CACHE_BYTES;
    gboolean may_be_apart =
        topology->is_virtual || topology->near_cache_bytes < topology->cache_bytes;
    return (double)(estimate == TC_LOW && may_be_apart ? MAX(topology->near_cache_bytes, own)
                                                       : own);
}

static double moving_share(const TcCause *cause, const TcCosts *costs, TcInstanceSize size)
{
    return fmin(cause->bytes, size.cached_bytes) / TRACE_CACHE_LINE * costs->transfer /
           size.seconds;
}

/* Lines that lie apart neither stream nor wait for each other, so they cost something in between.
 */
static double exchange_share(const TcCause *cause, const TcCosts *costs, TcInstanceSize size)
{
    double scattered = cause->bytes > 0 ? cause->scattered_bytes / cause->bytes : 0,
           dearer = costs->transfer > 0 ? sqrt(fmax(costs->handover / costs->transfer, 1)) : 1;
    return moving_share(cause, costs, size) * (1 + scattered * (dearer - 1));
}

static void add_patch_delays(const TcChanges *changes, const TcMachine *machine,
                             const TcCosts *costs, TcInstanceSize size, TcDelay *delays)
{
    double tasks = size.tasks / fmax(changes->finer, 1), task = size.seconds / tasks;
    TcChangeSeconds seconds = tc_changes_seconds(changes, machine, costs, tasks);
    delays[TC_CAUSE_ADDED_ATOMICS] = (TcDelay){seconds.atomics / task, seconds.busiest_line / task};
    delays[TC_CAUSE_COPIES].added = seconds.copies / task;
    delays[TC_CAUSE_CRITICAL].in_turn = changes->criticals * seconds.turn / task;
    if (changes->ordered_share <= 0)
        return;
    double turn = (fmax(costs->ordered, seconds.turn) + STREAM_LINES * costs->handover) / task;
    delays[TC_CAUSE_ORDERED] =
        (TcDelay){costs->ordered / task / costs->threads, changes->ordered_share + turn};
}

void tc_contention_delays(const TcContention *contention, const TcMachine *machine,
                          const TcReplay *replay, TcInstanceSize size, TcDelay *delays)
{
    const TcCause *causes = contention->causes;
    const TcCosts *costs = &replay->costs;
    double working = fmin(costs->threads, size.tasks);
    for (TcCauseKind kind = 0; kind < TC_CAUSES; kind++)
        delays[kind] = (TcDelay){0};
    if (size.seconds <= 0 || size.tasks <= 0)
        return;
    add_patch_delays(&contention->changes, machine, costs, size, delays);
    if (working <= 1)
        return;
    delays[TC_CAUSE_ATOMICS] = of_updates(&causes[TC_CAUSE_ATOMICS], costs, size, 0);
    delays[TC_CAUSE_OWNER_COUNTS] =
        of_updates(&causes[TC_CAUSE_OWNER_COUNTS], costs, size, costs->atomic);
    delays[TC_CAUSE_FALSE_SHARING].added =
        false_sharing(&causes[TC_CAUSE_FALSE_SHARING], replay, working, size.tasks) / working;
    delays[TC_CAUSE_HANDOVER].added = moving_share(&causes[TC_CAUSE_HANDOVER], costs, size);
    delays[TC_CAUSE_EXCHANGE].added = fmax(exchange_share(&causes[TC_CAUSE_EXCHANGE], costs, size) -
                                               delays[TC_CAUSE_HANDOVER].added,
                                           0);
    /* One way only, and by all threads at once. */
    if (replay->schedule.kind != TC_STATIC)
        delays[TC_CAUSE_MIGRATION].added =
            fmax(moving_share(&causes[TC_CAUSE_MIGRATION], costs, size) -
                     delays[TC_CAUSE_HANDOVER].added,
                 0) /
            (2 * working);
    delays[TC_CAUSE_STREAM] = of_library_lock(&causes[TC_CAUSE_STREAM], costs);
    delays[TC_CAUSE_FORTRAN_IO] = of_library_lock(&causes[TC_CAUSE_FORTRAN_IO], costs);
    delays[TC_CAUSE_GENERATOR] = of_library_lock(&causes[TC_CAUSE_GENERATOR], costs);
    /* Threads shorten only the rest. */
    double in_mpi = causes[TC_CAUSE_MPI].share;
    delays[TC_CAUSE_MPI].in_turn = in_mpi > 0 ? in_mpi + (1 - in_mpi) / working : 0;
    delays[TC_CAUSE_ALLOCATOR].added =
        causes[TC_CAUSE_ALLOCATOR].share * costs->allocation / working;
    delays[TC_CAUSE_FAULTS].added = causes[TC_CAUSE_FAULTS].share * costs->fault / working;
    delays[TC_CAUSE_MAPPINGS].added = (causes[TC_CAUSE_MAPPINGS].share * costs->fault +
                                       causes[TC_CAUSE_MAPPINGS].rate * costs->mapping) /
                                      working;
}

void tc_outcome_delay(TcReplayOutcome *outcome, guint threads, const TcDelay *delays, double *lost)
{
    TcCauseKind longest_queue = 0;
    for (TcCauseKind kind = 0; kind < TC_CAUSES; kind++) {
        outcome->seconds += delays[kind].added * outcome->work;
        lost[kind] = threads * delays[kind].added * outcome->work;
        longest_queue = delays[kind].in_turn > delays[longest_queue].in_turn ? kind : longest_queue;
    }
    double waiting = fmax(delays[longest_queue].in_turn * outcome->work - outcome->seconds, 0);
    outcome->seconds += waiting;
    lost[longest_queue] += threads * waiting;
    for (TcCauseKind kind = 0; kind < TC_CAUSES; kind++)
        outcome->losses[loss_of(kind)] += lost[kind];
}
