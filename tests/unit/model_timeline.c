#include "lib/model/task_times.h"
#include "tests/unit/synthetic.h"

#include <criterion/criterion.h>

static TcTaskTree *ramp(guint tasks)
{
    GArray *records = synthetic_site();
    for (guint i = 1; i <= tasks; i++)
        synthetic_tasks(records, 1, 1000 * (guint64)i);
    return synthetic_tree(records);
}

static TcTaskTree *queue(guint tasks)
{
    GArray *records = synthetic_site();
    for (guint i = 0; i < tasks; i++)
        synthetic_locked_task(records, 10000, 1, 5000);
    return synthetic_tree(records);
}

static TcSketch sketch_of(const TcTaskTree *tree, TcReplay replay, guint most_strokes,
                          TcReplayOutcome *outcome)
{
    g_autoptr(TcTimeline) timeline = tc_timeline_new(replay.costs.threads);
    tc_timeline_restart(timeline, replay.entry);
    replay.timeline = timeline;
    *outcome = synthetic_run(tree, replay);
    return tc_timeline_sketch(timeline, most_strokes);
}

/* In lanes. */
static double drawn(const TcSketch *sketch, TcThreadState state)
{
    double length = 0;
    for (guint i = 0; i < sketch->strokes->len; i++) {
        const TcStroke *stroke = &g_array_index(sketch->strokes, TcStroke, i);
        length += stroke->state == state ? stroke->length : 0;
    }
    return length / TC_LANE_LENGTH;
}

Test(timeline, adds_up_to_the_outcome_however_coarse)
{
    static const char *const schedules[] = {"static", "static,1", "dynamic,4", "guided", "tasks"};
    g_autoptr(TcTaskTree) uneven = ramp(500), locked = queue(500);
    for (gsize i = 0; i < 4 * G_N_ELEMENTS(schedules); i++) {
        TcReplay replay = synthetic_replay(schedules[i / 4], TC_LIBGOMP, 6);
        replay.entry = 20000 * TICK;
        replay.costs.chunk = replay.costs.task = 500 * TICK;
        guint most = i % 2 ? 1000 : 40;
        TcReplayOutcome outcome;
        TcSketch sketch = sketch_of(i / 2 % 2 ? uneven : locked, replay, most, &outcome);
        cr_expect(sketch.strokes->len <= most);
        cr_expect_float_eq(sketch.seconds, outcome.seconds, TICK);
        cr_expect_float_eq(drawn(&sketch, TC_THREAD_IN_TASKS), outcome.work / outcome.seconds,
                           0.004);
        cr_expect_float_eq(drawn(&sketch, TC_THREAD_IN_LOCKS),
                           outcome.losses[TC_LOSS_LOCKS] / outcome.seconds, 0.004);
        cr_expect_float_eq(drawn(&sketch, TC_THREAD_IN_OVERHEAD),
                           outcome.losses[TC_LOSS_OVERHEAD] / outcome.seconds, 0.004);
        tc_sketch_clear(&sketch);
    }
}

Test(timeline, shows_who_idles_and_when)
{
    g_autoptr(TcTaskTree) tree = ramp(2);
    TcReplayOutcome outcome;
    TcSketch sketch = sketch_of(tree, synthetic_replay("static", TC_LIBGOMP, 3), 1000, &outcome);
    const TcStroke expected[] = {{0, TC_THREAD_IN_TASKS, 500},
                                 {0, TC_THREAD_IDLE, 500},
                                 {1, TC_THREAD_IN_TASKS, 1000},
                                 {2, TC_THREAD_IDLE, 1000}};
    cr_assert_eq(sketch.strokes->len, G_N_ELEMENTS(expected));
    cr_expect_arr_eq(sketch.strokes->data, expected, sizeof expected);
    tc_sketch_clear(&sketch);
}

Test(timeline, keeps_the_one_straggler_of_a_large_team)
{
    GArray *records = synthetic_site();
    synthetic_tasks(records, 777, 1000);
    synthetic_tasks(records, 1, 100000);
    synthetic_tasks(records, 222, 1000);
    g_autoptr(TcTaskTree) tree = synthetic_tree(records);
    TcReplayOutcome outcome;
    TcSketch sketch = sketch_of(tree, synthetic_replay("static", TC_LIBGOMP, 1000), 100, &outcome);
    guint straggler = 0;
    for (guint i = 0; i < sketch.strokes->len; i++)
        if (g_array_index(sketch.strokes, TcStroke, i).length == TC_LANE_LENGTH)
            straggler = g_array_index(sketch.strokes, TcStroke, i).thread;
    cr_expect_eq(straggler, 777);
    tc_sketch_clear(&sketch);
}

Test(task_times, are_exact_when_each_task_has_a_bar)
{
    g_autoptr(TcTaskTree) tree = ramp(10);
    g_autoptr(TcLoopCosts) loop = tc_loop_costs_new(tree);
    TcTaskTimes times = tc_task_times_of(loop, 128);
    cr_assert_eq(times.bars->len, 10);
    for (guint i = 0; i < 10; i++) {
        cr_expect_float_eq(g_array_index(times.bars, TcHistogramBar, i).mean, (i + 1) * 1000 * TICK,
                           TICK);
        cr_expect_float_eq(g_array_index(times.bars, TcHistogramBar, i).longest,
                           (i + 1) * 1000 * TICK, TICK);
    }
    tc_task_times_clear(&times);
}

Test(task_times, keep_a_rare_long_task_in_its_place)
{
    GArray *records = synthetic_site();
    synthetic_tasks(records, 7250, 1000);
    synthetic_tasks(records, 1, 1001000);
    synthetic_tasks(records, 2749, 1000);
    g_autoptr(TcTaskTree) tree = synthetic_tree(records);
    g_autoptr(TcLoopCosts) loop = tc_loop_costs_new(tree);
    TcTaskTimes times = tc_task_times_of(loop, 10);
    for (guint i = 0; i < 10; i++) {
        const TcHistogramBar *bar = &g_array_index(times.bars, TcHistogramBar, i);
        cr_expect_float_eq(bar->mean, (i == 7 ? 2000 : 1000) * TICK, TICK);
        cr_expect_float_eq(bar->longest, (i == 7 ? 1001000 : 1000) * TICK, TICK);
    }
    tc_task_times_clear(&times);
}
