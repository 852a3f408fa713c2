/* The plan: what to thread, the gain, what blocks the rest, and the next command. */
#include "lib/report/text.h"

#include "lib/base/each.h"
#include "lib/base/words.h"
#include "lib/model/site.h"
#include "lib/report/contention.h"
#include "lib/report/counterparts.h"
#include "lib/report/figures.h"
#include "lib/report/groups.h"
#include "lib/report/headline.h"
#include "lib/report/plan.h"
#include "lib/report/table.h"

enum {
    MOST_LINES = 98,  /* with the two that say what a report holds, a hundred */
    USUAL_ROOM = 12,  /* items in a list; it is less if the plan would be too long */
    FEW_LOOPS = 6,    /* each of which is shown with its directive */
    FEW_COUNTS = 4,   /* of threads, each of which gets a column */
    TEXT_WIDTH = 400, /* of one reason or remedy */
};

/* Curing a smaller site is not worth the reader's time. */
static const double least_share_noted = 0.01;

typedef struct {
    TcPage *page;
    const json_t *report, *loops, *left;
    const json_t *prediction; /* the suitability report that the figures come from, or NULL */
    gsize focus, room;
    gboolean is_proved;
} View;

static const json_t *predicted_site(const View *view, const json_t *site)
{
    return tc_same_site(json_object_get(view->prediction, "sites"), site);
}

static gboolean is_checked(const View *view)
{
    return view->is_proved || json_object_get(json_array_get(view->loops, 0), "dependences");
}

static gboolean is_blocked(const View *view)
{
    gsize i;
    const json_t *site;
    json_array_foreach (view->left, i, site)
        if (tc_json_is(json_object_get(site, "dependences"), "verdict", "dependent") &&
            tc_json_real(site, "speedup") >= TC_WORTHWHILE_SPEEDUP)
            return TRUE;
    return FALSE;
}

static void write_gain(TcPage *page, const json_t *program)
{
    g_autofree char *speedup = tc_figure_speedup(tc_json_real(program, "speedup")),
                    *low = tc_figure_speedup(tc_json_real(program, "low")),
                    *high = tc_figure_speedup(tc_json_real(program, "high")),
                    *threads = tc_words_count(tc_json_count(program, "threads"), "thread");
    tc_page_write(page, TC_STRONG, " The program is predicted to be %sx faster on %s (%sx to %sx).",
                  speedup, threads, low, high);
}

static void write_headline(const View *view)
{
    TcPage *page = view->page;
    const json_t *program = json_object_get(view->report, "program");
    gsize threaded = json_array_size(view->loops), all = threaded + json_array_size(view->left);
    g_autofree char *sites = tc_words_count(all, "site");
    if (!threaded) {
        tc_page_write(page, TC_STRONG,
                      is_blocked(view) ? "There is nothing to thread until dependences are removed."
                      : all            ? "There is nothing to thread."
                      : json_object_get(view->report, "outputs")
                          ? "There is nothing to thread: no time was found in a loop of the "
                            "program's own source."
                          : "There is no result.");
        tc_page_skip(page);
        return;
    }
    tc_page_write(page, TC_STRONG, "The plan threads %zu of %s.", threaded, sites);
    if (tc_json_count(program, "threads"))
        write_gain(page, program);
    else
        tc_page_write(page, TC_PLAIN, " %s not chosen for gain%s.",
                      threaded == 1 ? "It was" : "They were",
                      json_is_number(json_object_get(json_array_get(view->loops, 0), "speedup"))
                          ? ""
                          : ", which 'threadcast suitability' predicts");
    tc_page_end_line(page);
    if (tc_text_has_diagnosis(view->report, "check-outdated"))
        tc_page_write(page, TC_WARN,
                      "That is for the source as it was checked, which has changed since.");
    else if (is_checked(view))
        tc_page_write(page, TC_PLAIN,
                      "No dependence that prevents it was seen on the input checked.");
    else
        tc_page_write(page, TC_WARN,
                      "That assumes independent tasks: no site of this source has been checked.");
    tc_page_skip(page);
}

static gsize count_columns(const View *view)
{
    gsize counts = json_array_size(
        json_object_get(json_object_get(view->prediction, "program"), "predictions"));
    return counts && counts <= FEW_COUNTS ? counts : 1;
}

