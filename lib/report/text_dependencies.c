#include "lib/report/text.h"

#include "lib/base/each.h"
#include "lib/base/words.h"
#include "lib/report/groups.h"
#include "lib/report/table.h"

#include <string.h>

enum {
    MOST_NAMES_IN_A_CELL = 4,
    MOST_DETAILED_SITES = 12,
    MOST_CARRIED_GROUPS = 4,
    MOST_NAMES_IN_A_GROUP = 16,
    MOST_FINDINGS = 2, /* of a group */
    MOST_FRAMES = 3,
};

static TcStyle style_of(const json_t *check)
{
    return tc_json_is(check, "verdict", "dependent")     ? TC_BAD
           : tc_json_is(check, "verdict", "not-checked") ? TC_WARN
                                                         : TC_GOOD;
}

static const char *verdict_words(const json_t *check)
{
    return tc_json_is(check, "verdict", "needs-clauses") ? "needs clauses"
           : tc_json_is(check, "verdict", "not-checked") ? "not checked"
                                                         : tc_json_string(check, "verdict");
}

/* Those that matter most: the carried ones if there are any. */
static char *variable_names(const json_t *check)
{
    GString *names = g_string_new(NULL);
    gsize i, count = 0;
    const json_t *variable;
    json_array_foreach (json_object_get(check, "variables"), i, variable)
        if ((tc_json_is(variable, "class", "carried") ||
             !tc_json_is(check, "verdict", "dependent")) &&
            count++ < MOST_NAMES_IN_A_CELL)
            g_string_append_printf(names, "%s%s", names->len ? ", " : "",
                                   tc_json_string(variable, "name"));
    if (count > MOST_NAMES_IN_A_CELL)
        g_string_append_printf(names, " and %zu more", count - MOST_NAMES_IN_A_CELL);
    return g_string_free(names, FALSE);
}

static void write_headline(TcPage *page, const json_t *sites)
{
    gsize i, count = json_array_size(sites), dependent = 0, unchecked = 0;
    const json_t *site;
    json_array_foreach (sites, i, site) {
        dependent += tc_json_is(site, "verdict", "dependent");
        unchecked += tc_json_is(site, "verdict", "not-checked");
    }
    if (count == 1)
        tc_page_write(page, TC_STRONG,
                      dependent   ? "The tasks of site '%s' depend on each other."
                      : unchecked ? "Site '%s' is not checked."
                                  : "Site '%s' can be threaded: no dependence that prevents it was "
                                    "seen on this input.",
                      tc_json_string(json_array_get(sites, 0), "name"));
    else if (unchecked == count)
        tc_page_write(page, TC_STRONG, "None of the %zu sites is checked.", count);
    else if (dependent)
        tc_page_write(page, TC_STRONG, "In %zu of %zu sites the tasks depend on each other.",
                      dependent, count);
    else
        tc_page_write(page, TC_STRONG,
                      "No dependence that prevents threading was seen on this input.");
    if (unchecked && unchecked < count)
        tc_page_write(page, TC_STRONG, " %zu %s not checked.", unchecked,
                      unchecked == 1 ? "site is" : "sites are");
    tc_page_skip(page);
}

static void write_overview(TcPage *page, const json_t *sites)
{
    g_autoptr(TcTable) table = tc_table_new();
    tc_table_column(table, TC_LEFT_CUT_END, "site");
    tc_table_column(table, TC_LEFT_CUT_START, "where");
    tc_table_column(table, TC_LEFT, "verdict");
    tc_table_column(table, TC_RIGHT, "instances");
    tc_table_column(table, TC_RIGHT, "tasks");
    tc_table_column(table, TC_LEFT_CUT_END, "variables");
    gsize i;
    const json_t *site;
    json_array_foreach (sites, i, site) {
        g_autofree char *where = tc_text_where(site), *names = variable_names(site),
                        *checked = tc_words_count(tc_json_count(site, "checked_instances"), NULL),
                        *all = tc_words_count(tc_json_count(site, "instances"), NULL),
                        *tasks = tc_words_count(tc_json_count(site, "checked_tasks"), NULL);
        tc_table_cell(table, TC_PLAIN, "%s", tc_json_string(site, "name"));
        tc_table_cell(table, TC_PLAIN, "%s", where);
        tc_table_cell(table, style_of(site), "%s", verdict_words(site));
        tc_table_cell(table, TC_PLAIN, "%s of %s", checked, all);
        tc_table_cell(table, TC_PLAIN, "%s", tasks);
        tc_table_cell(table, TC_PLAIN, "%s", names[0] ? names : "-");
    }
    tc_table_write(table, page, 0);
    tc_page_skip(page);
}

