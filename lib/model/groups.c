#include "lib/model/groups.h"

#include <math.h>

enum {
    NEIGHBOURS = 64, /* tasks: as many as the longest period that is looked for */
    SURPRISE = 4,    /* times the neighbours' mean */
};

/* The mean of the tasks on one side of items[index], or 0 if there are too few. */
static double neighbouring_mean(const TcItem *items, guint count, guint index, int direction)
{
    double tasks = 0, seconds = 0;
    for (guint i = index + direction; i < count && tasks < NEIGHBOURS; i += direction) {
        tasks += (double)items[i].count;
        seconds += items[i].count ? items[i].seconds : 0;
    }
    return tasks >= (direction < 0 ? NEIGHBOURS : 1) ? seconds / tasks : 0;
}

void tc_groups_guess_peaks(TcTaskTree *tree)
{
    const TcTraceNode *root = tc_tree_root(tree);
    TcItem *items = tc_tree_item(tree, root->first_item);
    for (guint i = 0; i < root->item_count; i++) {
        TcItem *item = &items[i];
        if (item->kind != TC_ITEM_GROUP || item->count < 2 || item->peak > 0)
            continue;
        double count = (double)item->count,
               before = neighbouring_mean(items, root->item_count, i, -1);
        double usual = fmax(before, neighbouring_mean(items, root->item_count, i, 1));
        if (before > 0 && item->seconds > SURPRISE * count * usual) {
            item->peak = (float)(item->seconds - (count - 1) * usual);
            item->peak_at = (guint32)((i * 2654435761u >> 8) % item->count); /* anywhere in it */
            item->peak_is_guessed = TRUE;
        }
    }
}
