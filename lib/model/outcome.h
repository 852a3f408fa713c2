/* Turns the end of a simulation into a balanced account. */
#pragma once

#include "lib/model/replay.h"

typedef struct {
    double finish;        /* of the simulated part */
    double work;          /* its tasks and own code, as recorded */
    double serial_after;  /* own code that runs outside it, on one thread */
    double serial_within; /* own code on its critical path */
    double tasks;
} TcReplayTotals;

/* `outcome` holds the overhead and the lock losses so far. Idle time is put down to serial code,
 * then to the number of tasks, and only then to imbalance. */
void tc_outcome_settle(TcReplayOutcome *outcome, const TcReplay *replay, TcReplayTotals totals);
