#include "lib/model/task_times.h"

#include <math.h>

/* Of those of a segment's tasks that lie in [first, end). */
static double longest_in(const TcLoopCosts *loop, const TcSegment *segment, guint64 first,
                         guint64 end)
{
    guint64 from = MAX(first, segment->first), to = MIN(end, segment->first + segment->count),
            peak = segment->first + segment->peak_at;
    double longest = from <= peak && peak < to ? tc_loop_costs_seconds(loop, peak, peak + 1) : 0;
    to = MIN(to, from + (segment->pattern ? segment->pattern->period : 1));
    for (guint64 task = from; task < to; task++)
        longest = fmax(longest, tc_loop_costs_seconds(loop, task, task + 1));
    return longest;
}

TcTaskTimes tc_task_times_of(const TcLoopCosts *loop, guint most_bars)
{
    TcTaskTimes times = {loop->tasks, loop->task_seconds + loop->own_seconds,
                         g_array_new(FALSE, FALSE, sizeof(TcHistogramBar))};
    guint64 count = MIN(loop->tasks, most_bars), first = 0;
    for (guint i = 1, next = 0; i <= count; i++) {
        guint64 end = i * (loop->tasks / count) + i * (loop->tasks % count) / count;
        TcHistogramBar bar = {.mean =
                                  tc_loop_costs_seconds(loop, first, end) / (double)(end - first)};
        bar.longest = bar.mean;
        for (; next < loop->segments->len; next++) {
            const TcSegment *segment = tc_loop_costs_segment(loop, next);
            bar.longest = fmax(bar.longest, longest_in(loop, segment, first, end));
            if (segment->first + segment->count > end)
                break;
        }
        g_array_append_val(times.bars, bar);
        first = end;
    }
    return times;
}

void tc_task_times_clear(TcTaskTimes *times)
{
    g_clear_pointer(&times->bars, g_array_unref);
}
