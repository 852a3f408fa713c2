/* The time of a loop's tasks by iteration, in a bounded number of bars. */
#pragma once

#include "lib/model/loop_costs.h"

/* Seconds of one task, among the consecutive tasks that the bar stands for. */
typedef struct {
    double mean, longest;
} TcHistogramBar;

typedef struct {
    guint64 tasks;
    double seconds; /* of the whole instance, serial */
    GArray *bars;   /* TcHistogramBar; number i starts at task i * tasks / bars->len */
} TcTaskTimes;

TcTaskTimes tc_task_times_of(const TcLoopCosts *loop, guint most_bars);
void tc_task_times_clear(TcTaskTimes *times);
