#include "lib/base/words.h"
#include "lib/report/figures.h"
#include "lib/report/headline.h"
#include "lib/report/table.h"
#include "lib/report/text.h"
#include "lib/report/text_offers.h"

#include <math.h>
#include <string.h>

enum { BRIEF_ROWS = 8, FULL_ROWS = 30, DEEPEST_INDENT = 40, TIMELINE_COLUMNS = 80 };

static const double least_listed_share = 0.005;

static void add_seconds(TcTable *table, double seconds)
{
    g_autofree char *text = tc_words_seconds(seconds);
    tc_table_cell(table, TC_PLAIN, "%s", text);
}

static char *place_of(const json_t *code)
{
    if (tc_json_string(code, "file"))
        return tc_text_where(code);
    g_autofree char *module = g_path_get_basename(tc_json_string(code, "module"));
    return json_object_get(code, "address")
               ? g_strdup_printf("%s+0x%" G_GINT64_MODIFIER "x", module,
                                 tc_json_count(code, "address"))
               : g_steal_pointer(&module);
}

static TcTable *new_code_table(const char *heading)
{
    TcTable *table = tc_table_new();
    tc_table_column(table, TC_RIGHT, "total");
    tc_table_column(table, TC_RIGHT, "self");
    tc_table_column(table, TC_RIGHT, "time");
    tc_table_column(table, TC_LEFT_CUT_END, "%s", heading);
    tc_table_column(table, TC_LEFT_CUT_START, "where");
    return table;
}

static void add_code(TcTable *table, const json_t *code, guint indent)
{
    const char *name = tc_json_string(code, "name");
    g_autofree char *where = place_of(code),
                    *total = tc_figure_fine_percent(tc_json_real(code, "total_share")),
                    *self = tc_figure_fine_percent(tc_json_real(code, "self_share"));
    tc_table_cell(table, TC_PLAIN, "%s", total);
    tc_table_cell(table, tc_json_real(code, "self_share") > 0 ? TC_PLAIN : TC_FAINT, "%s", self);
    add_seconds(table, tc_json_real(code, "total_seconds"));
    tc_table_cell(table, TC_PLAIN, "%*s%s%s", (int)MIN(indent, DEEPEST_INDENT), "",
                  name ? "" : "loop in ", name ? name : tc_json_string(code, "function"));
    tc_table_cell(table, TC_PLAIN, "%s", where);
}

/* The system's start-up code is on every stack, and is of no interest. */
static gboolean is_notable(const json_t *code)
{
    return tc_json_real(code, json_is_true(json_object_get(code, "system"))
                                  ? "self_share"
                                  : "total_share") >= least_listed_share;
}

static void write_list(TcPage *page, const json_t *list, const char *heading, guint most)
{
    g_autoptr(TcTable) table = new_code_table(heading);
    guint shown = 0;
    for (gsize i = 0; i < json_array_size(list) && shown < most; i++) {
        if (is_notable(json_array_get(list, i)) &&
            g_strcmp0(tc_json_string(json_array_get(list, i), "name"), "_start") != 0) {
            add_code(table, json_array_get(list, i), 0);
            shown++;
        }
    }
    if (shown)
        tc_table_write(table, page, 0);
    tc_page_skip(page);
}

static void write_tree(TcPage *page, const json_t *report)
{
    g_autoptr(TcTable) table = new_code_table("function or loop");
    gsize i;
    const json_t *row;
    json_array_foreach (json_object_get(report, "tree"), i, row)
        add_code(table, row, (guint)tc_json_count(row, "depth"));
    tc_table_write(table, page, 0);
}

static void write_callers(TcPage *page, const json_t *report)
{
    g_autoptr(TcTable) table = new_code_table("function, and under it its callers");
    gsize i, k;
    const json_t *callee, *caller;
    json_array_foreach (json_object_get(report, "callees"), i, callee) {
        add_code(table, callee, 0);
        json_array_foreach (json_object_get(callee, "callers"), k, caller)
            add_code(table, caller, 4);
    }
    tc_table_write(table, page, 0);
}

static void write_threads(TcPage *page, const json_t *report)
{
    g_autoptr(TcTable) table = tc_table_new();
    tc_table_column(table, TC_RIGHT, "process");
    tc_table_column(table, TC_RIGHT, "thread");
    tc_table_column(table, TC_LEFT_CUT_END, "name");
    tc_table_column(table, TC_RIGHT, "CPU");
    tc_table_column(table, TC_RIGHT, "waiting");
    tc_table_column(table, TC_LEFT_CUT_END, "mostly in");
    gsize i, k;
    const json_t *thread, *function;
    json_array_foreach (json_object_get(report, "threads"), i, thread) {
        g_autoptr(GString) hottest = g_string_new(NULL);
        json_array_foreach (json_object_get(thread, "functions"), k, function)
            g_string_append_printf(hottest, "%s%s %.0f%%", k ? ", " : "",
                                   tc_json_string(function, "name"),
                                   100 * tc_json_real(function, "self_share"));
        tc_table_cell(table, TC_PLAIN, "%u", (guint)tc_json_count(thread, "process"));
        tc_table_cell(table, TC_PLAIN, "%u", (guint)tc_json_count(thread, "thread"));
        tc_table_cell(table, TC_PLAIN, "%s",
                      tc_json_string(thread, "name") ? tc_json_string(thread, "name") : "");
        add_seconds(table, tc_json_real(thread, "cpu_seconds"));
        add_seconds(table, tc_json_real(thread, "wait_seconds"));
        tc_table_cell(table, TC_PLAIN, "%s", hottest->str);
    }
    tc_table_write(table, page, 0);
    tc_page_skip(page);
}

