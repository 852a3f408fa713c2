#include "lib/report/csv.h"

#include "lib/report/scalar.h"

#include <string.h>

typedef struct {
    const TcCsvTable *table;
    GString *text;
    char delimiter;
} Writer;

static const json_t *follow(const json_t *object, const char *paths)
{
    g_auto(GStrv) choices = g_strsplit(paths, "|", -1);
    const json_t *value = NULL;
    for (char **path = choices; *path && !value; path++) {
        g_auto(GStrv) members = g_strsplit(*path, ".", -1);
        value = object;
        for (char **member = members; *member; member++)
            value = json_object_get(value, *member);
    }
    return value;
}

static char *cell_text(const json_t *value)
{
    if (!json_is_array(value))
        return tc_scalar_text(value);
    gsize i;
    const json_t *item;
    GString *joined = g_string_new(NULL);
    json_array_foreach (value, i, item) {
        g_autofree char *text = tc_scalar_text(item);
        g_string_append_printf(joined, "%s%s", i ? "; " : "", text ? text : "");
    }
    return g_string_free(joined, FALSE);
}

/* Some spreadsheets skip blanks first, and some take the full-width signs too. A sign alone, as a
 * reduction's operator is, computes nothing. */
static gboolean could_be_formula(const char *text)
{
    g_autofree char *plain = g_strchug(g_utf8_normalize(text, -1, G_NORMALIZE_NFKC));
    return plain[0] && strchr("=+-@", plain[0]) && plain[1];
}

static void append_cell(GString *row, const json_t *value, char delimiter)
{
    g_autofree char *text = cell_text(value);
    g_autoptr(GString) cell = g_string_new(text);
    /* Our apostrophe can be told from the text's own, since that gets one too. */
    if (text && !json_is_number(value) && (text[0] == '\'' || could_be_formula(text)))
        g_string_prepend_c(cell, '\'');
    gboolean quoted = strpbrk(cell->str, "\",;\t\n") || strchr(cell->str, delimiter);
    g_string_replace(cell, "\"", "\"\"", 0);
    g_string_append_printf(row, quoted ? "\"%s\"%c" : "%s%c", cell->str, delimiter);
}

static void end_row(Writer *writer, const GString *row)
{
    g_string_append_len(writer->text, row->str, (gssize)row->len - 1);
    g_string_append_c(writer->text, '\n');
}

static gboolean has_level(const TcCsvTable *table, guint level)
{
    return level < TC_CSV_LEVELS && table->levels[level].arrays;
}

static void write_header(Writer *writer)
{
    g_autoptr(GString) row = g_string_new(NULL);
    for (guint level = 0; has_level(writer->table, level); level++) {
        g_auto(GStrv) columns = g_strsplit(writer->table->levels[level].columns, " ", -1);
        for (char **column = columns; *column; column++)
            g_string_append_printf(row, "%.*s%c", (int)strcspn(*column, "="),
                                   g_strdelimit(*column, ".-", '_'), writer->delimiter);
    }
    end_row(writer, row);
}

static void append_cells(Writer *writer, GString *row, const json_t *item, GStrv columns)
{
    for (char **column = columns; *column; column++) {
        const char *equals = strchr(*column, '=');
        append_cell(row, follow(item, equals ? equals + 1 : *column), writer->delimiter);
    }
}

/* `row` holds the cells of the levels above. An object counts as an array of one. */
static void write_rows(Writer *writer, GString *row, const json_t *owner, guint level)
{
    if (!has_level(writer->table, level)) {
        end_row(writer, row);
        return;
    }
    g_auto(GStrv) arrays = g_strsplit(writer->table->levels[level].arrays, " ", -1),
                  columns = g_strsplit(writer->table->levels[level].columns, " ", -1);
    gsize above = row->len;
    for (char **path = arrays; *path; path++) {
        const json_t *items = follow(owner, *path);
        for (gsize i = 0; i < (json_is_object(items) ? 1 : json_array_size(items)); i++) {
            const json_t *item = json_is_object(items) ? items : json_array_get(items, i);
            append_cells(writer, g_string_truncate(row, above), item, columns);
            write_rows(writer, row, item, level + 1);
        }
    }
}

void tc_csv_write(GString *text, const json_t *report, const TcCsvTable *table, char delimiter)
{
    Writer writer = {table, text, delimiter};
    g_autoptr(GString) row = g_string_new(NULL);
    write_header(&writer);
    write_rows(&writer, row, report, 0);
}