static const json_t *column_of(const View *view, const json_t *owner, gsize column)
{
    return tc_prediction_of(owner, count_columns(view) > 1 ? column : view->focus);
}

static void add_figure(TcTable *table, TcStyle style, const json_t *object, const char *member,
                       char *(*figure)(double))
{
    g_autofree char *text = json_is_number(json_object_get(object, member))
                                ? figure(tc_json_real(object, member))
                                : g_strdup("-");
    tc_table_cell(table, style, "%s", text);
}

static void add_row(TcTable *table, const View *view, const json_t *site, gboolean is_threaded)
{
    const json_t *predicted = predicted_site(view, site),
                 *check = json_object_get(site, "dependences");
    const char *schedule = tc_json_string(site, "schedule");
    gboolean is_dependent = tc_json_is(check, "verdict", "dependent");
    g_autofree char *where = tc_text_where(site);
    tc_table_cell(table, TC_PLAIN, "%s", tc_json_string(site, "name"));
    tc_table_cell(table, TC_PLAIN, "%s", where);
    add_figure(table, TC_PLAIN, site, "share", tc_figure_percent);
    for (gsize i = 0; i < count_columns(view); i++)
        add_figure(table, is_threaded ? TC_GOOD : TC_PLAIN,
                   view->prediction ? column_of(view, predicted, i) : site, "speedup",
                   tc_figure_speedup);
    tc_table_cell(table, TC_PLAIN, "%s",
                  !is_threaded ? "leave serial"
                  : schedule   ? schedule
                               : "thread");
    tc_table_cell(table, is_dependent ? TC_BAD : TC_PLAIN, "%s",
                  is_dependent ? "dependences"
                  : view->is_proved && is_threaded
                      ? (tc_json_is(site, "evidence", "measured") ? "measured" : "predicted")
                      : tc_text_limit(tc_prediction_of(predicted, view->focus)));
}

/* The prediction's figures for the program are the plan's only if both thread the same sites. */
static void write_other_counts(const View *view)
{
    const json_t *program = json_object_get(view->prediction, "program"), *gain;
    if (!json_array_size(view->loops) ||
        json_array_size(json_object_get(program, "predictions")) < 2 ||
        !G_APPROX_VALUE(tc_json_real(tc_prediction_of(program, view->focus), "speedup"),
                        tc_json_real(json_object_get(view->report, "program"), "speedup"), 1e-3))
        return;
    g_autoptr(GPtrArray) gains = g_ptr_array_new_with_free_func(g_free);
    gsize i;
    json_array_foreach (json_object_get(program, "predictions"), i, gain) {
        g_autofree char *speedup = tc_figure_speedup(tc_json_real(gain, "speedup"));
        g_ptr_array_add(gains, g_strdup_printf("%sx on %u%s", speedup,
                                               (guint)tc_json_count(gain, "threads"),
                                               i ? "" : " threads"));
    }
    tc_page_write(view->page, TC_PLAIN, "The program, with the best plan for each count: ");
    tc_text_list(view->page, gains, tc_page_room(view->page, USUAL_ROOM));
    tc_page_write(view->page, TC_PLAIN, ".");
}

static gboolean has_loser(const View *view)
{
    gsize i;
    const json_t *loop;
    json_array_foreach (view->loops, i, loop)
        if (tc_json_is(loop, "evidence", "measured") && tc_json_real(loop, "speedup") < 1)
            return TRUE;
    return FALSE;
}

