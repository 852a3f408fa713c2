#include "lib/report/text.h"

#include "lib/base/words.h"
#include "lib/report/contention.h"
#include "lib/report/figures.h"
#include "lib/report/headline.h"
#include "lib/report/table.h"

#include <string.h>

enum {
    MOST_OVERVIEW_COLUMNS = 6,
    MOST_BRIEF_SITES = 20,
    MOST_DETAILED_SITES = 8,
    MOST_ROUTINES = 8,
    ROUTINE_WIDTH = 40
};

static const struct {
    const char *key, *heading, *as_limit;
} losses[] = {
    {"imbalance", "imbalance", "imbalance"},
    {"overhead", "overhead", "overhead"},
    {"locks", "locks", "locks"},
    {"memory", "memory", "memory bandwidth"},
    {"serial", "serial", "serial code"},
    {"task-count", "few tasks", "too few tasks"},
    {"sharing", "sharing", "shared cache lines"},
    {"kernel", "kernel", "the kernel"},
};

static const double least_shown = 0.005;

typedef struct {
    TcPage *page;
    const json_t *report, *sites, *program;
    gsize counts, focus; /* how many thread counts there are, and which the headline is about */
} View;

static char *speedup_in(const json_t *object, const char *member)
{
    return tc_figure_speedup(tc_json_real(object, member));
}

static void write_headline(const View *view)
{
    const json_t *gain = tc_prediction_of(view->program, view->focus);
    g_autoptr(GPtrArray) predictions = g_ptr_array_new();
    for (gsize i = 0; i < json_array_size(view->sites); i++)
        g_ptr_array_add(predictions,
                        (gpointer)tc_prediction_of(json_array_get(view->sites, i), view->focus));
    g_auto(TcHeadline) headline = tc_headline(view->sites, predictions, gain, "");
    if (headline.assurance) {
        g_autofree char *speedup = speedup_in(gain, "speedup"), *low = speedup_in(gain, "low"),
                        *high = speedup_in(gain, "high");
        tc_page_write(view->page, TC_STRONG, "%s%sx faster on %s (%sx to %sx).", headline.opening,
                      speedup, headline.threads, low, high);
        tc_page_end_line(view->page);
        tc_page_write(view->page, TC_PLAIN, "%s", headline.assurance);
    } else {
        tc_page_write(view->page, TC_STRONG, "%s", headline.opening);
    }
    tc_page_skip(view->page);
}

const char *tc_text_limit(const json_t *prediction)
{
    for (gsize i = 0; i < G_N_ELEMENTS(losses); i++)
        if (tc_json_is(prediction, "limit", losses[i].key))
            return losses[i].as_limit;
    return "-";
}

/* The overview has room for a few thread counts, spread evenly and ending with the last. */
static gboolean is_shown(const View *view, gsize index)
{
    gsize stride = (view->counts + MOST_OVERVIEW_COLUMNS - 1) / MOST_OVERVIEW_COLUMNS;
    return (view->counts - 1 - index) % stride == 0;
}

static void add_speedups(TcTable *table, const View *view, const json_t *owner, TcStyle style)
{
    for (gsize i = 0; i < view->counts; i++) {
        g_autofree char *speedup = speedup_in(tc_prediction_of(owner, i), "speedup");
        if (is_shown(view, i))
            tc_table_cell(table, i == view->focus ? style : TC_PLAIN, "%s", speedup);
    }
}

