/* Cases whose answer can be worked out by hand. */
#include "tests/unit/synthetic.h"

#include "lib/model/chunk_dispatch.h"
#include "lib/model/groups.h"

#include <criterion/criterion.h>
#include <math.h>

#define expect_near(actual, expected)                                                              \
    cr_expect_float_eq(actual, expected, 1e-6 * (expected) + 1e-15, "%.9g, not %.9g",              \
                       (double)(actual), (double)(expected))

static TcTaskTree *equal_tasks(guint count, guint64 ticks)
{
    GArray *records = synthetic_site();
    synthetic_tasks(records, count, ticks);
    return synthetic_tree(records);
}

Test(closed_forms, equal_tasks_take_whole_rounds)
{
    const char *schedules[] = {"static", "static,1", "dynamic", "tasks"};
    const guint threads[] = {1, 2, 7, 64, 100, 4096};
    g_autoptr(TcTaskTree) tree = equal_tasks(100, 1000);
    for (TcRuntime runtime = 0; runtime < TC_RUNTIMES; runtime++)
        for (gsize s = 0; s < G_N_ELEMENTS(schedules); s++)
            for (gsize t = 0; t < G_N_ELEMENTS(threads); t++)
                expect_near(synthetic_ticks(tree, schedules[s], runtime, threads[t]),
                            1000 * ceil(100.0 / threads[t]));
}

Test(closed_forms, a_ramp_under_static_waits_for_the_last_thread)
{
    GArray *records = synthetic_site();
    for (guint i = 1; i <= 1000; i++)
        synthetic_tasks(records, 1, i);
    g_autoptr(TcTaskTree) tree = synthetic_tree(records);
    expect_near(synthetic_ticks(tree, "static", TC_LIBGOMP, 4), (751 + 1000) * 125);
    expect_near(synthetic_ticks(tree, "static,1", TC_LIBGOMP, 4), (4 + 1000) * 125);
    expect_near(synthetic_ticks(tree, "static,250", TC_LIBOMP, 2), (251 + 500 + 751 + 1000) * 125);
}

Test(closed_forms, own_code_follows_amdahl)
{
    GArray *records = synthetic_site();
    synthetic_add(records, TRACE_OWN_CODE, 2000, 0);
    synthetic_tasks(records, 8, 1000);
    g_autoptr(TcTaskTree) tree = synthetic_tree(records);
    const char *schedules[] = {"static", "tasks"};
    for (int i = 0; i < 2; i++) {
        TcReplayOutcome outcome =
            synthetic_run(tree, synthetic_replay(schedules[i], TC_LIBGOMP, 8));
        expect_near(outcome.seconds, 3000 * TICK);
        expect_near(outcome.losses[TC_LOSS_SERIAL], 7 * 2000 * TICK);
    }
}

Test(closed_forms, own_code_between_tasks_runs_beside_them_under_a_task_scheduler)
{
    GArray *records = synthetic_site();
    for (int i = 0; i < 10; i++) {
        synthetic_add(records, TRACE_OWN_CODE, 100, 0);
        synthetic_tasks(records, 1, 300);
    }
    g_autoptr(TcTaskTree) tree = synthetic_tree(records);
    expect_near(synthetic_ticks(tree, "tasks", TC_LIBOMP, 4), 10 * 100 + 300);
    expect_near(synthetic_ticks(tree, "static", TC_LIBOMP, 4), 10 * 100 + 3 * 300);
}

Test(closed_forms, a_lock_is_a_queue)
{
    GArray *records = synthetic_site();
    for (int i = 0; i < 128; i++)
        synthetic_locked_task(records, 30000, 5, 3000);
    g_autoptr(TcTaskTree) tree = synthetic_tree(records);
    /* Saturated, it is never free after the first task reaches it. Below that, only the start
     * queues. */
    expect_near(synthetic_ticks(tree, "dynamic", TC_LIBGOMP, 16), 27000 + 128 * 3000);
    expect_near(synthetic_ticks(tree, "tasks", TC_LIBGOMP, 16), 27000 + 128 * 3000);
    expect_near(synthetic_ticks(tree, "static", TC_LIBGOMP, 4), 32 * 30000 + 3 * 3000);
}

Test(closed_forms, different_locks_do_not_queue)
{
    GArray *records = synthetic_site();
    for (guint i = 0; i < 64; i++)
        synthetic_locked_task(records, 1000, i % 4, 1000);
    g_autoptr(TcTaskTree) tree = synthetic_tree(records);
    expect_near(synthetic_ticks(tree, "static,1", TC_LIBGOMP, 4), 16 * 1000);
    expect_near(synthetic_ticks(tree, "static,1", TC_LIBGOMP, 64), 16 * 1000);
}

