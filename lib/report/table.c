#include "lib/report/table.h"

enum { GUTTER = 2, NARROWEST_CUT = 8 };

typedef struct {
    char *text;
    TcStyle style;
} Cell;

struct TcTable {
    GArray *alignments, *cells; /* the first row is the heading */
};

static void clear_cell(gpointer cell)
{
    g_free(((Cell *)cell)->text);
}

TcTable *tc_table_new(void)
{
    TcTable *table = g_new(TcTable, 1);
    *table = (TcTable){g_array_new(FALSE, FALSE, sizeof(TcAlignment)),
                       g_array_new(FALSE, FALSE, sizeof(Cell))};
    g_array_set_clear_func(table->cells, clear_cell);
    return table;
}

void tc_table_free(TcTable *table)
{
    g_array_unref(table->alignments);
    g_array_unref(table->cells);
    g_free(table);
}

G_GNUC_PRINTF(3, 0)
static void add_cell(TcTable *table, TcStyle style, const char *format, va_list arguments)
{
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    Cell cell = {tc_text_printable(text), style};
    g_array_append_val(table->cells, cell);
}

void tc_table_column(TcTable *table, TcAlignment alignment, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_cell(table, TC_FAINT, format, arguments);
    va_end(arguments);
    g_array_append_val(table->alignments, alignment);
}

void tc_table_cell(TcTable *table, TcStyle style, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_cell(table, style, format, arguments);
    va_end(arguments);
}

static guint *fit_columns(const TcTable *table, guint room)
{
    const TcAlignment *alignments = (const TcAlignment *)table->alignments->data;
    guint columns = table->alignments->len, *widths = g_new0(guint, columns), total = 0;
    for (guint i = 0; i < table->cells->len; i++)
        widths[i % columns] =
            MAX(widths[i % columns],
                MIN(tc_text_width(g_array_index(table->cells, Cell, i).text), room));
    for (guint i = 0; i < columns; i++)
        total += widths[i] + (i ? GUTTER : 0);
    for (; total > room; total--) {
        guint *widest = NULL;
        for (guint i = 0; i < columns; i++)
            if (alignments[i] >= TC_LEFT_CUT_END && widths[i] > (widest ? *widest : NARROWEST_CUT))
                widest = &widths[i];
        if (!widest)
            break;
        --*widest;
    }
    return widths;
}

void tc_table_write(const TcTable *table, TcPage *page, guint indent)
{
    guint columns = table->alignments->len;
    g_autofree guint *widths = fit_columns(table, TC_PAGE_WIDTH - indent);
    for (guint i = 0, start = 0; i < table->cells->len; i++) {
        const Cell *cell = &g_array_index(table->cells, Cell, i);
        guint column = i % columns;
        TcAlignment alignment = g_array_index(table->alignments, TcAlignment, column);
        g_autofree char *text =
            tc_text_cut(cell->text, widths[column], alignment == TC_LEFT_CUT_START);
        start = column ? start + widths[column - 1] + GUTTER : indent;
        guint at = start + (alignment == TC_RIGHT ? widths[column] - tc_text_width(text) : 0);
        for (; page->column < at; page->column++)
            g_string_append_c(page->text, ' ');
        tc_page_write_cut(page, cell->style, text);
        if (column == columns - 1)
            tc_page_end_line(page);
    }
}
