#include "lib/base/words.h"
#include "lib/report/table.h"
#include "lib/report/text.h"

static void add_name(TcTable *table, TcStyle style, const char *name)
{
    tc_table_cell(table, name[0] ? style : TC_FAINT, "%s", name[0] ? name : "(unnamed)");
}

static void add_seconds(TcTable *table, double seconds)
{
    g_autofree char *text = tc_words_seconds(seconds);
    tc_table_cell(table, TC_PLAIN, "%s", text);
}

static void add_count_total_and_mean(TcTable *table, const json_t *row)
{
    g_autofree char *count = tc_words_count(tc_json_count(row, "count"), NULL);
    tc_table_cell(table, TC_PLAIN, "%s", count);
    add_seconds(table, tc_json_real(row, "seconds"));
    add_seconds(table, tc_json_real(row, "seconds") / (double)tc_json_count(row, "count"));
}

static void write_tasks(TcPage *page, const json_t *tasks)
{
    static const char *const figures[] = {"count", "wall time", "mean", "CPU time"};
    g_autoptr(TcTable) table = tc_table_new();
    tc_table_column(table, TC_LEFT_CUT_END, "task");
    tc_table_column(table, TC_LEFT_CUT_END, "domain");
    for (gsize i = 0; i < G_N_ELEMENTS(figures); i++)
        tc_table_column(table, TC_RIGHT, "%s", figures[i]);
    guint64 unfinished = 0;
    const json_t *task;
    gsize i;
    json_array_foreach (tasks, i, task) {
        add_name(table, TC_STRONG, tc_json_string(task, "name"));
        add_name(table, TC_PLAIN, tc_json_string(task, "domain"));
        add_count_total_and_mean(table, task);
        add_seconds(table, tc_json_real(task, "cpu_seconds"));
        unfinished += tc_json_count(task, "unfinished");
    }
    tc_page_skip(page);
    tc_table_write(table, page, 0);
    tc_page_skip(page);
    tc_page_write(page, TC_FAINT, "Times include nested tasks, and add up over threads.");
    g_autofree char *open = tc_words_count(unfinished, "task");
    if (unfinished)
        tc_page_write(page, TC_FAINT,
                      " %s had not ended; the CPU time of such a task stops at its thread's last "
                      "ITT call.",
                      open);
    tc_page_end_line(page);
}

static void write_frames(TcPage *page, const json_t *domains)
{
    static const char *const totals[] = {"count", "wall time", "mean"};
    static const char *const percentiles[] = {"min", "p50", "p90", "p99", "max"};
    g_autoptr(TcTable) table = tc_table_new();
    tc_table_column(table, TC_LEFT_CUT_END, "frames of");
    for (gsize i = 0; i < G_N_ELEMENTS(totals); i++)
        tc_table_column(table, TC_RIGHT, "%s", totals[i]);
    for (gsize i = 0; i < G_N_ELEMENTS(percentiles); i++)
        tc_table_column(table, TC_RIGHT, "%s", percentiles[i]);
    const json_t *frames;
    gsize i;
    json_array_foreach (domains, i, frames) {
        add_name(table, TC_STRONG, tc_json_string(frames, "domain"));
        add_count_total_and_mean(table, frames);
        for (gsize k = 0; k < G_N_ELEMENTS(percentiles); k++)
            add_seconds(table,
                        tc_json_real(json_object_get(frames, "percentiles"), percentiles[k]));
    }
    tc_page_skip(page);
    tc_table_write(table, page, 0);
}

void tc_text_tasks(TcPage *page, const json_t *report)
{
    const json_t *tasks = json_object_get(report, "tasks"),
                 *frames = json_object_get(report, "frames");
    if (tc_report_has_data(report))
        tc_text_run(page, report, tc_json_real(json_object_get(report, "program"), "seconds"));
    else
        tc_page_write(page, TC_STRONG, "No ITT task or frame was recorded.");
    if (json_array_size(tasks))
        write_tasks(page, tasks);
    if (json_array_size(frames))
        write_frames(page, frames);
    tc_page_end_line(page);
    tc_text_diagnoses(page, report, FALSE);
}
