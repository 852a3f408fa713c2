#include "lib/model/loop_costs.h"

#include "lib/model/resonance.h"

#include <math.h>

enum { SHORTEST_RUN = TRACE_RUN_TASKS / 2, LONGEST_RUN = 2 * TRACE_RUN_TASKS };

static TcSegment segment_for(const TcLoopCosts *loop, const TcItem *item)
{
    double count = (double)item->count;
    TcSegment segment = {.first = loop->tasks,
                         .count = item->count,
                         .before = loop->task_seconds,
                         .seconds = item->seconds,
                         .mean = item->seconds / count,
                         .variance = (double)item->deviation * item->deviation};
    if (item->count > 1 && item->peak > segment.mean) {
        segment.mean = fmax(item->seconds - item->peak, 0) / (count - 1);
        segment.peak_extra = item->seconds - count * segment.mean;
        segment.peak_at = item->peak_at;
        segment.peak_is_guessed = item->peak_is_guessed;
        segment.variance = fmax(segment.variance - segment.peak_extra * segment.peak_extra *
                                                       (count - 1) / (count * count),
                                0);
    }
    return segment;
}

typedef struct {
    guint first, end; /* segments */
    const TcPeriod *pattern;
} Run;

gboolean tc_loop_costs_next_run(const TcLoopCosts *loop, guint *first, guint *end)
{
    for (*first = *end; *first < loop->segments->len; *first = ++*end) {
        while (*end < loop->segments->len && tc_loop_costs_segment(loop, *end)->count == 1)
            ++*end;
        if (*end - *first >= SHORTEST_RUN)
            return *end - *first < loop->segments->len;
    }
    return FALSE;
}

static GArray *find_runs(TcLoopCosts *loop)
{
    GArray *runs = g_array_new(FALSE, FALSE, sizeof(Run));
    for (guint first = 0, end = 0; tc_loop_costs_next_run(loop, &first, &end);) {
        guint count = MIN(end - first, LONGEST_RUN);
        double seconds[LONGEST_RUN];
        for (guint i = 0; i < count; i++)
            seconds[i] = tc_loop_costs_segment(loop, end - count + i)->seconds;
        TcPeriod pattern;
        Run run = {first, end, NULL};
        if (tc_period_find(seconds, count, tc_loop_costs_segment(loop, end - count)->first,
                           &pattern)) {
            g_ptr_array_add(loop->patterns, g_memdup2(&pattern, sizeof pattern));
            run.pattern = loop->patterns->pdata[loop->patterns->len - 1];
        }
        g_array_append_val(runs, run);
    }
    return runs;
}

static void follow_pattern(TcSegment *segment, const TcPeriod *pattern)
{
    double weight = tc_period_before(pattern, segment->first + segment->count) -
                    tc_period_before(pattern, segment->first);
    if (segment->count == 1 || weight <= 1e-9)
        return;
    double costliest = 0;
    for (guint phase = 0; phase < pattern->period; phase++)
        costliest = fmax(costliest, pattern->before[phase + 1] - pattern->before[phase]);
    /* A peak well beyond the pattern's own is a separate thing, and stays. */
    if (segment->mean + segment->peak_extra < 2 * costliest * segment->seconds / weight)
        segment->peak_extra = 0;
    segment->pattern = pattern;
    segment->mean = (segment->seconds - segment->peak_extra) / weight;
    segment->variance = 0;
}

/* Each block follows the nearest run of exact times. Where most runs show a period, one that does
 * not is taken to have been disturbed. */
static void apply_patterns(TcLoopCosts *loop)
{
    g_autoptr(GArray) runs = find_runs(loop);
    if (!loop->patterns->len)
        return;
    if (2 * loop->patterns->len >= runs->len)
        for (guint i = runs->len; i-- > 0;)
            if (!g_array_index(runs, Run, i).pattern)
                g_array_remove_index(runs, i);
    const Run *run = (const Run *)runs->data, *last = run + runs->len - 1;
    for (guint i = 0; i < loop->segments->len; i++) {
        while (run < last && 2 * i > run->end + run[1].first)
            run++;
        if (run->pattern)
            follow_pattern(tc_loop_costs_segment(loop, i), run->pattern);
    }
}

TcLoopCosts *tc_loop_costs_new(const TcTaskTree *tree)
{
    const TcTraceNode *root = tc_tree_root(tree);
    TcLoopCosts *loop = g_new(TcLoopCosts, 1);
    *loop = (TcLoopCosts){.segments =
                              g_array_sized_new(FALSE, FALSE, sizeof(TcSegment), root->item_count),
                          .patterns = g_ptr_array_new_with_free_func(g_free),
                          .locks = tree->locks->len ? tc_loop_locks_new(tree) : NULL};
    for (guint i = 0; i < root->item_count; i++) {
        const TcItem *item = tc_tree_item(tree, root->first_item + i);
        if (!item->count || item->count > TRACE_MAX_VALUE - loop->tasks) {
            loop->own_seconds += item->gaps + item->seconds;
            continue;
        }
        TcSegment segment = segment_for(loop, item);
        if (loop->locks)
            tc_loop_locks_append(loop->locks, tree, item);
        g_array_append_val(loop->segments, segment);
        loop->tasks += item->count;
        loop->task_seconds += item->seconds;
        loop->own_seconds += item->gaps;
    }
    apply_patterns(loop);
    loop->resonance = tc_resonance_new(loop);
    return loop;
}

void tc_loop_costs_free(TcLoopCosts *loop)
{
    g_array_unref(loop->segments);
    g_clear_pointer(&loop->resonance, tc_resonance_free);
    g_clear_pointer(&loop->locks, tc_loop_locks_free);
    g_ptr_array_unref(loop->patterns);
    g_free(loop);
}

static const TcSegment *segment_of(const TcLoopCosts *loop, guint64 task)
{
    const TcSegment *segments = tc_loop_costs_segment(loop, 0);
    if (task < loop->segments->len && segments[task].first == task)
        return &segments[task];
    for (guint count = loop->segments->len; count > 1; count -= count / 2)
        segments += segments[count / 2].first <= task ? count / 2 : 0;
    return segments;
}

static double seconds_before(const TcLoopCosts *loop, guint64 task)
{
    if (task >= loop->tasks)
        return loop->task_seconds;
    const TcSegment *segment = segment_of(loop, task);
    guint64 done = task - segment->first;
    double weight = segment->pattern ? tc_period_before(segment->pattern, task) -
                                           tc_period_before(segment->pattern, segment->first)
                                     : (double)done;
    return segment->before + segment->mean * weight +
           (done > segment->peak_at ? segment->peak_extra : 0);
}

double tc_loop_costs_seconds(const TcLoopCosts *loop, guint64 first, guint64 end)
{
    return fmax(seconds_before(loop, end) - seconds_before(loop, first), 0);
}
