/* What must hold for any instance, tried on seeded random ones. */
#include "tests/unit/synthetic.h"

#include "lib/model/task_graph.h"

#include <criterion/criterion.h>
#include <math.h>

static const char *const schedules[] = {"static",     "static,1", "static,4", "dynamic",
                                        "dynamic,16", "guided",   "tasks"};

/* Adds a site's items, and returns their ticks and the span of its tasks under a task scheduler. */
static guint64 random_items(GArray *records, GRand *random, guint depth, guint64 *span)
{
    guint64 total = 0, own = 0;
    *span = 0;
    for (int left = g_rand_int_range(random, 1, depth ? 6 : 60); left > 0; left--) {
        guint64 ticks = (guint64)exp(g_rand_double_range(random, 3, 12)), path = ticks;
        int shape = g_rand_int_range(random, 0, 10);
        if (shape == 0) {
            synthetic_add(records, TRACE_OWN_CODE, ticks, 0);
            own += ticks;
            path = 0;
        } else if (shape == 1) {
            guint count = g_rand_int_range(random, 2, 400);
            synthetic_add(records, TRACE_BLOCK, ticks *= count, count);
        } else if (shape == 2) {
            synthetic_locked_task(records, ticks, g_rand_int_range(random, 0, 3), ticks / 3);
        } else if (shape == 3 && depth < 4) {
            guint64 inner_span;
            synthetic_add(records, TRACE_SITE, 0, 2);
            guint64 inner = random_items(records, random, depth + 1, &inner_span);
            synthetic_add(records, TRACE_OFFSET, ticks / 2, 0);
            synthetic_add(records, TRACE_END, inner, 0);
            synthetic_tasks(records, 1, ticks += inner);
            path += inner_span;
        } else {
            synthetic_tasks(records, 1, ticks);
        }
        total += ticks;
        *span = MAX(*span, own + path);
    }
    return total;
}

Test(properties, speedup_is_bounded_and_losses_add_up)
{
    g_autoptr(TcMachine) machine = tc_machine_built_in();
    for (guint seed = 1; seed <= 150; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        GArray *records = synthetic_site();
        guint64 span, work = random_items(records, random, 0, &span);
        g_autoptr(TcTaskTree) tree = synthetic_tree(records);
        g_autoptr(TcTaskGraph) graph = tc_task_graph_new(tree, 1 << 20);
        cr_assert_float_eq(graph->span / TICK, span, 1e-6 * span, "seed %u", seed);

        for (gsize s = 0; s < G_N_ELEMENTS(schedules); s++) {
            guint threads = (guint)exp2(g_rand_double_range(random, 0, seed % 10 ? 7 : 12.001));
            TcReplay replay =
                synthetic_replay(schedules[s], seed % TC_RUNTIMES, MIN(threads, TC_MAX_THREADS));
            if (seed % 3) {
                replay.costs = tc_machine_costs(machine, replay.runtime, replay.costs.threads);
                replay.entry = replay.costs.region;
                replay.slowdown = g_rand_double_range(random, 1, 2);
            }
            if (seed % 5 == 0)
                replay.exact_steps = 64;
            TcReplayOutcome outcome = synthetic_run(tree, replay);
            double accounted = outcome.work, all = replay.costs.threads * outcome.seconds;
            for (int loss = 0; loss < TC_LOSSES; loss++) {
                cr_assert_geq(outcome.losses[loss], -1e-12 * all);
                accounted += outcome.losses[loss];
            }
            cr_assert_float_eq(outcome.work / TICK, work, 1e-6 * work, "seed %u, %s", seed,
                               schedules[s]);
            cr_assert_float_eq(accounted, all, 1e-6 * all, "seed %u, %s", seed, schedules[s]);
            cr_assert_geq(all, outcome.work * (1 - 1e-6), "seed %u, %s", seed, schedules[s]);
            cr_assert_geq(outcome.seconds / TICK, span * (1 - 1e-6), "seed %u, %s", seed,
                          schedules[s]);
        }
    }
}

typedef enum {
    CONSTANT,
    RAMP,
    UNIFORM,
    EXPONENTIAL,
    CLUSTERED,
    PERIOD_2,
    PERIOD_8,
    PERIOD_12,
    PERIOD_64,
    PERIOD_128,
    PERIOD_129,
    PERIOD_1000,
    SLOPE_256,
    RARE_SPIKE,
    SHAPES
} Shape;