static void write_overview(const View *view, gsize most)
{
    gboolean chosen = !tc_json_string(json_object_get(view->report, "model"), "schedule");
    g_autoptr(TcTable) table = tc_table_new();
    tc_table_column(table, TC_LEFT_CUT_END, "site");
    tc_table_column(table, TC_LEFT_CUT_START, "where");
    tc_table_column(table, TC_RIGHT, "share");
    for (gsize i = 0; i < view->counts; i++)
        if (is_shown(view, i))
            tc_table_column(table, TC_RIGHT, "%u",
                            (guint)tc_json_count(tc_prediction_of(view->program, i), "threads"));
    tc_table_column(table, TC_LEFT, chosen ? "best schedule" : "schedule");
    tc_table_column(table, TC_LEFT, "limited by");

    gsize count = json_array_size(view->sites);
    for (gsize i = 0; i < MIN(count, most); i++) {
        const json_t *site = json_array_get(view->sites, i),
                     *focus = tc_prediction_of(site, view->focus);
        g_autofree char *where = tc_text_where(site),
                        *share = tc_figure_percent(tc_json_real(site, "share"));
        tc_table_cell(table, TC_PLAIN, "%s", tc_json_string(site, "name"));
        tc_table_cell(table, TC_PLAIN, "%s", where);
        tc_table_cell(table, TC_PLAIN, "%s", share);
        add_speedups(table, view, site,
                     tc_prediction_advises(focus, "thread") ? TC_GOOD : TC_PLAIN);
        tc_table_cell(table, TC_PLAIN, "%s",
                      tc_prediction_advises(focus, "thread") ? tc_json_string(focus, "schedule")
                      : tc_prediction_advises(focus, "other-level") ? "other level"
                                                                    : "leave serial");
        tc_table_cell(table, tc_prediction_advises(focus, "dependent") ? TC_BAD : TC_PLAIN, "%s",
                      tc_prediction_advises(focus, "dependent") ? "dependences"
                                                                : tc_text_limit(focus));
    }
    tc_table_cell(table, TC_STRONG, "program");
    tc_table_cell(table, TC_PLAIN, "%s", "");
    tc_table_cell(table, TC_PLAIN, "%s", "");
    add_speedups(table, view, view->program, TC_STRONG);
    tc_table_cell(table, TC_PLAIN, "%s", "");
    tc_table_cell(table, TC_PLAIN, "%s", "");
    tc_table_write(table, view->page, 0);
    if (count > most)
        tc_page_write(view->page, TC_PLAIN, "'threadcast report suitability' has %zu more sites.",
                      count - most);
    tc_page_skip(view->page);
}

static void write_counts(TcPage *page, const json_t *site)
{
    guint64 instances = tc_json_count(site, "instances"),
            outermost = tc_json_count(site, "outermost_instances");
    g_autofree char *all = tc_words_count(instances, "instance"),
                    *tasks = tc_words_count(tc_json_count(site, "tasks"), "task");
    g_autofree char *seconds = tc_words_seconds(tc_json_real(site, "serial_seconds"));
    tc_page_write(page, TC_PLAIN, "  %s in %s", seconds, all);
    if (outermost < instances) {
        g_autofree char *top = tc_words_count(outermost, NULL);
        tc_page_write(page, TC_PLAIN, " (recursive; %s outermost)", top);
    }
    if (tc_json_count(site, "unfinished_instances"))
        tc_page_write(page, TC_PLAIN, " (%u unfinished)",
                      (guint)tc_json_count(site, "unfinished_instances"));
    if (tc_json_count(site, "paused_instances"))
        tc_page_write(page, TC_PLAIN, " (%u open across a pause)",
                      (guint)tc_json_count(site, "paused_instances"));
    tc_page_write(page, TC_PLAIN, " with %s.", tasks);
}

static void write_memory(TcPage *page, const json_t *memory)
{
    double seen = tc_json_real(memory, "bytes_per_second"), most = tc_json_real(memory, "at_most");
    g_autofree char *traffic = tc_figure_traffic(seen > 0 ? seen : most);
    if (seen > 0)
        tc_page_write(page, TC_PLAIN, " It moves about %s of memory.", traffic);
    else if (most > 0)
        tc_page_write(page, TC_PLAIN,
                      " No memory traffic was seen; up to %s could have been missed.", traffic);
}

