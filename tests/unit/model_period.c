/* Long periods among tasks that were merged, or timed in groups. */
#include "tests/unit/synthetic.h"

#include "lib/model/groups.h"
#include "lib/model/interruptions.h"
#include "lib/trace/sample.h"

#include <criterion/criterion.h>

enum { TASKS = 512000, LIGHT = 100, GROUP = 40, GROUPS_BETWEEN_RUNS = 77 };

/* As the recorder times short tasks. One in each `period` takes as long as 1000 others. */
static GArray *recorded(guint period, gboolean with_runs)
{
    GArray *records = synthetic_site();
    for (guint task = 0, item = 0; task < TASKS; item++) {
        gboolean is_exact =
            with_runs && item % (TRACE_RUN_TASKS + GROUPS_BETWEEN_RUNS) < TRACE_RUN_TASKS;
        guint count = is_exact ? 1 : MIN(GROUP, TASKS - task);
        guint64 ticks = 0;
        for (guint end = task + count; task < end; task++)
            ticks += task % period == 5 ? 1001 * LIGHT : LIGHT;
        synthetic_add(records, is_exact ? TRACE_TASK : TRACE_GROUP, ticks, count);
    }
    return records;
}

static double cyclic_speedup(TcTaskTree *tree, guint threads, gboolean is_best_case)
{
    TcReplay replay = synthetic_replay("static,1", TC_LIBGOMP, threads);
    replay.is_best_case = is_best_case;
    replay.exact_steps = 2048;
    tc_groups_guess_peaks(tree);
    TcReplayOutcome outcome = synthetic_run(tree, replay);
    return outcome.work / outcome.seconds;
}

/* Half of the time is in long tasks, which fall to one thread of 8, and to 8 of 64. */
Test(period, long_tasks_that_recur_in_groups_load_the_threads_that_get_them)
{
    g_autoptr(GArray) records = recorded(1000, TRUE);
    TcTaskTree *trees[] = {synthetic_tree(synthetic_compacted(records, 4096)),
                           synthetic_tree(g_array_ref(records))};
    for (gsize i = 0; i < G_N_ELEMENTS(trees); i++) {
        cr_expect_float_eq(cyclic_speedup(trees[i], 8, FALSE), 2 / (1 + 1.0 / 8), 0.1);
        double on_64 = cyclic_speedup(trees[i], 64, FALSE);
        cr_expect_float_eq(on_64, 2 / (1.0 / 8 + 1.0 / 64), 2, "%g", on_64);
        tc_task_tree_free(trees[i]);
    }
}

Test(period, one_that_shares_no_factor_with_the_team_loads_it_evenly)
{
    g_autoptr(TcTaskTree) tree = synthetic_tree(recorded(1001, TRUE));
    cr_expect_gt(cyclic_speedup(tree, 8, FALSE), 7);
}

Test(period, with_no_exact_time_the_range_holds_both)
{
    g_autoptr(TcTaskTree) tree = synthetic_tree(recorded(1000, FALSE));
    cr_expect_float_eq(cyclic_speedup(tree, 8, FALSE), 2 / (1 + 1.0 / 8), 0.1);
    cr_expect_gt(cyclic_speedup(tree, 8, TRUE), 7);
}

Test(period, long_tasks_in_step_are_not_interruptions)
{
    g_autoptr(TcTaskTree) tree = synthetic_tree(recorded(5000, TRUE));
    double seconds = tc_tree_root(tree)->seconds;
    g_autoptr(GPtrArray) trees = g_ptr_array_new(), samples = g_ptr_array_new();
    TcSample sample = {.weight = seconds};
    g_ptr_array_add(trees, tree);
    g_ptr_array_add(samples, &sample);
    tc_interruptions_remove(trees, samples);
    cr_expect_eq(tc_tree_root(tree)->seconds, seconds);
}
