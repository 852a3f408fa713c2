#include "lib/model/outcome.h"

#include <math.h>

/* The idle time that this many equal tasks would leave too. */
static double idle_for_want_of_tasks(double tasks, double threads, double busy, double finish)
{
    if (tasks < threads)
        return (threads - tasks) * finish;
    return (ceil(tasks / threads) * threads - tasks) * busy / tasks;
}

void tc_outcome_settle(TcReplayOutcome *outcome, const TcReplay *replay, TcReplayTotals totals)
{
    double *losses = outcome->losses, threads = replay->costs.threads;
    double busy = totals.work * replay->slowdown;
    double idle =
        fmax(threads * totals.finish - busy - losses[TC_LOSS_OVERHEAD] - losses[TC_LOSS_LOCKS], 0);
    double serial = fmin(idle, (threads - 1) * totals.serial_within);
    losses[TC_LOSS_TASK_COUNT] =
        fmin(idle - serial, idle_for_want_of_tasks(totals.tasks, threads, busy, totals.finish));
    losses[TC_LOSS_IMBALANCE] = idle - serial - losses[TC_LOSS_TASK_COUNT];
    losses[TC_LOSS_MEMORY] = busy - totals.work;
    losses[TC_LOSS_OVERHEAD] += threads * replay->entry;
    losses[TC_LOSS_SERIAL] = serial;
    losses[totals.tasks > 0 ? TC_LOSS_SERIAL : TC_LOSS_TASK_COUNT] +=
        (threads - 1) * totals.serial_after;
    outcome->work = totals.work + totals.serial_after;
    outcome->seconds = totals.finish + totals.serial_after + replay->entry;
}
