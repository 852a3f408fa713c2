#include "lib/binary/ranges.h"

GArray *tc_ranges_new(void)
{
    return g_array_new(FALSE, FALSE, sizeof(TcRange));
}

void tc_ranges_add(GArray *ranges, guint64 low, guint64 high, gpointer value)
{
    TcRange range = {.low = low, .high = high, .value = value};
    g_array_append_val(ranges, range);
}

static int compare_starts(gconstpointer left_range, gconstpointer right_range)
{
    const TcRange *left = left_range, *right = right_range;
    return (left->low > right->low) - (left->low < right->low);
}

void tc_ranges_seal(GArray *ranges)
{
    guint64 reach = 0;
    g_array_sort(ranges, compare_starts);
    for (guint i = 0; i < ranges->len; i++) {
        TcRange *range = &g_array_index(ranges, TcRange, i);
        range->reach = reach = MAX(reach, range->high);
    }
}

const TcRange *tc_ranges_find(const GArray *ranges, guint64 address)
{
    guint after = 0;
    for (guint limit = ranges->len; after < limit;) {
        guint middle = after + (limit - after) / 2;
        if (g_array_index(ranges, TcRange, middle).low <= address)
            after = middle + 1;
        else
            limit = middle;
    }
    for (; after > 0; after--) {
        const TcRange *range = &g_array_index(ranges, TcRange, after - 1);
        if (range->reach <= address)
            break;
        if (address < range->high)
            return range;
    }
    return NULL;
}