static void write_access(TcPage *page, const json_t *access, gboolean writes)
{
    g_autofree char *task = tc_words_count(tc_json_count(access, "iteration"), NULL);
    page->indent = 8;
    tc_page_write(page, TC_PLAIN, "      %s%s %s it",
                  json_object_get(access, "iteration") ? "task " : "the site's own code",
                  json_object_get(access, "iteration") ? task : "", writes ? "writes" : "reads");
    gsize i;
    const json_t *frame;
    json_array_foreach (json_object_get(access, "stack"), i, frame) {
        if (i >= tc_page_room(page, MOST_FRAMES))
            break;
        g_autofree char *where = tc_text_where(frame);
        const char *function = tc_json_string(frame, "function");
        tc_page_write(page, i ? TC_FAINT : TC_PLAIN, "%s %s", i ? ", from" : " in",
                      function ? function : "?");
        if (tc_json_string(frame, "file"))
            tc_page_write(page, i ? TC_FAINT : TC_PLAIN, " at %s", where);
    }
    tc_page_end_line(page);
    const char *source = tc_json_string(access, "source");
    if (source)
        tc_page_quote(page, 6, (guint)tc_json_count(access, "line"),
                      source + strspn(source, " \t"));
}

static void write_finding(TcPage *page, const json_t *finding, gboolean names_variable)
{
    const char *kind = tc_json_string(finding, "kind");
    g_autofree char *times = tc_words_times(tc_json_count(finding, "count")),
                    *distance = tc_words_count(tc_json_count(finding, "distance"), NULL);
    page->indent = 6;
    tc_page_write(page, TC_PLAIN, "    %s", kind);
    if (names_variable)
        tc_page_write(page, TC_PLAIN, " of %s", tc_json_string(finding, "variable"));
    tc_page_write(page, TC_PLAIN, ", %s", times);
    if (json_object_get(finding, "distance"))
        tc_page_write(page, TC_PLAIN, ", first at distance %s", distance);
    tc_page_end_line(page);
    write_access(page, json_object_get(finding, "first"), g_str_has_suffix(kind, "write"));
    write_access(page, json_object_get(finding, "second"), g_str_has_prefix(kind, "write"));
}

/* Variables of one COMMON block share their fate, so they are told together. */
static char *fate_of(const json_t *variable)
{
    return tc_json_key(variable, "class", "operator", "reason", "remedy", "common", NULL);
}

/* One finding shows the cause of a group. In full, each variable has one, unless they share a
 * block. */
static void write_findings(TcPage *page, const json_t *check, const GPtrArray *group)
{
    gboolean is_block = tc_json_string(group->pdata[0], "common") != NULL;
    gsize each = group->len > 1                    ? 1
                 : page->detail == TC_DETAIL_USUAL ? MOST_FINDINGS
                                                   : G_MAXSIZE,
          most = group->len == 1 ? each
                 : is_block      ? 1
                                 : tc_page_room(page, 1),
          shown = 0, all = 0;
    TC_EACH (const json_t, variable, group) {
        gsize i, own = 0;
        const json_t *finding;
        json_array_foreach (json_object_get(check, "findings"), i, finding) {
            if (!tc_json_is(finding, "variable", tc_json_string(variable, "name")))
                continue;
            all++;
            if (own++ < each && shown < most) {
                write_finding(page, finding, group->len > 1);
                shown++;
            }
        }
    }
    if (all > shown) {
        tc_page_write(page, TC_FAINT, "    and %zu more, which --format json lists", all - shown);
        tc_page_end_line(page);
    }
}

