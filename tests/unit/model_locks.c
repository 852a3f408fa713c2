/* Many locks, and locks inside locks. */
#include "tests/unit/synthetic.h"

#include <criterion/criterion.h>
#include <math.h>

static const char *const schedules[] = {"static", "static,1", "dynamic", "dynamic,16", "tasks"};

/* A hold from one thousandth of its task to another. */
static void hold(struct tcr_item *task, guint32 lock, guint nesting, guint from, guint to,
                 guint64 seed)
{
    tcr_item_add_lock(task,
                      &(struct tcr_lock_use){.lock = lock,
                                             .first = from * UINT16_MAX / 1000,
                                             .last = to * UINT16_MAX / 1000,
                                             .held = task->ticks * (to - from) / 1000,
                                             .acquisitions = 1,
                                             .nesting = nesting},
                      seed);
}

static struct tcr_item new_task(guint64 ticks)
{
    return (struct tcr_item){.kind = TRACE_TASK, .count = 1, .ticks = ticks};
}

static void append(GArray *records, const struct tcr_item *task)
{
    struct trace_record written[TCR_ITEM_MAX_RECORDS];
    g_array_append_vals(records, written, tcr_item_write(task, written));
}

typedef enum { EVERY_TASK, IN_STEPS, IN_STEPS_AT_BEST } Way;

static double speedup(const TcTaskTree *tree, const char *schedule, guint threads, Way way)
{
    TcReplay replay = synthetic_replay(schedule, TC_LIBGOMP, threads);
    replay.exact_steps = way == EVERY_TASK ? replay.exact_steps : 2048;
    replay.is_best_case = way == IN_STEPS_AT_BEST;
    TcReplayOutcome outcome = synthetic_run(tree, replay);
    return outcome.work / outcome.seconds;
}

/* The first task keeps lock 1 until 1000. The second has lock 2, and waits for lock 1 inside it. So
 * the third, which only wants lock 2, starts its hold at 1900. */
Test(locks, waiting_for_an_inner_lock_keeps_the_outer_one_held)
{
    GArray *records = synthetic_site();
    struct tcr_item tasks[] = {new_task(1000), new_task(1000), new_task(1000)};
    hold(&tasks[0], 1, 0, 0, 1000, 0);
    hold(&tasks[1], 2, TRACE_AROUND_LOCK, 0, 1000, 0);
    hold(&tasks[1], 1, TRACE_INSIDE_LOCK, 100, 200, 0);
    hold(&tasks[2], 2, 0, 0, 1000, 0);
    for (gsize i = 0; i < G_N_ELEMENTS(tasks); i++)
        append(records, &tasks[i]);
    g_autoptr(TcTaskTree) tree = synthetic_tree(records);
    cr_expect_float_eq(synthetic_ticks(tree, "static", TC_LIBGOMP, 3), 2900, 0.1);
    cr_expect_float_eq(synthetic_ticks(tree, "dynamic", TC_LIBGOMP, 3), 2900, 0.1);
}

Test(locks, opposite_orders_do_not_stop_the_replay)
{
    GArray *records = synthetic_site();
    for (guint i = 0; i < 1000; i++) {
        struct tcr_item task = new_task(1000);
        hold(&task, i % 2, TRACE_AROUND_LOCK, 0, 1000, i);
        hold(&task, 1 - i % 2, TRACE_INSIDE_LOCK, 500, 900, i);
        append(records, &task);
    }
    g_autoptr(TcTaskTree) tree = synthetic_tree(records);
    for (gsize s = 0; s < G_N_ELEMENTS(schedules); s++) {
        double gain = speedup(tree, schedules[s], 8, EVERY_TASK);
        cr_expect(gain >= 1 && gain <= 2.001, "%s: %g", schedules[s], gain);
    }
}