/* Sites that stay serial fill the rows that are left, where they have figures. */
static void write_table(const View *view)
{
    g_autoptr(TcTable) table = tc_table_new();
    tc_table_column(table, TC_LEFT_CUT_END, "site");
    tc_table_column(table, TC_LEFT_CUT_START, "where");
    tc_table_column(table, TC_RIGHT, "share");
    for (gsize i = 0; i < count_columns(view); i++)
        if (view->prediction)
            tc_table_column(
                table, TC_RIGHT, "on %u",
                (guint)tc_json_count(
                    column_of(view, json_object_get(view->prediction, "program"), i), "threads"));
        else
            tc_table_column(table, TC_RIGHT, "speedup");
    tc_table_column(table, TC_LEFT, "plan");
    tc_table_column(table, TC_LEFT, view->is_proved ? "basis" : "limited by");
    gsize threaded = json_array_size(view->loops), all = threaded + json_array_size(view->left),
          rows = MIN(view->is_proved ? threaded : all, tc_page_room(view->page, 2 * view->room));
    for (gsize i = 0; i < rows; i++)
        add_row(table, view,
                i < threaded ? json_array_get(view->loops, i)
                             : json_array_get(view->left, i - threaded),
                i < threaded);
    tc_table_write(table, view->page, 0);
    if (rows < threaded) {
        tc_page_write(view->page, TC_FAINT, "and %zu more to thread", threaded - rows);
        tc_page_end_line(view->page);
    }
    if (view->is_proved && has_loser(view))
        tc_page_write(view->page, TC_FAINT,
                      "A loop under 1 loses by itself, but the whole program was measured to be "
                      "faster with it.");
    write_other_counts(view);
    tc_page_skip(view->page);
}

static void write_name(TcPage *page, const json_t *site)
{
    g_autofree char *where = tc_text_where(site),
                    *share = tc_figure_percent(tc_json_real(site, "share"));
    page->indent = 4;
    tc_page_write_clipped(page, TC_STRONG, tc_json_string(site, "name"), TC_PAGE_WIDTH);
    tc_page_write(page, TC_PLAIN, " at %s", where);
    if (json_is_number(json_object_get(site, "share")))
        tc_page_write(page, TC_PLAIN, ", %s of the time", share);
}

static void write_why_left(TcPage *page, const json_t *site, const char *verb)
{
    tc_page_write(page, TC_PLAIN, "%s", verb);
    tc_page_write_clipped(page, TC_PLAIN, tc_json_string(site, "reason"), TEXT_WIDTH);
    tc_page_end_line(page);
    if (!tc_json_string(site, "remedy"))
        return;
    page->indent = 8;
    tc_page_write(page, TC_PLAIN, "  help: ");
    tc_page_write_clipped(page, TC_PLAIN, tc_json_string(site, "remedy"), TEXT_WIDTH);
    tc_page_end_line(page);
}

/* Those of its changes that no loop before it had. */
static GPtrArray *new_changes(const json_t *loop, GHashTable *said)
{
    GPtrArray *changes = g_ptr_array_new();
    gsize i;
    const json_t *change;
    json_array_foreach (json_object_get(loop, "changes"), i, change)
        if (g_hash_table_add(said, (gpointer)json_string_value(change)))
            g_ptr_array_add(changes, (gpointer)json_string_value(change));
    return changes;
}

static gboolean has_contention(const json_t *predicted)
{
    return tc_json_real(predicted, "share") >= least_share_noted &&
           (json_array_size(json_object_get(predicted, "contention")) ||
            json_is_object(json_object_get(predicted, "unannotated")));
}

/* Of many loops, only those are listed that have more to them than a directive. */
static void write_loops(const View *view)
{
    TcPage *page = view->page;
    g_autoptr(GHashTable) said = g_hash_table_new(g_str_hash, g_str_equal);
    gboolean has_room = !tc_text_has_diagnosis(view->report, "check-outdated") &&
                        json_array_size(view->loops) <= MIN(view->room, FEW_LOOPS);
    gsize i, listed = 0;
    const json_t *loop;
    json_array_foreach (view->loops, i, loop) {
        g_autoptr(GPtrArray) changes = new_changes(loop, said);
        const json_t *predicted = predicted_site(view, loop);
        gboolean shows_directive = has_room && tc_json_string(loop, "directive");
        if ((!shows_directive && !changes->len && !has_contention(predicted)) ||
            listed++ >= view->room / 2)
            continue;
        if (listed == 1 && is_checked(view)) {
            tc_page_write(page, TC_PLAIN, "What the patch does, and what it rests on:");
            tc_page_end_line(page);
        }
        write_name(page, loop);
        tc_page_end_line(page);
        if (shows_directive)
            tc_text_directives(page, loop);
        for (gsize k = 0; k < MIN(changes->len, view->room); k++)
            tc_text_change(page, changes->pdata[k]);
        if (changes->len > view->room)
            tc_text_change(page, "and more, which --site shows");
        if (has_contention(predicted))
            tc_text_contention(page, predicted);
    }
    if (listed > view->room / 2)
        tc_page_write(page, TC_FAINT, "--all has such notes on %zu more.", listed - view->room / 2);
    tc_page_skip(page);
}

