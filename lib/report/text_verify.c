#include "lib/base/words.h"
#include "lib/report/figures.h"
#include "lib/report/table.h"
#include "lib/report/text.h"

#include <math.h>

enum { MOST_SERIAL_NAMES = 8 };

typedef struct {
    guint compared, inside;
    double error;
} Score;

/* No range goes above the number of threads. */
gboolean tc_measurement_is_in_range(const json_t *row)
{
    double measured = tc_json_real(row, "measured");
    return tc_json_real(row, "low") <= measured &&
           fmin(measured, (double)tc_json_count(row, "threads")) <= tc_json_real(row, "high");
}

static gboolean is_threaded(const json_t *site)
{
    return json_is_true(json_object_get(site, "threaded"));
}

static void add_row(TcTable *table, const json_t *site, const json_t *row, gboolean first,
                    Score *score)
{
    g_autofree char *where = tc_text_where(site),
                    *seconds = tc_words_seconds(tc_json_real(row, "seconds"));
    g_autofree char *measured = tc_figure_measured(tc_json_real(row, "measured")),
                    *predicted = tc_figure_measured(tc_json_real(row, "predicted")),
                    *low = tc_figure_measured(tc_json_real(row, "low")),
                    *high = tc_figure_measured(tc_json_real(row, "high")),
                    *error = tc_figure_error(tc_json_real(row, "error"));
    gboolean inside = tc_measurement_is_in_range(row);
    tc_table_cell(table, TC_PLAIN, "%s", first ? tc_json_string(site, "name") : "");
    tc_table_cell(table, TC_PLAIN, "%s", first ? where : "");
    tc_table_cell(table, TC_PLAIN, "%u", (guint)tc_json_count(row, "threads"));
    tc_table_cell(table, TC_PLAIN, "%s", seconds);
    tc_table_cell(table, TC_STRONG, "%s", measured);
    if (tc_json_count(row, "threads") == 1 || !json_is_number(json_object_get(row, "error"))) {
        for (int i = 0; i < 4; i++)
            tc_table_cell(table, TC_PLAIN, "%s", "");
        return;
    }
    tc_table_cell(table, TC_PLAIN, "%s", predicted);
    tc_table_cell(table, TC_PLAIN, "%s to %s", low, high);
    tc_table_cell(table, inside ? TC_GOOD : TC_WARN, "%s", error);
    tc_table_cell(table, TC_PLAIN, "%s", tc_json_string(row, "schedule"));
    score->compared++;
    score->inside += inside;
    score->error += fabs(tc_json_real(row, "error"));
}

static void write_serial(TcPage *page, const json_t *sites)
{
    gsize i;
    const json_t *site;
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    json_array_foreach (sites, i, site)
        if (!is_threaded(site))
            g_ptr_array_add(names, (gpointer)tc_json_string(site, "name"));
    page->indent = 2;
    tc_page_write(page, TC_PLAIN, "Not threaded, and so not compared: ");
    tc_text_list(page, names, MOST_SERIAL_NAMES);
    tc_page_write(page, TC_PLAIN, ".");
    tc_page_end_line(page);
}

static void write_answer(TcPage *page, const json_t *report, Score score, guint threaded)
{
    if (score.compared)
        tc_page_write(
            page, TC_STRONG,
            "%u of %u measured speedups lie in the predicted range; the mean error is %.0f%%.",
            score.inside, score.compared, 100 * score.error / score.compared);
    else
        tc_page_write(page, TC_STRONG, "%s",
                      threaded ? "There is nothing to compare these measurements with."
                      : tc_text_has_diagnosis(report, "no-openmp") ? "This program has no OpenMP."
                      : json_array_size(json_object_get(report, "sites"))
                          ? "No site has an OpenMP directive between its begin and its end."
                          : "Nothing was measured.");
    if (threaded && tc_text_has_diagnosis(report, "machine-busy"))
        tc_page_write(page, TC_WARN, " The machine was busy, so measure again.");
}

void tc_text_verify(TcPage *page, const json_t *report)
{
    static const char *const figures[] = {"threads",   "time",  "measured",
                                          "predicted", "range", "error"};
    g_autoptr(TcTable) table = tc_table_new();
    tc_table_column(table, TC_LEFT_CUT_END, "site");
    tc_table_column(table, TC_LEFT_CUT_START, "where");
    for (gsize i = 0; i < G_N_ELEMENTS(figures); i++)
        tc_table_column(table, TC_RIGHT, "%s", figures[i]);
    tc_table_column(table, TC_LEFT_CUT_START, "predicted for");
    Score score = {0};
    const json_t *sites = json_object_get(report, "sites"), *site, *row;
    gsize i, k;
    guint threaded = 0;
    json_array_foreach (sites, i, site) {
        if (!is_threaded(site))
            continue;
        threaded++;
        json_array_foreach (json_object_get(site, "measurements"), k, row)
            add_row(table, site, row, k == 0, &score);
    }

    write_answer(page, report, score, threaded);
    if (threaded) {
        tc_page_skip(page);
        tc_table_write(table, page, 0);
        tc_page_skip(page);
        if (threaded < json_array_size(sites))
            write_serial(page, sites);
        tc_page_write(page, TC_FAINT,
                      "Speedups are relative to the threaded program on one thread, from the "
                      "quickest run of each.");
    }
    tc_page_end_line(page);
    tc_text_diagnoses(page, report, FALSE);
}