static void write_group(TcPage *page, const GPtrArray *group)
{
    const json_t *first = group->pdata[0];
    const char *common = tc_json_string(first, "common");
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    TC_EACH (const json_t, variable, group)
        g_ptr_array_add(names, (gpointer)tc_json_string(variable, "name"));
    page->indent = 4;
    tc_page_write(page, TC_PLAIN, "  ");
    tc_text_list(page, names, tc_page_room(page, MOST_NAMES_IN_A_GROUP));
    if (common)
        tc_page_write(page, TC_PLAIN, " in COMMON /%s/", common);
    tc_page_write(page, TC_PLAIN, ": ");
    tc_page_write(page, tc_json_is(first, "class", "carried") ? TC_BAD : TC_STRONG, "%s",
                  tc_json_string(first, "class"));
    if (tc_json_string(first, "operator"))
        tc_page_write(page, TC_PLAIN, " with %s", tc_json_string(first, "operator"));
    if (tc_json_string(first, "reason"))
        tc_page_write(page, TC_PLAIN, ", since %s", tc_json_string(first, "reason"));
    tc_page_end_line(page);
    if (tc_json_string(first, "remedy")) {
        page->indent = 10;
        tc_page_write(page, TC_PLAIN, "    help: %s", tc_json_string(first, "remedy"));
        tc_page_end_line(page);
    }
}

/* The carried ones come first. Where those do not all fit, the clauses are left out too. */
static void write_variables(TcPage *page, const json_t *check)
{
    g_autoptr(GPtrArray) groups = tc_json_groups(json_object_get(check, "variables"), fate_of),
                         others = g_ptr_array_new();
    gsize carried = 0;
    TC_EACH (const GPtrArray, group, groups) {
        gboolean is_carried = tc_json_is(group->pdata[0], "class", "carried");
        if (is_carried && carried++ >= tc_page_room(page, MOST_CARRIED_GROUPS)) {
            TC_EACH (const json_t, variable, group)
                g_ptr_array_add(others, (gpointer)tc_json_string(variable, "name"));
        } else if (is_carried) {
            write_group(page, group);
            write_findings(page, check, group);
        } else if (!others->len) {
            write_group(page, group);
        }
    }
    if (others->len) {
        page->indent = 4;
        tc_page_write(page, TC_PLAIN, "  Also carried, as --site shows: ");
        tc_text_list(page, others, MOST_NAMES_IN_A_GROUP);
        tc_page_end_line(page);
    }
}

/* In the first column, where fixed form needs it. */
static void write_code(TcPage *page, const char *code)
{
    g_auto(GStrv) lines = g_strsplit(code ? code : "", "\n", -1);
    for (char **line = lines; *line; line++) {
        tc_page_write_cut(page, TC_GOOD, *line);
        tc_page_end_line(page);
    }
}

void tc_text_directives(TcPage *page, const json_t *check)
{
    write_code(page, tc_json_string(check, "directive"));
    write_code(page, tc_json_string(check, "task_directive"));
}

void tc_text_change(TcPage *page, const char *change)
{
    page->indent = 4;
    tc_page_write(page, TC_PLAIN, "  - %s", change);
    tc_page_end_line(page);
}

static void write_advice(TcPage *page, const json_t *check)
{
    tc_text_directives(page, check);
    if (tc_json_string(check, "directive") && json_array_size(json_object_get(check, "changes"))) {
        tc_page_write(page, TC_PLAIN,
                      "  What else 'threadcast patch' does for it, and what that rests on:");
        tc_page_end_line(page);
    }
    gsize i;
    const json_t *change;
    json_array_foreach (json_object_get(check, "changes"), i, change)
        tc_text_change(page, json_string_value(change));
}

void tc_text_verdict(TcPage *page, const json_t *check)
{
    g_autofree char *instances =
                        tc_words_count(tc_json_count(check, "checked_instances"), "instance"),
                    *tasks = tc_words_count(tc_json_count(check, "checked_tasks"), "task");
    tc_page_write(page, style_of(check), "%s", verdict_words(check));
    if (style_of(check) == TC_GOOD)
        tc_page_write(page, TC_PLAIN, "; %s seen on this input, in %s and %s",
                      tc_json_is(check, "verdict", "independent") ? "none" : "no other dependence",
                      instances, tasks);
    else if (tc_json_string(check, "command"))
        tc_page_write(page, TC_PLAIN, ", as seen with %s", tc_json_string(check, "command"));
    tc_page_end_line(page);
    write_variables(page, check);
}

