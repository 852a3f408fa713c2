#include "lib/report/text_offers.h"

#include "lib/base/words.h"
#include "lib/plan/edits.h"
#include "lib/report/figures.h"
#include "lib/report/survey_advice.h"
#include "lib/report/table.h"

enum { BRIEF_ROWS = 8, FULL_ROWS = 20, MOST_BY_HAND = 3, MOST_PASSED = 3 };

static gboolean has_nature(const json_t *loop, const char *nature)
{
    return tc_json_is(loop, "nature", nature);
}

static gboolean is_in_patch(const json_t *loop)
{
    return json_is_true(json_object_get(loop, "in_patch"));
}

static double share_from(const json_t *loops, gsize first)
{
    double share = 0;
    for (gsize i = first; i < json_array_size(loops); i++)
        share += tc_json_real(json_array_get(loops, i), "share");
    return share;
}

static void write_opening(TcPage *page, const json_t *advice)
{
    gboolean is_one = json_array_size(advice) == 1;
    double share = share_from(advice, 0);
    g_autofree char *count = tc_words_count(json_array_size(advice), "loop");
    tc_page_write(page, TC_STRONG, "%s %s worth annotating, with %.0f%% of the time.", count,
                  is_one ? "is" : "are", 100 * share);
    if (share < 0.99)
        tc_page_write(page, TC_PLAIN, " Threading %s could make the program at most %.1fx faster.",
                      is_one ? "it" : "them", 1 / (1 - share));
    tc_page_skip(page);
}

static void write_table(TcPage *page, const json_t *advice, gsize most)
{
    g_autoptr(TcTable) table = tc_table_new();
    tc_table_column(table, TC_RIGHT, "share");
    tc_table_column(table, TC_LEFT_CUT_END, "site");
    tc_table_column(table, TC_LEFT_CUT_START, "where");
    tc_table_column(table, TC_LEFT_CUT_END, "%s", "");
    gsize shown = json_array_size(advice) > most + 1 ? most : json_array_size(advice);
    for (gsize i = 0; i < shown; i++) {
        const json_t *loop = json_array_get(advice, i);
        /* With no sweep inside, a loop that repeats is as likely to be a sum. */
        const char *remark =
            has_nature(loop, "repeats") ? NULL : tc_nature_remark(tc_json_string(loop, "nature"));
        g_autofree char *where = tc_text_where(loop),
                        *share = tc_figure_fine_percent(tc_json_real(loop, "share"));
        tc_table_cell(table, TC_PLAIN, "%s", share);
        tc_table_cell(table, TC_PLAIN, "%s", tc_json_string(loop, "site"));
        tc_table_cell(table, TC_PLAIN, "%s", where);
        tc_table_cell(table, TC_WARN, "%s%s%s", remark ? remark : "",
                      remark && !is_in_patch(loop) ? "; " : "", is_in_patch(loop) ? "" : "by hand");
    }
    if (shown < json_array_size(advice)) {
        g_autofree char *share = tc_figure_fine_percent(share_from(advice, shown));
        tc_table_cell(table, TC_FAINT, "%s", share);
        tc_table_cell(table, TC_FAINT, "%zu more", json_array_size(advice) - shown);
        tc_table_cell(table, TC_PLAIN, "%s", "");
        tc_table_cell(table, TC_PLAIN, "%s", "");
    }
    tc_table_write(table, page, 0);
    tc_page_skip(page);
}

static void write_done(TcPage *page, const json_t *passed, const char *nature)
{
    guint count = 0;
    double share = 0;
    gsize i;
    const json_t *loop;
    json_array_foreach (passed, i, loop) {
        count += has_nature(loop, nature);
        share += has_nature(loop, nature) ? tc_json_real(loop, "share") : 0;
    }
    g_autofree char *loops = tc_words_count(count, "loop");
    if (!count)
        return;
    tc_page_write(page, TC_PLAIN, "%s with %.0f%% of the time %s %s already.", loops, 100 * share,
                  count == 1 ? "is" : "are", nature);
    tc_page_end_line(page);
}

static void write_passed(TcPage *page, const json_t *passed)
{
    g_autoptr(GString) list = g_string_new(NULL);
    guint count = 0;
    gsize i;
    const json_t *loop;
    /* An old main program is a nest of jumps, which would crowd out the rest. */
    for (gboolean of_jumps = FALSE; of_jumps <= TRUE; of_jumps++) {
        json_array_foreach (passed, i, loop) {
            const char *remark = tc_nature_remark(tc_json_string(loop, "nature"));
            g_autofree char *where = tc_text_where(loop);
            if (remark && has_nature(loop, "jumps") == of_jumps && count++ < MOST_PASSED)
                g_string_append_printf(list, "%s%s %s", count > 1 ? "; " : "", where, remark);
        }
    }
    if (count > MOST_PASSED)
        g_string_append_printf(list, "; and %u more", count - MOST_PASSED);
    page->indent = 2;
    if (count) {
        tc_page_write(page, TC_PLAIN, "Passed over for the loops inside: %s.", list->str);
        tc_page_end_line(page);
    }
    write_done(page, passed, "annotated");
    write_done(page, passed, "threaded");
}

