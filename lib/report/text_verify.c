#include "lib/base/words.h"
#include "lib/report/figures.h"
#include "lib/report/table.h"
#include "lib/report/text.h"

#include <math.h>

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

static void add_row(TcTable *table, const json_t *site, const json_t *row, Score *score)
{
    g_autofree char *where = tc_text_where(site),
                    *seconds = tc_words_seconds(tc_json_real(row, "seconds"));
    g_autofree char *measured = tc_figure_measured(tc_json_real(row, "measured")),
                    *predicted = tc_figure_measured(tc_json_real(row, "predicted")),
                    *low = tc_figure_measured(tc_json_real(row, "low")),
                    *high = tc_figure_measured(tc_json_real(row, "high")),
                    *error = tc_figure_error(tc_json_real(row, "error"));
    gboolean first = tc_json_count(row, "threads") == 1, inside = tc_measurement_is_in_range(row);
    tc_table_cell(table, TC_PLAIN, "%s", first ? tc_json_string(site, "name") : "");
    tc_table_cell(table, TC_PLAIN, "%s", first ? where : "");
    tc_table_cell(table, TC_PLAIN, "%u", (guint)tc_json_count(row, "threads"));
    tc_table_cell(table, TC_PLAIN, "%s", seconds);
    tc_table_cell(table, TC_STRONG, "%s", measured);
    if (first || !json_object_get(row, "predicted")) {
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
    json_array_foreach (sites, i, site)
        json_array_foreach (json_object_get(site, "measurements"), k, row)
            add_row(table, site, row, &score);

    if (score.compared)
        tc_page_write(
            page, TC_STRONG,
            "%u of %u measured speedups lie in the predicted range; the mean error is %.0f%%.",
            score.inside, score.compared, 100 * score.error / score.compared);
    else
        tc_page_write(page, TC_STRONG,
                      json_array_size(sites)
                          ? "There is nothing to compare these measurements with."
                          : "Nothing was measured.");
    if (json_array_size(sites)) {
        tc_page_skip(page);
        tc_table_write(table, page, 0);
        tc_page_skip(page);
        tc_page_write(page, TC_FAINT,
                      "Speedups are relative to the threaded program on one thread, from the "
                      "quickest run of each. A site that you "
                      "left serial measures 1.");
    }
    tc_page_end_line(page);
    tc_text_diagnoses(page, report, FALSE);
}
