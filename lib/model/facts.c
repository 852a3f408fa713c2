#include "lib/model/facts.h"

#include "lib/model/lock_table.h"

#include <math.h>

static double busiest_lock_seconds(const TcTaskTree *tree)
{
    g_autoptr(TcLockTable) table = tc_lock_table_new(tree);
    return table->busiest_seconds;
}

void tc_facts_add(TcFactTally *tally, const TcTaskTree *tree, double weight)
{
    const TcTraceNode *root = tc_tree_root(tree);
    TcTaskFacts *facts = &tally->facts;
    double times = root->seconds > 0 ? weight / root->seconds : 1;
    for (guint i = 0; i < tree->items->len; i++) {
        const TcItem *item = tc_tree_item(tree, i);
        if (i >= root->first_item)
            tally->own += times * (item->gaps + (item->count ? 0 : item->seconds));
        facts->nested_tasks |= item->child_count || item->nested_tasks > 0;
        if (!item->count || item->child_count)
            continue;
        double count = (double)item->count + item->nested_tasks, mean = item->seconds / count;
        gboolean spread_known = item->nested_tasks == 0;
        tally->tasks += times * count;
        tally->seconds += times * item->seconds;
        tally->squares +=
            times * count *
            (mean * mean + (spread_known ? (double)item->deviation * item->deviation : 0));
        facts->longest = fmax(facts->longest, fmax(mean, spread_known ? item->peak : 0));
    }
    tally->weight += weight;
    tally->locked += times * busiest_lock_seconds(tree);
    facts->explicit_tasks |= tree->explicit_tasks;
    facts->aggregated |= tree->aggregated;
    if (tally->tasks > 0) {
        facts->mean = tally->seconds / tally->tasks;
        facts->deviation = sqrt(fmax(tally->squares / tally->tasks - facts->mean * facts->mean, 0));
    }
    if (tally->weight > 0) {
        facts->own_share = fmin(tally->own / tally->weight, 1);
        facts->lock_share = fmin(tally->locked / tally->weight, 1);
    }
}