/* What threads would fight over is particular to a site, and its cure may make that gain. */
static char *obstacle_of(const json_t *site)
{
    return json_object_get(site, "predicted") ? NULL : tc_json_key(site, "reason", "remedy", NULL);
}

static json_t *left_with_contention(const View *view)
{
    json_t *left = json_array(), *site;
    gsize i;
    json_array_foreach (view->left, i, site) {
        json_t *copy = json_copy(site);
        const json_t *predicted = predicted_site(view, site);
        if (has_contention(predicted) &&
            tc_prediction_advises(tc_prediction_of(predicted, view->focus), "leave-serial") &&
            !tc_json_is(tc_prediction_of(predicted, view->focus), "left", "slight"))
            json_object_set(copy, "predicted", (json_t *)predicted);
        json_array_append_new(left, copy);
    }
    return left;
}

static void write_group(const View *view, const GPtrArray *group)
{
    TcPage *page = view->page;
    const json_t *first = group->pdata[0];
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    TC_EACH (const json_t, site, group) {
        g_autofree char *share = tc_figure_percent(tc_json_real(site, "share"));
        g_ptr_array_add(names, json_is_number(json_object_get(site, "share"))
                                   ? g_strdup_printf("%s (%s)", tc_json_string(site, "name"), share)
                                   : g_strdup(tc_json_string(site, "name")));
    }
    page->indent = 4;
    if (group->len == 1)
        write_name(page, first);
    else
        tc_text_list(page, names, MAX(view->room / 2, 1));
    write_why_left(page, first, group->len == 1 ? ", stays serial: " : " stay serial. Of each: ");
    tc_text_contention(page, json_object_get(first, "predicted"));
}

static void write_left(const View *view)
{
    g_autoptr(json_t) left = left_with_contention(view);
    g_autoptr(GPtrArray) groups = tc_json_groups(left, obstacle_of);
    gsize unlisted = 0;
    for (gsize i = 0; i < groups->len; i++)
        if (i < view->room)
            write_group(view, groups->pdata[i]);
        else
            unlisted += ((const GPtrArray *)groups->pdata[i])->len;
    if (unlisted)
        tc_page_write(view->page, TC_FAINT, "--all has the reasons of %zu smaller sites.",
                      unlisted);
    tc_page_skip(view->page);
}

static char *command_to_apply(const json_t *patch)
{
    g_autofree char *here = g_get_current_dir(),
                    *directory = tc_words_shell(tc_json_string(patch, "directory")),
                    *file = tc_words_shell(tc_text_short_path(tc_json_string(patch, "file")));
    return tc_json_is(patch, "directory", here)
               ? g_strdup_printf("patch -p1 --binary <%s", file)
               : g_strdup_printf("patch -p1 --binary -d %s <%s", directory, file);
}

static void write_next(const View *view)
{
    TcPage *page = view->page;
    const char *project = page->project ? page->project : "",
               *question = page->question ? page->question : "",
               *largest = tc_json_string(json_array_get(view->left, 0), "name");
    const json_t *patch = json_object_get(view->report, "patch");
    gboolean is_predicted = tc_json_count(json_object_get(view->report, "program"), "threads") > 0;
    g_autofree char *site = tc_words_shell(largest ? largest : ""), *command = NULL;
    const char *purpose;
    if (tc_json_string(patch, "file") && tc_json_string(patch, "directory")) {
        purpose = "apply the patch, and build with -fopenmp";
        command = command_to_apply(patch);
    } else if (!json_array_size(view->loops)) {
        purpose = is_blocked(view)
                      ? "survey the annotated program to find loops inside, or see the dependences"
                      : "see what keeps the largest site serial";
        command = g_strdup_printf("threadcast report%s%s --site %s", project, question, site);
    } else if (!is_checked(view) || tc_text_has_diagnosis(view->report, "check-outdated")) {
        purpose = "check for dependences, with a build at -O0 -g and a small input";
        command = g_strdup_printf("threadcast dependencies%s -- PROGRAM [ARG...]", project);
    } else if (!is_predicted && !view->is_proved) {
        purpose = "predict the gain, with an optimised build and a real input";
        command = g_strdup_printf("threadcast suitability%s -- PROGRAM [ARG...]", project);
    } else {
        purpose = "write the patch; then apply it, and build with -fopenmp";
        command =
            g_strdup_printf("threadcast patch%s%s --output threadcast.patch", project, question);
    }
    tc_page_skip(page);
    tc_page_write(page, TC_STRONG, "Next, %s:", purpose);
    tc_page_end_line(page);
    tc_page_command(page, command);
}

