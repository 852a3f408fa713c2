#include "lib/report/text.h"

#include "lib/base/words.h"
#include "lib/report/table.h"

#include <string.h>

enum { MOST_FINDINGS_SHOWN = 2, MOST_NAMES_IN_A_CELL = 4 };

static gboolean is(const json_t *object, const char *member, const char *value)
{
    return g_strcmp0(tc_json_string(object, member), value) == 0;
}

static TcStyle style_of(const json_t *check)
{
    return is(check, "verdict", "dependent")     ? TC_BAD
           : is(check, "verdict", "not-checked") ? TC_WARN
                                                 : TC_GOOD;
}

static const char *verdict_words(const json_t *check)
{
    return is(check, "verdict", "needs-clauses") ? "needs clauses"
           : is(check, "verdict", "not-checked") ? "not checked"
                                                 : tc_json_string(check, "verdict");
}

/* Those that matter most: the carried ones if there are any. */
static char *variable_names(const json_t *check)
{
    GString *names = g_string_new(NULL);
    gsize i, count = 0;
    const json_t *variable;
    json_array_foreach (json_object_get(check, "variables"), i, variable)
        if ((is(variable, "class", "carried") || !is(check, "verdict", "dependent")) &&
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
        dependent += is(site, "verdict", "dependent");
        unchecked += is(site, "verdict", "not-checked");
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
        g_autofree char *where = tc_text_where(frame);
        const char *function = tc_json_string(frame, "function");
        tc_page_write(page, i ? TC_FAINT : TC_PLAIN, "%s %s", i ? ", from" : " in",
                      function ? function : "?");
        if (tc_json_string(frame, "file"))
            tc_page_write(page, i ? TC_FAINT : TC_PLAIN, " at %s", where);
    }
    tc_page_end_line(page);
    const char *source = tc_json_string(access, "source");
    if (source) {
        tc_page_write(page, TC_FAINT, "      %5u | ", (guint)tc_json_count(access, "line"));
        tc_page_write_cut(page, TC_PLAIN, source + strspn(source, " \t"));
        tc_page_end_line(page);
    }
}

static void write_finding(TcPage *page, const json_t *finding)
{
    const char *kind = tc_json_string(finding, "kind");
    g_autofree char *times = tc_words_times(tc_json_count(finding, "count")),
                    *distance = tc_words_count(tc_json_count(finding, "distance"), NULL);
    tc_page_write(page, TC_PLAIN, "    %s, %s", kind, times);
    if (json_object_get(finding, "distance"))
        tc_page_write(page, TC_PLAIN, ", first at distance %s", distance);
    tc_page_end_line(page);
    write_access(page, json_object_get(finding, "first"), g_str_has_suffix(kind, "write"));
    write_access(page, json_object_get(finding, "second"), g_str_has_prefix(kind, "write"));
}

static void write_variable(TcPage *page, const json_t *site, const json_t *variable)
{
    gboolean is_carried = is(variable, "class", "carried");
    page->indent = 4;
    tc_page_write(page, is_carried ? TC_BAD : TC_STRONG, "  %s", tc_json_string(variable, "name"));
    tc_page_write(page, TC_PLAIN, ": %s", tc_json_string(variable, "class"));
    if (tc_json_string(variable, "operator"))
        tc_page_write(page, TC_PLAIN, " with %s", tc_json_string(variable, "operator"));
    if (tc_json_string(variable, "reason"))
        tc_page_write(page, TC_PLAIN, ", since %s", tc_json_string(variable, "reason"));
    tc_page_end_line(page);
    if (tc_json_string(variable, "remedy")) {
        page->indent = 10;
        tc_page_write(page, TC_PLAIN, "    help: %s", tc_json_string(variable, "remedy"));
        tc_page_end_line(page);
    }
    gsize i, count = 0;
    const json_t *finding;
    json_array_foreach (json_object_get(site, "findings"), i, finding)
        if (is_carried && is(finding, "variable", tc_json_string(variable, "name")) &&
            count++ < MOST_FINDINGS_SHOWN)
            write_finding(page, finding);
    if (count > MOST_FINDINGS_SHOWN) {
        tc_page_write(page, TC_FAINT, "    and %zu more, which --format json lists",
                      count - MOST_FINDINGS_SHOWN);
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

void tc_text_advice(TcPage *page, const json_t *check)
{
    write_code(page, tc_json_string(check, "directive"));
    write_code(page, tc_json_string(check, "task_directive"));
    gsize i;
    const json_t *change;
    json_array_foreach (json_object_get(check, "changes"), i, change) {
        page->indent = 4;
        tc_page_write(page, TC_PLAIN, "  - %s", json_string_value(change));
        tc_page_end_line(page);
    }
}

static void write_site(TcPage *page, const json_t *site)
{
    g_autofree char *where = tc_text_where(site),
                    *instances =
                        tc_words_count(tc_json_count(site, "checked_instances"), "instance"),
                    *tasks = tc_words_count(tc_json_count(site, "checked_tasks"), "task");
    page->indent = 2;
    tc_page_write(page, TC_STRONG, "%s", tc_json_string(site, "name"));
    tc_page_write(page, TC_PLAIN, " at %s: ", where);
    tc_page_write(page, style_of(site), "%s", verdict_words(site));
    if (style_of(site) == TC_GOOD)
        tc_page_write(page, TC_PLAIN, "; %s seen on this input, in %s and %s",
                      is(site, "verdict", "independent") ? "none" : "no other dependence",
                      instances, tasks);
    else if (tc_json_string(site, "command"))
        tc_page_write(page, TC_PLAIN, ", as seen with %s", tc_json_string(site, "command"));
    tc_page_end_line(page);
    gsize i;
    const json_t *item;
    json_array_foreach (json_object_get(site, "variables"), i, item)
        write_variable(page, site, item);
    json_array_foreach (json_object_get(site, "edits"), i, item) {
        if (!json_object_get(item, "before_line") ||
            !strstr(tc_json_string(item, "text"), "omp parallel"))
            continue;
        tc_page_write(page, TC_PLAIN,
                      "  Before line %u:", (guint)tc_json_count(item, "before_line"));
        tc_page_end_line(page);
    }
    tc_text_advice(page, site);
    tc_page_skip(page);
}

static void point_to_patch(TcPage *page, const json_t *sites)
{
    for (gsize i = 0; i < json_array_size(sites); i++) {
        if (!json_object_get(json_array_get(sites, i), "directive"))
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
    const json_t *sites = json_object_get(report, "sites"), *site;
    gsize i;
    if (json_array_size(sites)) {
        write_headline(page, sites);
        write_overview(page, sites);
        json_array_foreach (sites, i, site)
            if (!brief && (!is(site, "verdict", "not-checked") ||
                           json_array_size(json_object_get(site, "variables"))))
                write_site(page, site);
        point_to_patch(page, sites);
        tc_text_run(page, report, tc_json_real(json_object_get(report, "program"), "seconds"));
    } else {
        tc_page_write(page, TC_STRONG, "There is no result.");
        tc_page_end_line(page);
    }
    tc_text_diagnoses(page, report, brief);
}

void tc_text_site_check(TcPage *page, const json_t *site)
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
    tc_text_advice(page, check);
}
