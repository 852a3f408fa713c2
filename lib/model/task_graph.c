#include "lib/model/task_graph.h"

#include <math.h>

/* What a routine is made from: a node, or a share of an item's tasks. */
typedef struct {
    const TcTraceNode *node;
    const TcItem *item;
    double start, seconds;
    double from, to; /* of the item, from 0 to 1 */
} Origin;

typedef struct {
    const TcTaskTree *tree;
    TcTaskGraph *graph;
    GArray *origins;
    const TcLockTable *locks;
    double piece_seconds; /* 0 to keep every task */
    guint most_holds;
} Builder;

static void emit(Builder *builder, TcOpKind kind, guint target, double amount)
{
    TcOp op = {kind, target, amount};
    if (amount > 0 || (kind != TC_OP_WORK && kind != TC_OP_FOLDED))
        g_array_append_val(builder->graph->ops, op);
}

static guint add_routine(Builder *builder, TcTaskBody routine, Origin origin)
{
    g_array_append_val(builder->graph->routines, routine);
    g_array_append_val(builder->origins, origin);
    return builder->origins->len - 1;
}

static guint plan_holds(const Builder *builder, const Origin *origin, double own_seconds,
                        double tasks, TcHold *holds)
{
    const TcItem *item = origin->item;
    if (!item->lock_count)
        return 0;
    const TcLockUse *uses = builder->locks->uses + item->first_lock;
    TcLockUses step = {.count = 0};
    tc_lock_uses_add(&step, uses, item->lock_count, origin->from, origin->to);
    guint count = tc_holds_plan(&step, own_seconds, tasks, builder->most_holds, holds);
    for (guint i = 0; i < count; i++) {
        TcHold *hold = &holds[i];
        double chance = tc_lock_chance(builder->graph->holds->len, i);
        if (hold->lock == TRACE_SCATTERED_LOCK)
            hold->lock = tc_lock_table_draw(builder->locks, hold->nesting, chance);
        else if (hold->lock == TC_MIXED_LOCKS)
            hold->lock =
                tc_lock_table_pick(builder->locks, uses, item->lock_count, hold->nesting, chance);
    }
    return count;
}

/* Emits an item's own work, with its locks and the calls of the nodes nested in it. */
static void emit_body(Builder *builder, TcTaskBody routine, const Origin *origin)
{
    const TcItem *item = origin->item;
    const TcTraceNode *child = tc_tree_node(builder->tree, item->first_child);
    const TcTraceNode *last_child = child + (origin->from == 0 ? item->child_count : 0);
    double own = origin->seconds, done = 0, nested = 0;
    for (const TcTraceNode *node = child; node < last_child; node++)
        own -= node->seconds;
    own = fmax(own, 0);

    TcHold holds[TC_STEP_HOLDS];
    guint hold_count = plan_holds(builder, origin, own, routine.tasks, holds), next_hold = 0;
    guint first_hold = builder->graph->holds->len;
    g_array_append_vals(builder->graph->holds, holds, hold_count);
    emit(builder, TC_OP_FOLDED, 0, item->nested_tasks * (origin->to - origin->from));
    while (child < last_child || next_hold < hold_count) {
        double child_at = child < last_child ? CLAMP(child->offset - nested, done, own) : INFINITY;
        gboolean locks = next_hold < hold_count && holds[next_hold].start < child_at;
        double at = locks ? fmax(holds[next_hold].start, done) : child_at;
        emit(builder, TC_OP_WORK, 0, at - done);
        done = at;
        if (locks) {
            emit(builder, TC_OP_LOCK, first_hold + next_hold++, 0);
            continue;
        }
        /* The thread may run other tasks while it waits for the nested ones, so no lock stays open.
         */
        for (guint i = 0; i < next_hold; i++) {
            TcHold *hold = &g_array_index(builder->graph->holds, TcHold, first_hold + i);
            hold->inside = (guint16)MIN(hold->inside, next_hold - 1 - i);
        }
        TcTaskBody called = routine;
        called.tasks = 0;
        emit(builder, TC_OP_CALL,
             add_routine(builder, called,
                         (Origin){.node = child, .start = origin->start + done + nested}),
             0);
        nested += child++->seconds;
    }
    emit(builder, TC_OP_WORK, 0, own - done);
}

static void emit_spawn(Builder *builder, guint join, Origin origin)
{
    double tasks = (origin.to - origin.from) * (double)origin.item->count;
    TcTaskBody task = {.join = join,
                       .tasks = tasks,
                       .task_start = origin.start,
                       .task_end = origin.start + origin.seconds};
    emit(builder, TC_OP_WORK, 0, origin.item->gaps * (origin.to - origin.from));
    emit(builder, TC_OP_SPAWN, add_routine(builder, task, origin), 0);
    builder->graph->tasks += tasks + origin.item->nested_tasks * (origin.to - origin.from);
}