static void write_facts(const View *view, const json_t *site)
{
    TcPage *page = view->page;
    const json_t *task = json_object_get(site, "task_seconds");
    page->indent = 2;
    write_counts(page, site);
    if (json_is_true(json_object_get(task, "assumed_equal"))) {
        tc_page_write(page, TC_WARN,
                      " Some of its task times were not stored, and are taken to be equal.");
    } else if (tc_json_real(task, "mean") > 0) {
        g_autofree char *mean = tc_words_seconds(tc_json_real(task, "mean")),
                        *longest = tc_words_seconds(tc_json_real(task, "longest"));
        tc_page_write(page, TC_PLAIN, " A task takes %s +/- %.0f%%, and at most %s.", mean,
                      100 * tc_json_real(task, "deviation") / tc_json_real(task, "mean"), longest);
    }
    if (tc_json_real(site, "own_code_share") >= 0.005 && tc_json_count(site, "tasks"))
        tc_page_write(page, TC_PLAIN, " %.0f%% of its time is outside its tasks.",
                      100 * tc_json_real(site, "own_code_share"));
    if (tc_json_real(site, "lock_share") >= 0.005)
        tc_page_write(page, TC_PLAIN, " One lock is held for %.0f%% of its time.",
                      100 * tc_json_real(site, "lock_share"));
    write_memory(page, json_object_get(site, "memory"));
    const char *outer = json_string_value(json_array_get(json_object_get(site, "inside"), 0));
    if (outer)
        tc_page_write(page, TC_PLAIN, " It runs inside site '%s'.", outer);
    tc_page_end_line(page);
}

static void write_why_serial(TcPage *page, const json_t *prediction)
{
    const char *left = tc_json_string(prediction, "left");
    if (!left && !tc_prediction_advises(prediction, "other-level"))
        return;
    tc_page_write(page, TC_PLAIN, "  It stays serial, since %s.",
                  !left                         ? "another level of its nest gains more"
                  : g_str_equal(left, "slight") ? "the other sites give 99% of the gain"
                  : g_str_equal(left, "partner")
                      ? "its data would move to and from a site that does"
                      : "its range reaches below 1");
    tc_page_end_line(page);
}

static void write_routines(TcPage *page, const json_t *site, gboolean sampled)
{
    g_autofree char *samples = tc_words_count(tc_json_count(site, "samples"), "sample");
    const char *refused = tc_json_string(site, "sampling_refused");
    const json_t *routine;
    gsize i;
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    json_array_foreach (json_object_get(site, "routines"), i, routine) {
        g_autofree char *printable = tc_text_printable(tc_json_string(routine, "name")),
                        *name = tc_text_cut(printable, tc_page_room(page, ROUTINE_WIDTH) & G_MAXINT,
                                            FALSE);
        if (json_is_true(json_object_get(routine, "sampled")) == sampled)
            g_ptr_array_add(names, sampled
                                       ? g_strdup_printf("%s %.0f%%", name,
                                                         100 * tc_json_real(routine, "total_share"))
                                       : g_steal_pointer(&name));
    }
    if (!names->len)
        return;
    page->indent = 4;
    if (sampled)
        tc_page_write(page, TC_PLAIN, "  Routines, by %s: ", samples);
    else if (refused)
        tc_page_write(page, TC_PLAIN, "  Called, but not sampled (%s): ", refused);
    else
        tc_page_write(page, TC_PLAIN, "  Called, but too brief to be sampled: ");
    tc_text_list(page, names, tc_page_room(page, MOST_ROUTINES));
    tc_page_end_line(page);
}

static gboolean has_loss(const View *view, const json_t *site, const char *key)
{
    for (gsize i = 0; i < view->counts; i++)
        if (tc_json_real(json_object_get(tc_prediction_of(site, i), "losses"), key) >= least_shown)
            return TRUE;
    return FALSE;
}

static void write_predictions(const View *view, const json_t *site)
{
    g_autoptr(TcTable) table = tc_table_new();
    tc_table_column(table, TC_RIGHT, "threads");
    tc_table_column(table, TC_RIGHT, "speedup");
    tc_table_column(table, TC_RIGHT, "range");
    tc_table_column(table, TC_LEFT_CUT_START, "schedule");
    for (gsize k = 0; k < G_N_ELEMENTS(losses); k++)
        if (has_loss(view, site, losses[k].key))
            tc_table_column(table, TC_RIGHT, "%s", losses[k].heading);
    for (gsize i = 0; i < view->counts; i++) {
        const json_t *prediction = tc_prediction_of(site, i);
        g_autofree char *speedup = speedup_in(prediction, "speedup"),
                        *low = speedup_in(prediction, "low"),
                        *high = speedup_in(prediction, "high");
        tc_table_cell(table, TC_PLAIN, "%u", (guint)tc_json_count(prediction, "threads"));
        tc_table_cell(table, TC_PLAIN, "%s", speedup);
        tc_table_cell(table, TC_PLAIN, "%s to %s", low, high);
        tc_table_cell(table, TC_PLAIN, "%s", tc_json_string(prediction, "schedule"));
        for (gsize k = 0; k < G_N_ELEMENTS(losses); k++) {
            double share = tc_json_real(json_object_get(prediction, "losses"), losses[k].key);
            gboolean limits = strcmp(tc_json_string(prediction, "limit"), losses[k].key) == 0;
            if (!has_loss(view, site, losses[k].key))
                continue;
            if (share < least_shown)
                tc_table_cell(table, TC_FAINT, "-");
            else
                tc_table_cell(table, limits ? TC_STRONG : TC_PLAIN, "%.0f%%", 100 * share);
        }
    }
    tc_table_write(table, view->page, 2);
}