/* Short tasks that each take one of a few locks, as in a striped hash table. */
Test(closed_forms, striped_locks_let_as_many_threads_work)
{
    enum { STRIPES = 5, GROUPS = 1000, TASKS = 250, TICKS = 25000 };
    GArray *records = synthetic_site();
    for (guint group = 0; group < GROUPS; group++) {
        for (guint i = 0; i < STRIPES; i++) {
            synthetic_add(records, TRACE_LOCK, TICKS / STRIPES, i);
            synthetic_add(records, TRACE_LOCK_USE, TASKS / STRIPES, UINT16_MAX);
        }
        synthetic_add(records, TRACE_GROUP, TICKS, TASKS);
    }
    g_autoptr(TcTaskTree) tree = synthetic_tree(records);
    const char *schedules[] = {"static", "static,1", "dynamic,1000", "tasks"};
    for (gsize i = 0; i < G_N_ELEMENTS(schedules); i++) {
        double speedup = GROUPS * TICKS / synthetic_ticks(tree, schedules[i], TC_LIBGOMP, 16);
        cr_expect(speedup > 0.9 * STRIPES && speedup < 1.001 * STRIPES, "%s: %g", schedules[i],
                  speedup);
    }
}

/* Each task holds two of four locks throughout, as in a transfer between accounts. */
Test(closed_forms, nested_locks_are_never_slower_than_one_thread)
{
    GArray *records = synthetic_site();
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (guint i = 0; i < 4000; i++) {
        gint32 outer = g_rand_int_range(random, 0, 3);
        synthetic_add(records, TRACE_LOCK, 1000, outer);
        synthetic_add(records, TRACE_LOCK_USE, 1, UINT16_MAX);
        synthetic_locked_task(records, 1000, g_rand_int_range(random, outer + 1, 4), 900);
    }
    g_autoptr(TcTaskTree) tree = synthetic_tree(records);
    for (guint threads = 2; threads <= 128; threads *= 4) {
        double speedup = 4e6 / synthetic_ticks(tree, "dynamic", TC_LIBGOMP, threads);
        cr_expect(speedup >= 1 && speedup < 2.2, "%u threads: %g", threads, speedup);
    }
}

Test(closed_forms, overheads_are_charged)
{
    g_autoptr(TcTaskTree) tree = equal_tasks(1000, 100);
    TcReplay replay = synthetic_replay("dynamic,10", TC_LIBGOMP, 4);
    replay.entry = 5000 * TICK;
    replay.costs.chunk = 50 * TICK;
    TcReplayOutcome outcome = synthetic_run(tree, replay);
    expect_near(outcome.seconds / TICK, 5000 + 25 * 1050);
    expect_near(outcome.losses[TC_LOSS_OVERHEAD] / TICK, 4 * 5000 + 100 * 50);

    replay = synthetic_replay("dynamic", TC_LIBGOMP, 64);
    replay.costs.shared_chunk = 20 * TICK;
    expect_near(synthetic_run(tree, replay).seconds / TICK, 1000 * 20 + 100);
}

Test(closed_forms, too_few_tasks_is_not_imbalance)
{
    g_autoptr(TcTaskTree) tree = equal_tasks(10, 1000);
    TcReplayOutcome outcome = synthetic_run(tree, synthetic_replay("static", TC_LIBGOMP, 8));
    expect_near(outcome.losses[TC_LOSS_TASK_COUNT], 6000 * TICK);
    expect_near(outcome.losses[TC_LOSS_IMBALANCE], 0);
}

Test(closed_forms, recursion_with_threads_to_spare_takes_its_span)
{
    GArray *records = synthetic_site();
    synthetic_recursive_task(records, 5, 100, 10);
    g_autoptr(TcTaskTree) tree = synthetic_tree(records);
    for (TcRuntime runtime = 0; runtime < TC_RUNTIMES; runtime++) {
        expect_near(synthetic_ticks(tree, "tasks", runtime, 64), 6 * 110);
        expect_near(synthetic_ticks(tree, "tasks", runtime, 1), 63 * 110);
    }
    expect_near(synthetic_ticks(tree, "static", TC_LIBGOMP, 64), 63 * 110);
}

/* The root's thread waits for a task that the other thread took, whose own tasks are then queued.
 */
Test(closed_forms, a_waiting_thread_steals_in_libomp_but_not_in_libgomp)
{
    GArray *records = synthetic_site();
    synthetic_add(records, TRACE_SITE, 0, 2);
    synthetic_tasks(records, 10, 100);
    synthetic_add(records, TRACE_END, 1000, 0);
    synthetic_tasks(records, 1, 1000);
    synthetic_add(records, TRACE_OWN_CODE, 100, 0);
    g_autoptr(TcTaskTree) tree = synthetic_tree(records);
    expect_near(synthetic_ticks(tree, "tasks", TC_LIBGOMP, 2), 1000);
    expect_near(synthetic_ticks(tree, "tasks", TC_LIBOMP, 2), 600);
}