/* Each of 256 tasks is 200 holds, one after another. With no `stripes`, no lock is taken twice. */
static TcTaskTree *tasks_of_many_locks(guint stripes)
{
    GArray *records = synthetic_site();
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (guint i = 0; i < 256; i++) {
        struct tcr_item task = new_task(200000);
        for (guint k = 0; k < 200; k++)
            hold(&task, stripes ? g_rand_int(random) % stripes : 200 * i + k, 0, 0, 5, i);
        for (guint k = 0; k < task.lock_count; k++)
            task.locks[k].last = UINT16_MAX;
        append(records, &task);
    }
    return synthetic_tree(records);
}

Test(locks, tasks_that_each_take_many_stripes_gain_no_more_than_there_are)
{
    g_autoptr(TcTaskTree) tree = tasks_of_many_locks(16);
    for (guint s = 0; s < 3; s++) {
        double gain = speedup(tree, schedules[s], 64, IN_STEPS);
        cr_expect(gain > 12 && gain <= 16, "%s: %g", schedules[s], gain);
    }
}

Test(locks, tasks_that_each_take_many_locks_of_their_own_never_wait)
{
    g_autoptr(TcTaskTree) tree = tasks_of_many_locks(0);
    for (guint s = 0; s < 3; s++)
        cr_expect_float_eq(speedup(tree, schedules[s], 64, IN_STEPS), 64, 1e-6, "%s", schedules[s]);
}

typedef enum { STRIPE, STRIPE_AND_COUNTER, TWO_ACCOUNTS, COUNTER_IN_STRIPE, USAGES } Usage;

static void use_locks(struct tcr_item *task, Usage usage, guint stripes, GRand *random)
{
    guint32 one = g_rand_int(random) % stripes,
            other = (one + 1 + g_rand_int(random) % (stripes - 1)) % stripes;
    if (usage == TWO_ACCOUNTS) {
        hold(task, MIN(one, other), TRACE_AROUND_LOCK, 100, 900, 0);
        hold(task, MAX(one, other), TRACE_INSIDE_LOCK, 110, 890, 0);
    } else if (usage == COUNTER_IN_STRIPE) {
        hold(task, one, TRACE_AROUND_LOCK, 100, 900, 0);
        hold(task, stripes, TRACE_INSIDE_LOCK, 475, 525, 0);
    } else {
        hold(task, one, 0, 100, 900, 0);
    }
    if (usage == STRIPE_AND_COUNTER)
        hold(task, stripes, 0, 950, 1000, 0);
}

static void compare_merged(Usage usage, guint stripes)
{
    GArray *exact = synthetic_site();
    g_autoptr(GRand) random = g_rand_new_with_seed(stripes);
    for (guint i = 0; i < 60000; i++) {
        struct tcr_item task = new_task(g_rand_int_range(random, 950, 1050));
        use_locks(&task, usage, stripes, random);
        append(exact, &task);
    }
    g_autoptr(TcTaskTree) coarse = synthetic_tree(synthetic_compacted(exact, 32768)),
                          fine = synthetic_tree(exact);
    for (guint threads = 8; threads <= 64; threads *= 8) {
        for (gsize s = 0; s < G_N_ELEMENTS(schedules); s++) {
            double expected = speedup(fine, schedules[s], threads, EVERY_TASK),
                   actual = speedup(coarse, schedules[s], threads, IN_STEPS);
            /* Which two accounts went together is lost, so there the range must hold it. */
            if (usage == TWO_ACCOUNTS && actual < expected)
                actual = fmin(speedup(coarse, schedules[s], threads, IN_STEPS_AT_BEST), expected);
            cr_expect_float_eq(actual / expected, 1, 0.1,
                               "usage %d of %u locks, %s on %u threads: %.2f for %.2f", usage,
                               stripes, schedules[s], threads, actual, expected);
        }
    }
}

Test(locks, merged_tasks_contend_as_exact_ones_do)
{
    const guint stripes[] = {8, 32, 256, 1 << 24};
    for (Usage usage = 0; usage < USAGES; usage++)
        for (gsize i = 0; i < G_N_ELEMENTS(stripes); i++)
            compare_merged(usage, stripes[i]);
}