static void write_schedules(const View *view, const json_t *site)
{
    gsize i;
    const json_t *candidate;
    view->page->indent = 4;
    json_array_foreach (json_object_get(site, "schedules"), i, candidate) {
        g_autofree char *speedup = speedup_in(candidate, "speedup");
        if (!i)
            tc_page_write(view->page, TC_PLAIN, "  On %u threads:",
                          (guint)tc_json_count(tc_prediction_of(site, view->focus), "threads"));
        tc_page_write(view->page, TC_PLAIN, "%s %s %sx", i ? ";" : "",
                      tc_json_string(candidate, "schedule"), speedup);
    }
    if (view->page->column)
        tc_page_end_line(view->page);
}

gsize tc_text_focus(const json_t *report)
{
    gsize i;
    const json_t *gain;
    json_array_foreach (json_object_get(json_object_get(report, "program"), "predictions"), i, gain)
        if (tc_json_count(gain, "threads") ==
            tc_json_count(json_object_get(report, "model"), "focus_threads"))
            return i;
    return 0;
}

static View view_of(TcPage *page, const json_t *report)
{
    const json_t *program = json_object_get(report, "program");
    return (View){page,
                  report,
                  json_object_get(report, "sites"),
                  program,
                  json_array_size(json_object_get(program, "predictions")),
                  tc_text_focus(report)};
}

void tc_text_site_prediction(TcPage *page, const json_t *report, const json_t *site)
{
    const View view = view_of(page, report);
    write_facts(&view, site);
    tc_text_contention(page, site);
    write_routines(page, site, TRUE);
    write_routines(page, site, FALSE);
    if (tc_json_count(site, "tasks")) {
        write_predictions(&view, site);
        write_schedules(&view, site);
    }
}

static void write_site(const View *view, const json_t *site)
{
    TcPage *page = view->page;
    const json_t *focus = tc_prediction_of(site, view->focus);
    g_autofree char *where = tc_text_where(site);
    page->indent = 2;
    tc_page_write(page, TC_STRONG, "%s", tc_json_string(site, "name"));
    if (tc_json_string(site, "file"))
        tc_page_write(page, TC_PLAIN, " at %s", where);
    if (tc_json_string(site, "function"))
        tc_page_write(page, TC_PLAIN, " in %s", tc_json_string(site, "function"));
    tc_page_end_line(page);
    tc_text_site_prediction(page, view->report, site);
    write_why_serial(page, focus);
    tc_text_site_check(page, site, tc_prediction_advises(focus, "thread"));
    tc_page_skip(page);
}

void tc_text_suitability(TcPage *page, const json_t *report, gboolean brief)
{
    const View view = view_of(page, report);
    gsize count = json_array_size(view.sites),
          detailed = brief ? 0 : MIN(count, tc_page_room(page, MOST_DETAILED_SITES));
    if (count && page->detail != TC_DETAIL_ONE_SITE) {
        write_headline(&view);
        write_overview(&view, brief ? MOST_BRIEF_SITES : G_MAXSIZE);
        tc_text_ranks(page, report);
    }
    for (gsize i = 0; i < detailed; i++)
        write_site(&view, json_array_get(view.sites, i));
    if (!brief)
        tc_text_point_to_rest(page, count - detailed, "site");
    if (count) {
        tc_text_basis(page, report, brief);
    } else {
        tc_page_write(page, TC_STRONG, "There is no result.");
        tc_page_end_line(page);
    }
    tc_text_diagnoses(page, report, brief);
}
