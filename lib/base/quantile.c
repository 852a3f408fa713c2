#include "lib/base/quantile.h"

static int rising(gconstpointer first, gconstpointer second)
{
    return (*(const double *)first > *(const double *)second) -
           (*(const double *)first < *(const double *)second);
}

double tc_quantile(const GArray *values, double share)
{
    g_autoptr(GArray) sorted = g_array_copy((GArray *)values);
    g_array_sort(sorted, rising);
    return sorted->len ? g_array_index(sorted, double, (guint)(share * (sorted->len - 1))) : 0;
}