static void write_site(const View *view, const json_t *site)
{
    TcPage *page = view->page;
    const json_t *timed = json_object_get(view->report, "suitability"),
                 *predicted = tc_same_site(json_object_get(timed, "sites"), site),
                 *check = json_object_get(site, "dependences"), *change;
    g_autofree char *speedup = tc_figure_speedup(tc_json_real(site, "speedup"));
    write_name(page, site);
    if (json_object_get(site, "reason")) {
        write_why_left(page, site, ", stays serial: ");
    } else {
        tc_page_write(page, TC_PLAIN, ", is threaded");
        if (tc_json_string(site, "evidence"))
            tc_page_write(page, TC_PLAIN, ": %sx (%s)", speedup, tc_json_string(site, "evidence"));
        tc_page_end_line(page);
    }
    if (predicted)
        tc_text_site_prediction(page, timed, predicted);
    if (tc_json_count(check, "checked_instances")) {
        page->indent = 4;
        tc_page_write(page, TC_PLAIN, "  The check: ");
        tc_text_verdict(page, check);
    }
    tc_text_directives(page, site);
    gsize i;
    json_array_foreach (json_object_get(site, "changes"), i, change)
        tc_text_change(page, json_string_value(change));
    tc_page_skip(page);
}

static void write_each_site(const View *view)
{
    gsize i;
    const json_t *site;
    json_array_foreach (view->loops, i, site)
        write_site(view, site);
    json_array_foreach (view->left, i, site)
        write_site(view, site);
}

static void write_plan(const View *view, gboolean brief)
{
    TcPage *page = view->page;
    gboolean has_sites = json_array_size(view->loops) || json_array_size(view->left);
    if (page->detail != TC_DETAIL_ONE_SITE) {
        if (view->is_proved)
            tc_text_proof(page, view->report, tc_page_room(page, view->room));
        else
            write_headline(view);
        if (has_sites)
            write_table(view);
    }
    if (page->detail == TC_DETAIL_USUAL) {
        write_loops(view);
        write_left(view);
    } else {
        write_each_site(view);
    }
    if (view->prediction && page->detail == TC_DETAIL_ALL)
        tc_text_ranks(page, view->prediction);
    if (view->prediction && view->room)
        tc_text_basis(page, view->prediction, page->detail == TC_DETAIL_USUAL);
    tc_text_first_diagnoses(page, view->report, tc_page_room(page, (view->room + 1) / 2),
                            tc_page_room(page, view->room));
    if (has_sites && !brief && page->detail != TC_DETAIL_ONE_SITE)
        write_next(view);
}

static gsize count_lines(const char *text)
{
    gsize lines = 0;
    for (; *text; text++)
        lines += *text == '\n';
    return lines;
}

void tc_text_plan(TcPage *page, const json_t *report, gboolean brief)
{
    const json_t *timed = json_object_get(report, "suitability");
    View view = {page,
                 report,
                 json_object_get(report, "loops"),
                 json_object_get(report, "left"),
                 .room = USUAL_ROOM,
                 .is_proved = json_is_object(json_object_get(report, "outputs"))};
    /* After `parallelize` the figures are its own, and the prediction only gives details. */
    if (!json_object_get(report, "outputs") && json_array_size(json_object_get(timed, "sites")))
        view.prediction = timed;
    view.focus = tc_text_focus(view.prediction);
    for (const TcPage blank = *page;; view.room--) {
        write_plan(&view, brief);
        if (page->detail != TC_DETAIL_USUAL || !view.room ||
            count_lines(page->text->str) <= MOST_LINES)
            return;
        *page = blank;
        g_string_truncate(page->text, 0);
    }
}
