/* The spread of an MPI launch's ranks, in as many rows for a thousand as for two. */
#include "lib/report/text.h"

#include "lib/base/words.h"
#include "lib/report/table.h"

#include <math.h>

enum { MOST_SITE_ROWS = 10 };

typedef struct {
    double least, mean, most;
    guint count, least_rank, most_rank;
} Spread;

static Spread spread_of(const json_t *ranks, const char *member)
{
    Spread spread = {.least = INFINITY, .most = -INFINITY};
    const json_t *rank;
    gsize i;
    json_array_foreach (ranks, i, rank) {
        if (!json_is_number(json_object_get(rank, member)))
            continue;
        double value = tc_json_real(rank, member);
        spread.mean += (value - spread.mean) / ++spread.count;
        if (value < spread.least) {
            spread.least = value;
            spread.least_rank = (guint)tc_json_count(rank, "rank");
        }
        if (value > spread.most) {
            spread.most = value;
            spread.most_rank = (guint)tc_json_count(rank, "rank");
        }
    }
    return spread;
}

static Spread spread_of_site(const json_t *ranks)
{
    return (Spread){
        tc_json_real(ranks, "least_seconds"),      tc_json_real(ranks, "mean_seconds"),
        tc_json_real(ranks, "most_seconds"),       (guint)tc_json_count(ranks, "count"),
        (guint)tc_json_count(ranks, "least_rank"), (guint)tc_json_count(ranks, "most_rank")};
}

static char *speedup_words(double speedup)
{
    return g_strdup_printf("%.2fx", speedup);
}

static void add_row(TcTable *table, const char *label, Spread spread, char *(*words)(double))
{
    if (!spread.count)
        return;
    g_autofree char *least = words(spread.least), *mean = words(spread.mean),
                    *most = words(spread.most);
    tc_table_cell(table, TC_PLAIN, "%s", label);
    tc_table_cell(table, TC_PLAIN, "%u", spread.count);
    tc_table_cell(table, TC_PLAIN, "%s", least);
    tc_table_cell(table, TC_FAINT, "rank %u", spread.least_rank);
    tc_table_cell(table, TC_PLAIN, "%s", mean);
    tc_table_cell(table, TC_PLAIN, "%s", most);
    tc_table_cell(table, TC_FAINT, "rank %u", spread.most_rank);
}

static void write_table(TcPage *page, const json_t *report, const json_t *ranks)
{
    g_autoptr(TcTable) table = tc_table_new();
    tc_table_column(table, TC_LEFT_CUT_END, "for each rank");
    tc_table_column(table, TC_RIGHT, "ranks");
    tc_table_column(table, TC_RIGHT, "least");
    tc_table_column(table, TC_LEFT, "on");
    tc_table_column(table, TC_RIGHT, "mean");
    tc_table_column(table, TC_RIGHT, "most");
    tc_table_column(table, TC_LEFT, "on");
    add_row(table, "run time", spread_of(ranks, "seconds"), tc_words_seconds);
    add_row(table, "CPU time", spread_of(ranks, "cpu_seconds"), tc_words_seconds);
    add_row(table, "in MPI", spread_of(ranks, "mpi_seconds"), tc_words_seconds);
    const json_t *sites = json_object_get(report, "sites");
    for (gsize i = 0; i < MIN(json_array_size(sites), MOST_SITE_ROWS); i++) {
        const json_t *site = json_array_get(sites, i);
        g_autofree char *label = g_strconcat("in ", tc_json_string(site, "name"), NULL);
        add_row(table, label, spread_of_site(json_object_get(site, "ranks")), tc_words_seconds);
    }
    g_autofree char *threads =
        tc_words_count(tc_json_count(json_object_get(report, "model"), "focus_threads"), "thread");
    g_autofree char *label = g_strconcat("own gain on ", threads, NULL);
    add_row(table, label, spread_of(ranks, "speedup"), speedup_words);
    tc_table_write(table, page, 0);
    tc_page_skip(page);
}

void tc_text_ranks(TcPage *page, const json_t *report)
{
    const json_t *mpi = json_object_get(report, "mpi"), *ranks = json_object_get(mpi, "ranks");
    if (!json_is_true(json_object_get(mpi, "combined")))
        return;
    write_table(page, report, ranks);
    if (!json_object_get(mpi, "slowest_rank"))
        return;
    tc_page_write(
        page, TC_PLAIN,
        "Threads are for each rank, and sites' times are added up over the ranks. The "
        "program's gain is that of the slowest rank, which would be rank %u, with time in "
        "MPI held fixed.",
        (guint)tc_json_count(mpi, "slowest_rank"));
    if (spread_of(ranks, "mpi_seconds").count < json_array_size(ranks))
        tc_page_write(page, TC_PLAIN,
                      " Where a rank was not sampled, its waits in MPI count as work, so the gain "
                      "may be too low; the high end of the range allows for that.");
    tc_page_skip(page);
}