static char *chunks_dealt(const char *schedule, TcRuntime runtime, guint tasks, guint threads,
                          gboolean in_turn)
{
    g_autoptr(TcTaskTree) tree = equal_tasks(tasks, 1);
    g_autoptr(TcLoopCosts) loop = tc_loop_costs_new(tree);
    TcReplay replay = synthetic_replay(schedule, runtime, threads);
    g_autoptr(TcChunkDispatch) dispatch = tc_chunk_dispatch_new(loop, &replay);
    GString *text = g_string_new(NULL);
    TcDispatchedChunk deal;
    for (guint turn = 0; tc_chunk_dispatch_next(dispatch, in_turn ? turn % threads : 0, &deal);
         turn++)
        g_string_append_printf(text, "%u+%u ", (guint)deal.first, (guint)(deal.end - deal.first));
    return g_string_free(text, FALSE);
}

Test(closed_forms, libomp_steals_for_clang_and_counts_for_gcc_each_at_its_own_cost)
{
    g_autoptr(TcTaskTree) tree = equal_tasks(16, 1);
    g_autoptr(TcLoopCosts) loop = tc_loop_costs_new(tree);
    TcReplay replay = synthetic_replay("dynamic", TC_LIBOMP, 2);
    replay.costs = (TcCosts){.threads = 2, .chunk = 1, .shared_chunk = 2, .own_chunk = 4};
    TcDispatchedChunk deal;
    g_autoptr(TcChunkDispatch) stealing = tc_chunk_dispatch_new(loop, &replay);
    cr_assert(tc_chunk_dispatch_next(stealing, 1, &deal));
    cr_expect(deal.first == 8 && deal.cost == 4 && deal.shared == 0);

    replay.built_by_gcc = TRUE;
    g_autoptr(TcChunkDispatch) counting = tc_chunk_dispatch_new(loop, &replay);
    cr_assert(tc_chunk_dispatch_next(counting, 1, &deal));
    cr_expect(deal.first == 0 && deal.cost == 1 && deal.shared == 2);
}

Test(closed_forms, chunks_are_dealt_as_each_runtime_does)
{
    const struct {
        const char *schedule;
        TcRuntime runtime;
        guint tasks, threads;
        gboolean in_turn;
        const char *dealt;
    } cases[] = {
        {"static", TC_LIBGOMP, 10, 4, TRUE, "0+3 3+3 6+2 8+2 "},
        {"static,4", TC_LIBOMP, 10, 2, TRUE, "0+4 4+4 8+2 "},
        {"dynamic,4", TC_LIBGOMP, 10, 2, FALSE, "0+4 4+4 8+2 "},
        {"guided,2", TC_LIBGOMP, 21, 2, TRUE, "0+11 11+5 16+3 19+2 "},
        {"guided,2", TC_LIBOMP, 21, 2, TRUE, "0+5 5+4 9+3 12+2 14+2 16+2 18+2 20+1 "},
        /* Alone, a thread runs its own half, steals a quarter of eight, and then one at a time. */
        {"dynamic", TC_LIBOMP, 16, 2, FALSE,
         "0+1 1+1 2+1 3+1 4+1 5+1 6+1 7+1 14+1 15+1 13+1 12+1 11+1 10+1 9+1 8+1 "},
        {"dynamic,4", TC_LIBOMP, 10, 4, FALSE, "0+4 4+4 8+2 "},
        {"monotonic:dynamic", TC_LIBOMP, 4, 2, FALSE, "0+1 1+1 2+1 3+1 "},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *dealt = chunks_dealt(cases[i].schedule, cases[i].runtime, cases[i].tasks,
                                              cases[i].threads, cases[i].in_turn);
        cr_expect_str_eq(dealt, cases[i].dealt);
    }
}

Test(closed_forms, a_long_task_hidden_in_a_group_is_not_shared_out)
{
    GArray *records = synthetic_site();
    synthetic_add(records, TRACE_GROUP, 2560, 256);
    synthetic_add(records, TRACE_GROUP, 2550 + 1000000, 256);
    synthetic_add(records, TRACE_GROUP, 2560, 256);
    g_autoptr(TcTaskTree) tree = synthetic_tree(records);
    tc_groups_guess_peaks(tree);
    cr_expect_geq(synthetic_ticks(tree, "dynamic", TC_LIBGOMP, 64), 1000000);
}

Test(closed_forms, a_trillion_tasks_are_replayed)
{
    GArray *records = synthetic_site();
    synthetic_add(records, TRACE_COUNT, 1000000000000, 0);
    synthetic_add(records, TRACE_BLOCK, 4000000000000, UINT32_MAX);
    g_autoptr(TcTaskTree) tree = synthetic_tree(records);
    const char *schedules[] = {"static", "static,3", "dynamic", "guided"};
    for (TcRuntime runtime = 0; runtime < TC_RUNTIMES; runtime++)
        for (gsize i = 0; i < G_N_ELEMENTS(schedules); i++)
            expect_near(synthetic_ticks(tree, schedules[i], runtime, 40), 1e11);
}