static void write_where_directive_goes(TcPage *page, const json_t *site)
{
    gsize i;
    const json_t *edit;
    json_array_foreach (json_object_get(site, "edits"), i, edit) {
        if (!json_object_get(edit, "before_line") ||
            !strstr(tc_json_string(edit, "text"), "omp parallel"))
            continue;
        tc_page_write(page, TC_PLAIN,
                      "  Before line %u:", (guint)tc_json_count(edit, "before_line"));
        tc_page_end_line(page);
    }
}

static void write_site(TcPage *page, const json_t *site)
{
    g_autofree char *where = tc_text_where(site);
    const json_t *left = json_object_get(site, "stays_serial");
    page->indent = 2;
    tc_page_write(page, TC_STRONG, "%s", tc_json_string(site, "name"));
    tc_page_write(page, TC_PLAIN, " at %s: ", where);
    tc_text_verdict(page, site);
    if (left) {
        page->indent = 4;
        tc_page_write(page, TC_PLAIN, "  Leave it serial, since %s.",
                      tc_json_string(left, "reason"));
    } else {
        write_where_directive_goes(page, site);
        write_advice(page, site);
    }
    tc_page_skip(page);
}

/* Where there is no room for all, a dependence matters more than a clause that the patch writes. */
static void write_sites(TcPage *page, const json_t *sites)
{
    gsize i, room = tc_page_room(page, MOST_DETAILED_SITES), dependent = 0, cut = 0;
    const json_t *site;
    json_array_foreach (sites, i, site)
        dependent += tc_json_is(site, "verdict", "dependent");
    gsize rooms[] = {room - MIN(dependent, room), MIN(dependent, room)};
    json_array_foreach (sites, i, site) {
        gsize *left = &rooms[tc_json_is(site, "verdict", "dependent")];
        if (page->detail != TC_DETAIL_ONE_SITE && tc_json_is(site, "verdict", "not-checked") &&
            !json_array_size(json_object_get(site, "variables")))
            continue;
        cut += !*left;
        if (*left) {
            write_site(page, site);
            --*left;
        }
    }
    tc_text_point_to_rest(page, cut, "site");
}

static void point_to_patch(TcPage *page, const json_t *sites)
{
    for (gsize i = 0; i < json_array_size(sites); i++) {
        if (!json_object_get(json_array_get(sites, i), "directive") ||
            json_object_get(json_array_get(sites, i), "stays_serial"))
            continue;
        page->indent = 0;
        tc_page_write(
            page, TC_PLAIN,
            "'threadcast patch' writes the directives, with all the changes that they need.");
        tc_page_skip(page);
        return;
    }
}

void tc_text_dependencies(TcPage *page, const json_t *report, gboolean brief)
{
    const json_t *sites = json_object_get(report, "sites");
    if (json_array_size(sites)) {
        if (page->detail != TC_DETAIL_ONE_SITE) {
            write_headline(page, sites);
            write_overview(page, sites);
        }
        if (!brief)
            write_sites(page, sites);
        point_to_patch(page, sites);
        tc_text_run(page, report, tc_json_real(json_object_get(report, "program"), "seconds"));
    } else {
        tc_page_write(page, TC_STRONG, "There is no result.");
        tc_page_end_line(page);
    }
    tc_text_diagnoses(page, report, brief);
}

void tc_text_site_check(TcPage *page, const json_t *site, gboolean is_to_be_threaded)
{
    const json_t *check = json_object_get(site, "dependences");
    if (!check)
        return;
    g_autofree char *names = variable_names(check);
    if (page->column)
        tc_page_end_line(page);
    page->indent = 4;
    tc_page_write(page, TC_PLAIN, "  Checked with %s: ", tc_json_string(check, "command"));
    tc_page_write(page, style_of(check), "%s", verdict_words(check));
    tc_page_write(page, TC_PLAIN, names[0] ? " (%s)." : "%s.", names);
    tc_page_end_line(page);
    if (is_to_be_threaded || !tc_json_string(check, "directive"))
        write_advice(page, check);
}
