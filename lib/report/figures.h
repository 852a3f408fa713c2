/* How the text report and the page round their figures. The caller frees what these return. */
#pragma once

#include <glib.h>

/* A predicted speedup: "0.04", "1.08", "7.6", "120". */
char *tc_figure_speedup(double speedup);

/* A speedup that is set beside a measured one: "7.61". */
char *tc_figure_measured(double speedup);

/* "71%", or "<1%". */
char *tc_figure_percent(double share);

/* "71.3%". */
char *tc_figure_fine_percent(double share);

/* "+4%". */
char *tc_figure_error(double relative);

/* "3.2 GB/s". */
char *tc_figure_traffic(double bytes_per_second);
