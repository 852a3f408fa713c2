#include "lib/model/interruptions.h"

#include "lib/model/period.h"

#include <math.h>

/* Seconds that a timer's tick or a sample takes from a thread, with a hypervisor's part in it. */
static const double shortest = 1e-6, longest = 250e-6;

/* In a second: the kernel's fastest tick and our fastest sampling, with a third more for chance. */
static const double most_often = 2000;

enum { NEIGHBOURS = 2 }; /* items, on each side */

typedef struct {
    TcTaskTree *tree;
    TcItem *item;
    guint64 first, end; /* the tasks among which it fell */
    double usual;       /* the time of one of those */
    double weight;      /* how many instances it stands for */
} Spike;

static double mean_but_peak(const TcItem *item)
{
    return item->count > 1 && item->peak > 0
               ? (item->seconds - item->peak) / (double)(item->count - 1)
               : item->seconds / (double)item->count;
}

/* The second longest of the neighbours' means, which one more spike among them does not change. */
static double usual_seconds(const TcItem *items, guint count, guint index)
{
    double most = 0, second = 0;
    for (guint i = MAX(index, NEIGHBOURS) - NEIGHBOURS; i < MIN(count, index + NEIGHBOURS + 1);
         i++) {
        double mean = i != index && items[i].count ? mean_but_peak(&items[i]) : 0;
        second = fmax(second, fmin(most, mean));
        most = fmax(most, mean);
    }
    return second;
}

static void find_spikes(TcTaskTree *tree, double weight, GArray *spikes)
{
    const TcTraceNode *root = tc_tree_root(tree);
    TcItem *items = tc_tree_item(tree, root->first_item);
    guint64 first = 0;
    for (guint i = 0; i < root->item_count; first += items[i++].count) {
        TcItem *item = &items[i];
        if (!item->count || item->child_count || item->lock_count)
            continue;
        gboolean has_peak = item->count > 1 && item->peak > 0;
        double usual = has_peak ? mean_but_peak(item) : usual_seconds(items, root->item_count, i),
               expected = usual * (double)item->count, excess = item->seconds - expected;
        if (usual > 0 && excess > fmax(shortest, has_peak ? usual : expected) && excess < longest)
            g_array_append_val(spikes,
                               ((Spike){tree, item, first, first + item->count, usual, weight}));
    }
}

/* No interruption keeps exact step with the iterations. */
static void drop_periodic(GArray *spikes, guint first)
{
    guint count = spikes->len - first, kept = first;
    g_autofree TcOutlier *outliers = g_new(TcOutlier, count + 1);
    Spike *all = (Spike *)spikes->data;
    for (guint i = 0; i < count; i++) {
        const TcItem *item = all[first + i].item;
        gboolean is_placed = item->peak > 0 && !item->peak_is_guessed;
        outliers[i] = (TcOutlier){.first = all[first + i].first + (is_placed ? item->peak_at : 0),
                                  .count = is_placed ? 1 : item->count};
    }
    tc_period_mark_recurring(outliers, count);
    for (guint i = 0; i < count; i++)
        if (!outliers[i].recurs)
            all[kept++] = all[first + i];
    g_array_set_size(spikes, kept);
}

static int earliest_first(gconstpointer first, gconstpointer second)
{
    guint64 a = ((const Spike *)first)->first, b = ((const Spike *)second)->first;
    return (a > b) - (a < b);
}

/* The weight of the other instances that have a spike among the same tasks. */
static double *weigh_recurrences(const GArray *spikes)
{
    const Spike *all = (const Spike *)spikes->data;
    double *weights = g_new0(double, spikes->len + 1);
    for (guint i = 0; i < spikes->len; i++)
        for (guint k = i + 1; k < spikes->len && all[k].first < all[i].end; k++) {
            weights[i] += all[k].weight;
            weights[k] += all[i].weight;
        }
    return weights;
}

static void cut_back(const Spike *spike)
{
    TcItem *item = spike->item;
    double usual = spike->usual * (double)item->count, excess = item->seconds - usual;
    tc_tree_root(spike->tree)->seconds -= excess;
    item->deviation = (float)sqrt(
        fmax((double)item->deviation * item->deviation - excess * excess / (double)item->count, 0));
    item->seconds = usual;
    item->peak = 0;
}

void tc_interruptions_remove(const GPtrArray *trees, const GPtrArray *samples)
{
    g_autoptr(GArray) spikes = g_array_new(FALSE, FALSE, sizeof(Spike));
    double instances = 0, seconds = 0, strays = 0;
    for (guint i = 0; i < trees->len; i++) {
        double own = tc_tree_root((TcTaskTree *)trees->pdata[i])->seconds,
               stands_for = ((const TcSample *)samples->pdata[i])->weight;
        if (own <= 0)
            continue;
        guint first = spikes->len;
        find_spikes(trees->pdata[i], stands_for / own, spikes);
        drop_periodic(spikes, first);
        instances += stands_for / own;
        seconds += stands_for;
    }
    g_array_sort(spikes, earliest_first);
    g_autofree double *recurrences = weigh_recurrences(spikes);
    for (guint i = 0; i < spikes->len; i++)
        strays += recurrences[i] < instances / 4 ? g_array_index(spikes, Spike, i).weight : 0;
    for (guint i = 0; strays <= 1 + most_often * seconds && i < spikes->len; i++)
        if (recurrences[i] < instances / 4)
            cut_back(&g_array_index(spikes, Spike, i));
}
