#include "advisor/options.h"
#include "advisor/output.h"
#include "advisor/suggest.h"
#include "lib/diagnose/catalog.h"
#include "lib/report/table.h"

static gboolean as_manual;

static const GOptionEntry options[] = {
    TC_FLAG_OPTION("manual", &as_manual,
                   "print every explanation, as the manual's page in Markdown"),
    {0}};

static void write_example(TcPage *page, const char *heading, const char *example)
{
    g_auto(GStrv) lines = g_strsplit(example, "\n", -1);
    tc_page_write(page, TC_STRONG, "%s", heading);
    tc_page_skip(page);
    for (char **line = lines; *line; line++) {
        tc_page_write(page, TC_PLAIN, "    %s", *line);
        tc_page_end_line(page);
    }
    tc_page_skip(page);
}

static void write_entry(TcPage *page, const TcCatalogEntry *entry)
{
    if (as_manual) {
        tc_page_write(page, TC_PLAIN, "## %s", entry->id);
        tc_page_skip(page);
        tc_page_write(page, TC_PLAIN, "%c%s. ", g_ascii_toupper(entry->title[0]), entry->title + 1);
    } else {
        tc_page_write(page, TC_STRONG, "%s: %s", entry->id, entry->title);
        tc_page_skip(page);
    }
    tc_page_write(page, TC_PLAIN, "%s", entry->explanation);
    tc_page_skip(page);
    tc_page_write(page, TC_PLAIN, "Remedy: %s.", entry->help);
    tc_page_skip(page);
    write_example(page, "Failing:", entry->failing);
    write_example(page, "Fixed:", entry->fixed);
}

static void write_manual(TcPage *page)
{
    tc_page_write(page, TC_PLAIN, "# Diagnoses");
    tc_page_skip(page);
    tc_page_write(page, TC_PLAIN, "%s",
                  "A result with no prediction has exactly one kind of error, which is its cause. "
                  "Warnings and notes come "
                  "with a prediction. `threadcast explain ID` prints one entry of this page, and "
                  "`threadcast explain "
                  "--manual` makes the page from lib/diagnose/catalog.c.");
    tc_page_skip(page);
    for (const TcCatalogEntry *entry = tc_catalog; entry->id; entry++)
        write_entry(page, entry);
}

static void write_list(TcPage *page)
{
    g_autoptr(TcTable) table = tc_table_new();
    tc_table_column(table, TC_LEFT, "id");
    tc_table_column(table, TC_LEFT, "meaning");
    for (const TcCatalogEntry *entry = tc_catalog; entry->id; entry++) {
        tc_table_cell(table, TC_PLAIN, "%s", entry->id);
        tc_table_cell(table, TC_PLAIN, "%s", entry->title);
    }
    tc_table_write(table, page, 0);
    tc_page_skip(page);
}

static TcExit run(char **operands, GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    TcPage page = {.text = text, .colour = !as_manual && tc_output_wants_colour(stdout)};
    if (!operands[0])
        (as_manual ? write_manual : write_list)(&page);
    for (char **id = operands; *id; id++) {
        if (tc_catalog_find(*id)) {
            write_entry(&page, tc_catalog_find(*id));
            continue;
        }
        g_autoptr(GPtrArray) ids = g_ptr_array_new();
        for (const TcCatalogEntry *entry = tc_catalog; entry->id; entry++)
            g_ptr_array_add(ids, (gpointer)entry->id);
        g_autofree char *hint = tc_suggest(*id, ids, "");
        return tc_usage_error(error, "'%s' is not the id of a diagnosis%s", *id, hint);
    }
    fputs(g_string_truncate(text, text->len - 1)->str, stdout);
    return TC_EXIT_DATA;
}

const TcCommand tc_explain_command = {
    .name = "explain",
    .operands = "[ID]",
    .summary = "explain a diagnosis, with a failing and a fixed example",
    .example = "site-never-hit",
    .options = (const GOptionEntry *const[]){options, NULL},
    .run = run,
};
