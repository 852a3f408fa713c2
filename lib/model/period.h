/* Task costs that repeat with a short period. Averages hide them, yet they decide static,c. */
#pragma once

#include <glib.h>

enum { TC_MAX_PERIOD = 64 };

typedef struct {
    guint period;
    double before[TC_MAX_PERIOD +
                  1]; /* the cost of the phases before each; a whole period costs `period` */
} TcPeriod;

/* `seconds` are those of consecutive tasks, of which the first is task `first` of its loop. */
gboolean tc_period_find(const double *seconds, guint count, guint64 first, TcPeriod *pattern);

/* The cost of the tasks before `task`, in mean tasks. */
static inline double tc_period_before(const TcPeriod *pattern, guint64 task)
{
    guint phase = task % pattern->period;
    return (double)(task - phase) + pattern->before[phase];
}