static void emit_spawns(Builder *builder, guint join, const TcItem *item, double start)
{
    double count = (double)item->count, seconds = item->seconds, first = 0;
    double pieces = item->child_count ? 1
                    : builder->piece_seconds > 0
                        ? CLAMP(ceil(seconds / builder->piece_seconds), 1, count)
                        : count;
    if (pieces > 1 && item->peak > seconds / pieces) {
        double peak = fmin(item->peak, seconds);
        emit_spawn(builder, join,
                   (Origin){.item = item, .start = start, .seconds = peak, .to = 1 / count});
        start += peak;
        seconds -= peak;
        first = 1 / count;
        pieces--;
    }
    for (guint i = 0; i < (guint)pieces; i++)
        emit_spawn(builder, join,
                   (Origin){.item = item,
                            .start = start + i * seconds / pieces,
                            .seconds = seconds / pieces,
                            .from = first + (1 - first) * i / pieces,
                            .to = first + (1 - first) * (i + 1) / pieces});
}

static void emit_node(Builder *builder, guint index, TcTaskBody routine, const Origin *origin)
{
    double start = origin->start;
    if (origin->node->waits)
        routine.join = index;
    for (guint i = 0; i < origin->node->item_count; i++) {
        const TcItem *item = tc_tree_item(builder->tree, origin->node->first_item + i);
        if (item->count)
            emit_spawns(builder, routine.join, item, start);
        else
            emit_body(
                builder, routine,
                &(Origin){
                    .item = item, .start = start, .seconds = item->seconds + item->gaps, .to = 1});
        start += item->seconds + item->gaps;
    }
    if (origin->node->waits)
        emit(builder, TC_OP_WAIT, 0, 0);
}

typedef struct {
    double seconds, leaf; /* `leaf` of them are in tasks that spawn nothing */
} Chain;

static Chain longer(Chain first, Chain second)
{
    return second.seconds > first.seconds ? second : first;
}

static Chain followed_by(Chain first, Chain second)
{
    return (Chain){first.seconds + second.seconds, first.leaf + second.leaf};
}

/* Routines come after their parents, so one backward pass finds the critical path. */
static void measure(TcTaskGraph *graph)
{
    guint count = graph->routines->len;
    g_autofree Chain *returns = g_new0(Chain, count), *finishes = g_new0(Chain, count);
    for (guint i = count; i-- > 0;) {
        const TcTaskBody *routine = &g_array_index(graph->routines, TcTaskBody, i);
        Chain now = {0, 0}, latest = {0, 0};
        gboolean leaf = routine->tasks > 0;
        for (const TcOp *op = &g_array_index(graph->ops, TcOp, routine->first_op);
             op->kind != TC_OP_RETURN; op++) {
            if (op->kind == TC_OP_WORK) {
                graph->work += op->amount;
                now.seconds += op->amount;
            } else if (op->kind == TC_OP_CALL || op->kind == TC_OP_SPAWN) {
                leaf = FALSE;
                latest = longer(latest, followed_by(now, finishes[op->target]));
                if (op->kind == TC_OP_CALL)
                    now = followed_by(now, returns[op->target]);
            } else if (op->kind == TC_OP_WAIT) {
                now = longer(now, latest);
            }
        }
        returns[i] = leaf ? (Chain){now.seconds, now.seconds} : now;
        finishes[i] = longer(returns[i], latest);
    }
    graph->span = finishes[0].seconds;
    graph->serial_span = finishes[0].seconds - finishes[0].leaf;
}

TcTaskGraph *tc_task_graph_new(const TcTaskTree *tree, guint steps)
{
    g_autoptr(TcLockTable) locks = tc_lock_table_new(tree);
    g_autoptr(GArray) origins = g_array_new(FALSE, FALSE, sizeof(Origin));
    TcTaskGraph *graph = g_new(TcTaskGraph, 1);
    *graph = (TcTaskGraph){.routines = g_array_new(FALSE, FALSE, sizeof(TcTaskBody)),
                           .ops = g_array_new(FALSE, FALSE, sizeof(TcOp)),
                           .holds = g_array_new(FALSE, FALSE, sizeof(TcHold)),
                           .locks = locks->count};
    double tasks = 0;
    for (guint i = 0; i < tree->items->len; i++)
        tasks += (double)tc_tree_item(tree, i)->count;
    Builder builder = {
        .tree = tree,
        .graph = graph,
        .origins = origins,
        .locks = locks,
        .piece_seconds = tasks > steps ? fmax(tc_tree_root(tree)->seconds / steps, G_MINDOUBLE) : 0,
        .most_holds = (guint)(steps / fmax(tasks, 1))};

    add_routine(&builder, (TcTaskBody){.task_end = INFINITY}, (Origin){.node = tc_tree_root(tree)});
    for (guint i = 0; i < origins->len; i++) {
        g_array_index(graph->routines, TcTaskBody, i).first_op = graph->ops->len;
        TcTaskBody routine = g_array_index(graph->routines, TcTaskBody, i);
        Origin origin = g_array_index(origins, Origin, i);
        if (origin.node)
            emit_node(&builder, i, routine, &origin);
        else
            emit_body(&builder, routine, &origin);
        emit(&builder, TC_OP_RETURN, 0, 0);
    }
    measure(graph);
    return graph;
}

void tc_task_graph_free(TcTaskGraph *graph)
{
    g_array_unref(graph->routines);
    g_array_unref(graph->ops);
    g_array_unref(graph->holds);
    g_free(graph);
}