static guint64 cost(Shape shape, guint task, guint tasks, GRand *random)
{
    double noise = g_rand_double_range(random, 0.97, 1.03);
    switch (shape) {
    case RAMP:
        return 100 + 20000.0 * task / tasks;
    case UNIFORM:
        return g_rand_int_range(random, 100, 10000);
    case EXPONENTIAL:
        return 1 - 3000 * log(1 - g_rand_double(random));
    case CLUSTERED:
        return noise * (task / (tasks / 50) % 17 == 3 ? 50000 : 500);
    case PERIOD_2:
        return noise * (task % 2 ? 9000 : 1000);
    case PERIOD_8:
        return noise * (task % 8 == 3 ? 20000 : 1000);
    case PERIOD_12:
        return noise * (1000 + 900 * (task % 12));
    case PERIOD_64:
        return noise * (task % 64 < 4 ? 30000 : 1000);
    case PERIOD_128:
        return noise * (task % 128 == 5 ? 12800 : 100);
    case PERIOD_129:
        return noise * (task % 129 == 5 ? 12900 : 100);
    case PERIOD_1000:
        return noise * (task % 1000 == 5 ? 30000 : 300);
    case SLOPE_256:
        return noise * (100 + 20 * (task % 256));
    case RARE_SPIKE:
        return task % 20011 == 77 ? 3000000 : 1000;
    default:
        return 1000;
    }
}

/* Every task is an event on one side. The other is merged twice, as in a long run, and replayed in
 * groups. */
static void compare_merged(Shape shape, guint tasks, gsize limit, guint most_threads)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(shape + 1);
    GArray *exact = synthetic_site(), *merged = NULL;
    for (guint task = 0; task < tasks; task++) {
        if (task == tasks / 2)
            merged = synthetic_compacted(exact, limit);
        synthetic_tasks(exact, 1, cost(shape, task, tasks, random));
        if (merged)
            g_array_append_val(merged, g_array_index(exact, struct trace_record, exact->len - 1));
    }
    g_autoptr(TcTaskTree) coarse = synthetic_tree(synthetic_compacted(merged, limit)),
                          fine = synthetic_tree(exact);
    g_array_unref(merged);
    cr_assert_leq(coarse->items->len, limit);
    for (guint threads = 4; threads <= most_threads; threads *= 4) {
        for (gsize s = 0; s < G_N_ELEMENTS(schedules); s++) {
            /* There it is chance whether the spawning thread runs a spike itself, and starves the
             * rest. */
            if ((shape == RARE_SPIKE || shape == PERIOD_1000) && g_str_equal(schedules[s], "tasks"))
                continue;
            TcReplay replay =
                synthetic_replay(schedules[s], (threads / 4 + s) % TC_RUNTIMES, threads);
            TcReplayOutcome expected = synthetic_run(fine, replay);
            replay.exact_steps = 2048;
            TcReplayOutcome actual = synthetic_run(coarse, replay);
            cr_expect_float_eq(actual.work, expected.work, 1e-9 * expected.work);
            cr_expect_float_eq(actual.seconds / expected.seconds, 1,
                               shape == SLOPE_256 ? 0.08 : 0.02, "shape %d, %s on %u threads: %.3f",
                               shape, schedules[s], threads, actual.seconds / expected.seconds);
        }
    }
}

Test(properties, merged_blocks_predict_as_exact_tasks_do)
{
    for (Shape shape = 0; shape < SHAPES; shape++)
        compare_merged(shape, 400000, 16384, 64);
}

Test(properties, merged_tasks_keep_their_lock)
{
    GArray *exact = synthetic_site();
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int task = 0; task < 100000; task++)
        synthetic_locked_task(exact, g_rand_int_range(random, 900, 1100), 1, 100);
    g_autoptr(TcTaskTree) coarse = synthetic_tree(synthetic_compacted(exact, 4096)),
                          fine = synthetic_tree(exact);
    for (guint threads = 4; threads <= 64; threads *= 4) {
        for (gsize s = 0; s < G_N_ELEMENTS(schedules); s++) {
            TcReplay replay = synthetic_replay(schedules[s], TC_LIBGOMP, threads);
            double expected = synthetic_run(fine, replay).seconds;
            replay.exact_steps = 2048;
            double ratio = synthetic_run(coarse, replay).seconds / expected;
            cr_expect_float_eq(ratio, 1, 0.02, "%s on %u threads: %.3f", schedules[s], threads,
                               ratio);
        }
    }
}

Test(properties, a_pruned_recursion_predicts_as_the_whole_does)
{
    GArray *exact = synthetic_site();
    synthetic_recursive_task(exact, 15, 1000, 100);
    g_autoptr(TcTaskTree) coarse = synthetic_tree(synthetic_compacted(exact, 16384)),
                          fine = synthetic_tree(exact);
    g_autoptr(TcTaskGraph) graph = tc_task_graph_new(coarse, 1 << 20);
    cr_expect_float_eq(graph->tasks, 65535, 0.5);
    double ratio = synthetic_ticks(coarse, "tasks", TC_LIBOMP, 16) /
                   synthetic_ticks(fine, "tasks", TC_LIBOMP, 16);
    cr_expect_float_eq(ratio, 1, 0.02, "%.3f", ratio);
}
