/* The tables that can be cut from each report's document. Their columns never depend on the data.
 */
#pragma once

#include "lib/report/report.h"

enum { TC_CSV_LEVELS = 2 };

typedef struct {
    const char *report; /* NULL for any */
    const char *name;
    /* There is a row for each item of the last level's arrays, within each item of the first's.
     * Both are lists with spaces between. A column is [HEADING=]PATH[|PATH], and a path is members
     * with dots between. */
    struct {
        const char *arrays, *columns;
    } levels[TC_CSV_LEVELS];
} TcCsvTable;

/* With no name, that of the survey's view, or else the report's first. */
const TcCsvTable *tc_csv_table_find(const TcReport *report, const char *name, GError **error);

/* Those of one kind of report or, with NULL, of all. The caller owns the array. */
GPtrArray *tc_csv_table_names(const char *report);

gboolean tc_csv_table_has_source(const TcCsvTable *table);
