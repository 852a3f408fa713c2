#include "lib/model/what_if.h"

#include <math.h>

static void lengthen(TcTaskTree *tree, TcItem *item, double factor)
{
    item->seconds *= factor;
    item->peak *= (float)factor;
    item->deviation *= (float)factor;
    for (guint i = 0; i < item->lock_count; i++)
        tc_tree_lock(tree, item->first_lock + i)->held *= factor;
}

static void lengthen_tasks(TcTaskTree *tree, double factor)
{
    guint first_of_root = tc_tree_root(tree)->first_item;
    for (guint i = 0; i < tree->items->len; i++) {
        TcItem *item = tc_tree_item(tree, i);
        if (i < first_of_root || item->count || item->child_count)
            lengthen(tree, item, factor);
        if (i < first_of_root)
            item->gaps *= factor;
    }
    for (guint i = 0; i + 1 < tree->nodes->len; i++) {
        tc_tree_node(tree, i)->offset *= factor;
        tc_tree_node(tree, i)->seconds *= factor;
    }
}

static void recount(TcTaskTree *tree, TcItem *item, guint64 count)
{
    double factor = (double)count / (double)item->count;
    item->count = count;
    item->seconds *= factor;
    item->gaps *= factor;
    item->nested_tasks *= (float)factor;
    item->peak = count > 1 ? (float)fmin(item->peak, item->seconds) : 0;
    item->peak_at = (guint32)fmin(item->peak_at * factor, (double)MAX(count, 1) - 1);
    item->lock_count *= count > 0;
    for (guint i = 0; i < item->lock_count; i++) {
        tc_tree_lock(tree, item->first_lock + i)->held *= factor;
        tc_tree_lock(tree, item->first_lock + i)->acquisitions *= factor;
    }
}

/* Returns the factor that is left for the tasks' length to make up. */
static double stretch(TcTaskTree *tree, double factor)
{
    const TcTraceNode *root = tc_tree_root(tree);
    double owed = 0.5, before = 0, after = 0;
    for (guint i = 0; i < root->item_count; i++) {
        TcItem *item = tc_tree_item(tree, root->first_item + i);
        if (!item->count)
            continue;
        owed += factor * (double)item->count;
        double count = fmin(floor(after > 0 ? owed : fmax(owed, 1)), (double)TRACE_MAX_VALUE);
        before += item->seconds;
        recount(tree, item, (guint64)fmax(count, 0));
        owed -= (double)item->count;
        after += item->seconds;
    }
    return after > 0 ? factor * before / after : 1;
}

void tc_what_if_scale(const TcWhatIf *what_if, TcTaskTree *tree)
{
    if (what_if->iterations == 1 && what_if->time == 1)
        return;
    gboolean flat = tree->nodes->len == 1;
    lengthen_tasks(tree, what_if->time *
                             (flat ? stretch(tree, what_if->iterations) : what_if->iterations));
    TcTraceNode *root = tc_tree_root(tree);
    root->seconds = 0;
    for (guint i = root->first_item; i < root->first_item + root->item_count; i++)
        root->seconds += tc_tree_item(tree, i)->seconds + tc_tree_item(tree, i)->gaps;
}

void tc_what_if_discount(const TcWhatIf *what_if, TcReplay *replay)
{
    TcCosts *costs = &replay->costs;
    if (what_if->no_site_overhead)
        costs->region = costs->wake = costs->start = 0;
    if (what_if->no_task_overhead) {
        costs->chunk = costs->shared_chunk = costs->own_chunk = 0;
        costs->task = costs->shared_task = 0;
    }
    if (what_if->no_lock_overhead)
        costs->lock = costs->handover = 0;
    replay->locks_never_wait = what_if->no_lock_contention;
}