static void write_concurrency(TcPage *page, const json_t *report)
{
    const json_t *timeline = json_object_get(report, "timeline"), *entry;
    double total = 0;
    gsize i;
    json_array_foreach (json_object_get(report, "concurrency"), i, entry)
        total += tc_json_real(entry, "seconds");
    if (total <= 0)
        return;
    page->indent = 2;
    tc_page_write(page, TC_PLAIN, "Threads running at once:");
    json_array_foreach (json_object_get(report, "concurrency"), i, entry)
        if (tc_json_real(entry, "seconds") >= least_listed_share * total)
            tc_page_write(page, TC_PLAIN, " %u for %.0f%%;", (guint)tc_json_count(entry, "running"),
                          100 * tc_json_real(entry, "seconds") / total);
    tc_page_write(page, TC_PLAIN, " and from start to end (+ is over 9):");
    tc_page_end_line(page);
    char line[TIMELINE_COLUMNS + 1] = "";
    double passed = 0;
    gsize column = 0;
    json_array_foreach (timeline, i, entry) {
        passed += tc_json_real(entry, "seconds");
        for (double running = round(tc_json_real(entry, "running"));
             column < TIMELINE_COLUMNS && (column + 0.5) * total <= passed * TIMELINE_COLUMNS;
             column++)
            line[column] = (char)(running > 9 ? '+' : '0' + (int)running);
    }
    tc_page_write(page, TC_PLAIN, "  %s", line);
    tc_page_skip(page);
}

static void write_waits(TcPage *page, const json_t *report, guint most)
{
    const json_t *waits = json_object_get(report, "waits");
    g_autoptr(TcTable) table = tc_table_new();
    tc_table_column(table, TC_RIGHT, "waiting");
    tc_table_column(table, TC_LEFT, "for");
    tc_table_column(table, TC_LEFT_CUT_END, "in");
    tc_table_column(table, TC_LEFT_CUT_END, "called from");
    tc_table_column(table, TC_LEFT_CUT_START, "where");
    for (gsize i = 0; i < MIN(json_array_size(waits), most); i++) {
        const json_t *wait = json_array_get(waits, i);
        g_autofree char *where = tc_text_where(wait);
        add_seconds(table, tc_json_real(wait, "seconds"));
        tc_table_cell(
            table, TC_PLAIN, "%s",
            strcmp(tc_json_string(wait, "kind"), "io") == 0 ? "I/O" : tc_json_string(wait, "kind"));
        tc_table_cell(table, TC_PLAIN, "%s",
                      tc_json_string(wait, "call") ? tc_json_string(wait, "call") : "-");
        tc_table_cell(table, TC_PLAIN, "%s", tc_json_string(wait, "function"));
        tc_table_cell(table, TC_PLAIN, "%s", where);
    }
    if (json_array_size(waits))
        tc_table_write(table, page, 0);
    tc_page_skip(page);
}

/* One line for each stack, with its microseconds, as flame-graph tools read them. */
static void write_folded(TcPage *page, const json_t *report)
{
    gsize i, k;
    const json_t *stack, *frame;
    json_array_foreach (json_object_get(report, "stacks"), i, stack) {
        json_array_foreach (json_object_get(stack, "frames"), k, frame) {
            g_autofree char *name =
                g_strdelimit(tc_text_printable(json_string_value(frame)), ";", ',');
            g_string_append_printf(page->text, "%s%s", k ? ";" : "", name);
        }
        g_string_append_printf(page->text, " %.0f\n", 1e6 * tc_json_real(stack, "seconds"));
    }
}

static void write_headline(TcPage *page, const json_t *report)
{
    g_autofree char *headline = tc_survey_headline(report);
    tc_page_write(page, TC_STRONG, "%s", headline);
    tc_page_skip(page);
}

static void write_hot(TcPage *page, const json_t *report, guint rows)
{
    const json_t *program = json_object_get(report, "program");
    write_list(page, json_object_get(report, "functions"), "function", rows);
    write_list(page, json_object_get(report, "loops"), "loop", rows);
    if (json_array_size(json_object_get(report, "threads")) > 1)
        write_concurrency(page, report);
    if (tc_json_real(json_array_get(json_object_get(report, "waits"), 0), "seconds") >=
        0.05 * tc_json_real(program, "seconds"))
        write_waits(page, report, rows);
}

void tc_text_survey(TcPage *page, const json_t *report, gboolean brief)
{
    const json_t *program = json_object_get(report, "program");
    const char *view = tc_json_string(report, "view");
    if (!tc_report_has_data(report)) {
        tc_page_write(page, TC_STRONG, "There is no result.");
        tc_page_end_line(page);
        tc_text_diagnoses(page, report, brief);
        return;
    }
    if (strcmp(view, "folded") == 0) {
        write_folded(page, report);
        return;
    }
    write_headline(page, report);
    if (strcmp(view, "tree") == 0) {
        write_tree(page, report);
    } else if (strcmp(view, "callers") == 0) {
        write_callers(page, report);
    } else if (strcmp(view, "threads") == 0) {
        write_threads(page, report);
        write_concurrency(page, report);
        write_waits(page, report, FULL_ROWS);
    } else {
        write_hot(page, report, brief ? BRIEF_ROWS : FULL_ROWS);
    }
    tc_page_skip(page);
    tc_text_ranks(page, report);
    tc_text_run(page, report, tc_json_real(program, "seconds"));
    g_autofree char *cpu = tc_words_seconds(tc_json_real(program, "cpu_seconds")),
                    *samples = tc_words_count(tc_json_count(program, "samples"), "sample");
    tc_page_write(page, TC_FAINT, "Shares are of %s of CPU time, measured by %s.", cpu, samples);
    tc_page_end_line(page);
    tc_text_diagnoses(page, report, brief);
    if (strcmp(view, "hot") == 0)
        tc_text_offers(page, report, brief);
}
