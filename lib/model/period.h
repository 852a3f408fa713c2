/* Task costs that repeat with a period. Averages hide them, yet they decide static,c. */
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

/* Tasks among which one stands out. */
typedef struct {
    guint64 first, count;
    gboolean recurs;
} TcOutlier;

/* Marks those of `outliers`, which are in order, that are in step with many others at some long
 * period. */
void tc_period_mark_recurring(TcOutlier *outliers, guint count);

static inline guint64 tc_greatest_divisor(guint64 a, guint64 b)
{
    return b ? tc_greatest_divisor(b, a % b) : a;
}

/* The cost of the tasks before `task`, in mean tasks. */
static inline double tc_period_before(const TcPeriod *pattern, guint64 task)
{
    guint phase = task % pattern->period;
    return (double)(task - phase) + pattern->before[phase];
}
