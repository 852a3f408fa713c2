#include "tests/unit/synthetic.h"

#include "annotate/compact.h"
#include "lib/model/loop_replay.h"
#include "lib/model/task_replay.h"

GArray *synthetic_site(void)
{
    GArray *records = g_array_new(FALSE, FALSE, sizeof(struct trace_record));
    synthetic_add(records, TRACE_SITE, 0, 2);
    return records;
}

void synthetic_add(GArray *records, enum trace_kind kind, guint64 value, guint32 argument)
{
    struct trace_record record = trace_record(kind, value, argument);
    g_array_append_val(records, record);
}

void synthetic_tasks(GArray *records, guint count, guint64 ticks)
{
    while (count--)
        synthetic_add(records, TRACE_TASK, ticks, 1);
}

void synthetic_locked_task(GArray *records, guint64 ticks, guint32 lock, guint64 held)
{
    synthetic_add(records, TRACE_LOCK, held, lock);
    synthetic_add(records, TRACE_LOCK_USE, 1, UINT32_MAX);
    synthetic_tasks(records, 1, ticks);
}

guint64 synthetic_recursive_task(GArray *records, guint depth, guint64 before, guint64 after)
{
    guint64 nested = 0;
    if (depth) {
        synthetic_add(records, TRACE_SITE, 0, 2);
        for (int half = 0; half < 2; half++)
            nested += synthetic_recursive_task(records, depth - 1, before, after);
        synthetic_add(records, TRACE_OFFSET, before, 0);
        synthetic_add(records, TRACE_END, nested, 0);
    }
    synthetic_tasks(records, 1, before + nested + after);
    return before + nested + after;
}

TcTaskTree *synthetic_tree(GArray *records)
{
    TcTaskTree *tree =
        tc_task_tree_read((const struct trace_record *)records->data, records->len, TICK);
    g_array_unref(records);
    return tree;
}

GArray *synthetic_compacted(const GArray *records, gsize limit)
{
    g_autofree guint32 *scratch = g_new(guint32, records->len);
    GArray *out = g_array_set_size(g_array_new(FALSE, FALSE, sizeof(struct trace_record)), limit);
    return g_array_set_size(out,
                            tcr_compact((const struct trace_record *)records->data, records->len,
                                        (struct trace_record *)out->data, limit, scratch)
                                .count);
}

TcReplay synthetic_replay(const char *schedule, TcRuntime runtime, guint threads)
{
    TcReplay replay = {
        .runtime = runtime, .costs.threads = threads, .slowdown = 1, .exact_steps = 1 << 20};
    gboolean valid = tc_schedule_parse(schedule, &replay.schedule);
    g_assert(valid);
    return replay;
}

TcReplayOutcome synthetic_run(const TcTaskTree *tree, TcReplay replay)
{
    if (replay.schedule.kind == TC_TASKS) {
        g_autoptr(TcTaskGraph) graph =
            tc_task_graph_new(tree, MAX(replay.exact_steps, 64 * replay.costs.threads));
        return tc_task_replay(graph, &replay);
    }
    g_autoptr(TcLoopCosts) loop = tc_loop_costs_new(tree);
    return tc_loop_replay(loop, &replay);
}

double synthetic_ticks(const TcTaskTree *tree, const char *schedule, TcRuntime runtime,
                       guint threads)
{
    return synthetic_run(tree, synthetic_replay(schedule, runtime, threads)).seconds / TICK;
}
