#include "lib/plan/brief_instances.h"

#include "lib/base/each.h"
#include "lib/trace/sample.h"

#include <math.h>

static guint64 tasks_in(const TcTaskTree *tree)
{
    const TcTraceNode *root = tc_tree_root(tree);
    guint64 tasks = 0;
    for (guint i = 0; i < root->item_count; i++) {
        const TcItem *item = tc_tree_item(tree, root->first_item + i);
        tasks += item->kind == TC_ITEM_OWN_CODE ? 0 : item->count;
    }
    return tasks;
}

guint64 tc_tasks_of_brief_instances(const TcSite *site, const TcMachine *machine, guint threads,
                                    guint depth)
{
    g_autoptr(TcMachine) built_in = tc_machine_built_in();
    double region =
               tc_machine_worst_costs(machine ? machine : built_in, TC_LIBGOMP, threads).region,
           break_even = region / (1 - 1.0 / threads);
    guint64 most_brief = 0, most = 0;
    double shrunk = INFINITY;
    TC_EACH (const TcContext, context, site->contexts)
        TC_EACH (const TcSample, sample, context->samples) {
            g_autoptr(TcTaskTree) tree = tc_sample_tree(sample);
            guint64 tasks = tasks_in(tree);
            most = MAX(most, tasks);
            if (sample->seconds < break_even)
                most_brief = MAX(most_brief, tasks);
            else
                shrunk =
                    fmin(shrunk, (double)tasks * pow(break_even / sample->seconds, 1.0 / depth));
        }
    /* Another input may make them all brief. */
    guint64 brief = most_brief || !isfinite(shrunk) ? most_brief : (guint64)shrunk;
    return brief > 1 && 2 * brief <= most ? brief : 0;
}
