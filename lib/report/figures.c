#include "lib/report/figures.h"

char *tc_figure_speedup(double speedup)
{
    int decimals = speedup >= 99.95                                        ? 0
                   : speedup < 0.095 || (speedup > 0.95 && speedup < 1.25) ? 2
                                                                           : 1;
    return g_strdup_printf("%.*f", decimals, speedup);
}

char *tc_figure_measured(double speedup)
{
    return g_strdup_printf("%.2f", speedup);
}

char *tc_figure_percent(double share)
{
    return share > 0 && share < 0.005 ? g_strdup("<1%") : g_strdup_printf("%.0f%%", 100 * share);
}

char *tc_figure_fine_percent(double share)
{
    return g_strdup_printf("%.1f%%", 100 * share);
}

char *tc_figure_error(double relative)
{
    return g_strdup_printf("%+.0f%%", 100 * relative);
}

char *tc_figure_traffic(double bytes_per_second)
{
    return g_strdup_printf("%.2g GB/s", 1e-9 * bytes_per_second);
}
