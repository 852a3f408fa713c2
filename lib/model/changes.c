#include "lib/model/changes.h"

#include "annotate/trace-format.h"
#include "lib/machine/bandwidth.h"

#include <math.h>

/* The most updates that a cache line gets from neighbouring tasks alone: it holds 8 numbers, and a
 * point of a mesh has up to 27 neighbours. Any more come from all over the loop. */
enum { LOCAL_UPDATES = 8 * 27 };

void tc_changes_add_atomics(TcChanges *changes, double updates, guint64 spread_bytes)
{
    double in_a_line = updates / fmax((double)spread_bytes / TRACE_CACHE_LINE, 1);
    changes->atomics += updates;
    changes->crowding += in_a_line;
    changes->busiest = fmax(changes->busiest, in_a_line);
}

double tc_changes_line_moves(const TcChanges *changes, guint threads, double times)
{
    if (threads < 2 || changes->atomics <= 0)
        return 0;
    double scattered = fmax(1 - LOCAL_UPDATES / (changes->busiest * times), 0);
    return fmin(
        fmax(changes->crowding * threads, changes->atomics * scattered * (1 - 1.0 / threads)),
        changes->atomics);
}

/* The share of an array that half the last-level cache cannot keep. */
static double uncached(const TcMachine *machine, double bytes)
{
    double cache = (double)machine->topology.cache_bytes / 2;
    return cache > 0 && bytes > cache ? 1 - cache / bytes : 0;
}

/* Copies may outgrow a cache that held the one array. An update then fetches a line, and writes
 * one back. */
static double missing_seconds(const TcChanges *changes, const TcMachine *machine, guint threads)
{
    double misses = changes->copy_updates * (uncached(machine, threads * changes->copied_bytes) -
                                             uncached(machine, changes->copied_bytes));
    return misses > 0 ? misses * 2 * TRACE_CACHE_LINE / tc_bandwidth_of_one(machine) *
                            tc_bandwidth_slowdown(machine, 1, threads) / threads
                      : 0;
}

TcChangeSeconds tc_changes_seconds(const TcChanges *changes, const TcMachine *machine,
                                   const TcCosts *costs, double tasks_in_instance)
{
    guint threads = costs->threads;
    double handover = threads > 1 ? costs->handover : 0, atomic = costs->atomic;
    /* The threads clear their copies together, and merge them in turn, reading two and writing one.
     */
    double copies = changes->copied_bytes > 0
                        ? changes->copied_bytes * (1 + 3.0 * threads) / tc_bandwidth_of_one(machine)
                        : 0;
    return (TcChangeSeconds){
        .atomics = (changes->atomics * atomic +
                    tc_changes_line_moves(changes, threads, tasks_in_instance) * handover) /
                   threads,
        .copies = copies / fmax(tasks_in_instance, 1) + missing_seconds(changes, machine, threads),
        .busiest_line = changes->busiest * (atomic + handover),
        .turn = fmax(costs->lock, 2 * atomic) + handover};
}
