/* Turns a report's document into one of the output formats. */
#pragma once

#include "lib/report/csv_tables.h"
#include "lib/report/page.h"

typedef enum {
    TC_FORMAT_TEXT,
    TC_FORMAT_JSON,
    TC_FORMAT_CSV,
    TC_FORMAT_XML,
    TC_FORMAT_HTML
} TcFormat;
#define TC_FORMAT_NAMES "text|json|csv|xml|html"

typedef struct {
    TcFormat format;
    gboolean colour, brief; /* for text, as are the next three; see TcPage */
    TcDetail detail;
    const char *project, *question;
    const TcCsvTable *table; /* for CSV */
    char delimiter;
} TcRendering;

/* The caller frees it. */
char *tc_render(const TcReport *report, TcRendering rendering);

/* Text for a terminal, with what the CSV of `table` has no place for. The caller frees it. */
char *tc_render_beside_csv(const TcReport *report, const TcCsvTable *table, gboolean colour);