static void write_by_hand(TcPage *page, const json_t *loop)
{
    static const char *const unplaced[] = {
        "before the loop:", "first in its body:", "after the loop:"};
    g_autofree char *where = tc_text_where(loop);
    gsize i;
    const json_t *part;
    tc_page_skip(page);
    page->indent = 2;
    tc_page_write(page, TC_STRONG, "%s in %s", where, tc_json_string(loop, "function"));
    tc_page_write(page, TC_PLAIN, " has to be annotated by hand.");
    tc_page_end_line(page);
    json_array_foreach (json_object_get(loop, "changes"), i, part) {
        page->indent = 4;
        tc_page_write(page, TC_PLAIN, "  %s", json_string_value(part));
        tc_page_end_line(page);
    }
    json_array_foreach (json_object_get(loop, "paste"), i, part) {
        guint line = (guint)tc_json_count(part, i ? "after_line" : "before_line");
        g_autofree char *side = line ? g_strdup_printf("%s line %u:", i ? "after" : "before", line)
                                     : g_strdup(unplaced[MIN(i, 2)]);
        tc_page_write(page, TC_FAINT, "  %-20s|", side);
        tc_page_write_cut(page, TC_PLAIN, tc_json_string(part, "text"));
        tc_page_end_line(page);
    }
}

/* A patch's paths start from the nearest directory that holds this one and all its files. */
static void write_command(TcPage *page, const json_t *advice)
{
    g_autofree char *here = tc_patch_directory(), *top = g_strdup(here);
    gsize i;
    const json_t *loop;
    json_array_foreach (advice, i, loop)
        if (is_in_patch(loop) && g_path_is_absolute(tc_json_string(loop, "file")))
            tc_patch_directory_widen(&top, tc_json_string(loop, "file"));
    g_autofree char *quoted = tc_words_shell(top);
    gboolean is_here = g_str_equal(top, here);
    tc_page_write(page, TC_STRONG, "  threadcast patch%s --annotations | patch -p1 --binary%s%s",
                  page->project ? page->project : "", is_here ? "" : " -d ", is_here ? "" : quoted);
    tc_page_end_line(page);
}

static void write_steps(TcPage *page, const json_t *advice)
{
    gsize by_hand = 0, shown = 0, i;
    const json_t *loop;
    json_array_foreach (advice, i, loop)
        by_hand += !is_in_patch(loop);
    tc_page_skip(page);
    if (by_hand < json_array_size(advice)) {
        tc_page_write(page, TC_PLAIN,
                      by_hand
                          ? "First annotate those that are not marked 'by hand', which may move "
                            "the lines given below:"
                          : "Annotate with this, then rebuild and run 'threadcast suitability':");
        tc_page_end_line(page);
        write_command(page, advice);
    }
    if (!by_hand)
        return;
    json_array_foreach (advice, i, loop)
        if (!is_in_patch(loop) && shown++ < MOST_BY_HAND)
            write_by_hand(page, loop);
    tc_page_skip(page);
    if (by_hand > MOST_BY_HAND)
        tc_page_write(page, TC_PLAIN,
                      "'threadcast report survey --format csv --table advice' has the lines for "
                      "the other %zu. ",
                      by_hand - MOST_BY_HAND);
    tc_page_write(page, TC_PLAIN, "Then rebuild, and run 'threadcast suitability'.");
    tc_page_end_line(page);
}

void tc_text_offers(TcPage *page, const json_t *report, gboolean brief)
{
    const json_t *advice = json_object_get(report, "advice"),
                 *passed = json_object_get(report, "passed_over");
    tc_page_skip(page);
    if (json_array_size(advice)) {
        write_opening(page, advice);
        write_table(page, advice, brief ? BRIEF_ROWS : FULL_ROWS);
    } else {
        tc_page_write(page, TC_STRONG, "There is no loop to annotate");
        tc_page_write(page, TC_PLAIN,
                      json_array_size(passed)
                          ? "."
                          : ": none that has a line in your source takes 2%% of the time.");
        tc_page_end_line(page);
    }
    write_passed(page, passed);
    if (json_array_size(advice))
        write_steps(page, advice);
}
