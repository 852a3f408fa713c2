#pragma once

#include "lib/report/csv_tables.h"
#include "lib/report/document.h"

/* Appends one header row and the table's rows. */
void tc_csv_write(GString *text, const json_t *report, const TcCsvTable *table, char delimiter);
