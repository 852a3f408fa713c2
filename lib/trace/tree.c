#include "lib/trace/tree.h"

#include "annotate/item.h"

#include <math.h>

typedef struct {
    guint first_item, first_child; /* in the builder's pending lists */
    gboolean waits;
} OpenNode;

/* A node's items, and an item's children, wait here so that each can be stored side by side. */
typedef struct {
    TcTaskTree *tree;
    GArray *open, *items, *children;
    double tick;
} Builder;

static void move_tail(GArray *from, guint first, GArray *to)
{
    guint size = g_array_get_element_size(from);
    if (first < from->len)
        g_array_append_vals(to, from->data + (gsize)first * size, from->len - first);
    g_array_set_size(from, first);
}

static OpenNode *innermost(Builder *builder)
{
    return &g_array_index(builder->open, OpenNode, builder->open->len - 1);
}

/* A trace without samples leaves only the item's other locks to go by. */
static void add_samples(TcTaskTree *tree, const struct tcr_item *item,
                        const struct tcr_lock_use *use)
{
    for (guint i = 0; i < TRACE_LOCK_SAMPLES; i++) {
        guint32 lock = use->samples[i];
        if (lock == TRACE_SCATTERED_LOCK)
            lock = item->locks[tree->lock_samples->len % item->lock_count].lock;
        g_array_append_val(tree->lock_samples, lock);
    }
}

static void add_item(Builder *builder, const struct tcr_item *stored)
{
    TcTaskTree *tree = builder->tree;
    guint first_child = innermost(builder)->first_child;
    TcItem item = {
        .kind = (TcItemKind)(stored->kind - TRACE_OWN_CODE),
        .first_lock = tree->locks->len,
        .lock_count = stored->lock_count,
        .first_child = tree->nodes->len,
        .child_count = builder->children->len - first_child,
        .count = stored->count,
        .seconds = (double)stored->ticks * builder->tick,
        .gaps = (double)stored->gaps * builder->tick,
        .nested_tasks = (float)stored->nested_tasks,
    };
    if (stored->count > 1) {
        item.peak_at = MIN(stored->peak_at, stored->count - 1);
        item.peak_is_guessed = stored->peak_is_mean;
        item.peak = (float)((double)MIN(stored->peak, stored->ticks) * builder->tick);
        item.deviation = (float)fmin(sqrt(stored->variance) * builder->tick, item.seconds);
    }
    /* Damage may leave children that do not fit their item. */
    double free_from = 0;
    for (guint i = first_child; i < builder->children->len; i++) {
        TcTraceNode *child = &g_array_index(builder->children, TcTraceNode, i);
        child->offset = fmax(free_from, fmin(child->offset, item.seconds - child->seconds));
        free_from = child->offset + child->seconds;
    }
    item.seconds = fmax(item.seconds, free_from);
    move_tail(builder->children, first_child, tree->nodes);

    for (guint i = 0; i < stored->lock_count; i++) {
        const struct tcr_lock_use *use = &stored->locks[i];
        TcLockUse lock = {.lock = use->lock,
                          .nesting = use->nesting,
                          .first_sample = tree->lock_samples->len,
                          .first = (float)use->first / UINT16_MAX,
                          .last = (float)MAX(use->first, use->last) / UINT16_MAX,
                          .held = fmin((double)use->held * builder->tick, item.seconds),
                          .acquisitions = (double)use->acquisitions};
        g_array_append_val(tree->locks, lock);
        if (use->lock == TRACE_SCATTERED_LOCK)
            add_samples(tree, stored, use);
    }
    g_array_append_val(builder->items, item);
}

static void close_node(Builder *builder, double offset, guint64 ticks)
{
    OpenNode open = *innermost(builder);
    if (builder->children->len > open.first_child || builder->items->len == open.first_item)
        add_item(builder,
                 &(struct tcr_item){.kind = TRACE_OWN_CODE,
                                    .ticks = builder->items->len == open.first_item ? ticks : 0});
    TcTraceNode node = {.first_item = builder->tree->items->len,
                        .item_count = builder->items->len - open.first_item,
                        .offset = offset,
                        .waits = open.waits};
    for (guint i = open.first_item; i < builder->items->len; i++) {
        const TcItem *item = &g_array_index(builder->items, TcItem, i);
        node.seconds += item->seconds + item->gaps;
    }
    move_tail(builder->items, open.first_item, builder->tree->items);
    g_array_set_size(builder->open, builder->open->len - 1);
    g_array_append_val(builder->open->len ? builder->children : builder->tree->nodes, node);
}

static void open_node(Builder *builder, gboolean waits)
{
    OpenNode open = {builder->items->len, builder->children->len, waits};
    g_array_append_val(builder->open, open);
}

TcTaskTree *tc_task_tree_read(const struct trace_record *records, gsize count, double tick_seconds)
{
    TcTaskTree *tree = g_new0(TcTaskTree, 1);
    tree->nodes = g_array_new(FALSE, FALSE, sizeof(TcTraceNode));
    tree->items = g_array_new(FALSE, FALSE, sizeof(TcItem));
    tree->locks = g_array_new(FALSE, FALSE, sizeof(TcLockUse));
    tree->lock_samples = g_array_new(FALSE, FALSE, sizeof(guint32));
    g_autoptr(GArray) open = g_array_new(FALSE, FALSE, sizeof(OpenNode));
    g_autoptr(GArray) items = g_array_new(FALSE, FALSE, sizeof(TcItem));
    g_autoptr(GArray) children = g_array_new(FALSE, FALSE, sizeof(TcTraceNode));
    Builder builder = {tree, open, items, children, tick_seconds};

    struct tcr_item item;
    tcr_item_clear(&item);
    double offset = 0;
    open_node(&builder, TRUE);
    for (gsize i = 1; i < count && open->len; i++) {
        enum trace_kind kind = trace_kind_of(&records[i]);
        if (kind == TRACE_SITE || kind == TRACE_SPAWN) {
            open_node(&builder, kind == TRACE_SITE);
        } else if (kind == TRACE_OFFSET) {
            offset = (double)trace_value_of(&records[i]) * tick_seconds;
        } else if (kind == TRACE_IDLE) {
            tree->idle = (double)trace_value_of(&records[i]) * tick_seconds;
        } else if (kind == TRACE_END) {
            tree->explicit_tasks |= (records[i].argument & TRACE_ENDED_EXPLICIT_TASKS) != 0;
            tree->aggregated |= (records[i].argument & TRACE_ENDED_AGGREGATED) != 0;
            close_node(&builder, offset, trace_value_of(&records[i]));
            offset = 0;
        } else if (tcr_item_read(&item, records, i)) {
            add_item(&builder, &item);
            tcr_item_clear(&item);
        }
    }
    while (open->len)
        close_node(&builder, 0, 0);
    return tree;
}

void tc_task_tree_free(TcTaskTree *tree)
{
    g_array_unref(tree->nodes);
    g_array_unref(tree->items);
    g_array_unref(tree->locks);
    g_array_unref(tree->lock_samples);
    g_free(tree);
}
