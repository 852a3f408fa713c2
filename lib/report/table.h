/* A table whose columns are as wide as their contents, within the page. */
#pragma once

#include "lib/report/page.h"

typedef enum {
    TC_LEFT,
    TC_RIGHT,
    TC_LEFT_CUT_END,   /* may be shortened to make the table fit */
    TC_LEFT_CUT_START, /* the same, keeping its end */
} TcAlignment;

typedef struct TcTable TcTable;

TcTable *tc_table_new(void);
void tc_table_free(TcTable *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcTable, tc_table_free)

/* Add every column, then the cells row by row. */
void tc_table_column(TcTable *table, TcAlignment alignment, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
void tc_table_cell(TcTable *table, TcStyle style, const char *format, ...) G_GNUC_PRINTF(3, 4);

void tc_table_write(const TcTable *table, TcPage *page, guint indent);
