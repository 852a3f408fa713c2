#include "lib/report/html_document.h"

#include "lib/report/html_answer.h"
#include "lib/report/html_figures.h"
#include "lib/report/text.h"

#include <string.h>

/* A copy. A lone report becomes a project that holds only it. */
static json_t *as_project(const json_t *report)
{
    const char *kind = tc_json_string(report, "report");
    if (strcmp(kind, "project") == 0)
        return json_deep_copy(report);
    return json_pack("{ss s[] sO? sO? so}", "report", "project", "diagnoses", "contains_source",
                     json_object_get(report, "contains_source"), "redacted",
                     json_object_get(report, "redacted"), kind, json_deep_copy(report));
}

static void add_command_lines(json_t *project)
{
    const char *kind;
    json_t *report;
    json_object_foreach (project, kind, report) {
        json_t *run = json_object_get(report, "run");
        g_autofree char *line = tc_text_command(run);
        if (run)
            json_object_set_new(run, "command_line", json_string(line));
    }
}

static void mark_measurements(const json_t *verify)
{
    gsize i, k;
    json_t *site, *row;
    json_array_foreach (json_object_get(verify, "sites"), i, site)
        json_array_foreach (json_object_get(site, "measurements"), k, row)
            json_object_set_new(row, "in_range", json_boolean(tc_measurement_is_in_range(row)));
}

static void add_means(const json_t *rows)
{
    gsize i;
    json_t *row;
    json_array_foreach (rows, i, row)
        json_object_set_new(
            row, "mean_seconds",
            tc_json_number(tc_json_real(row, "seconds") / (double)tc_json_count(row, "count")));
}

static void add_to(json_t *row, const json_t *other, const char *member)
{
    json_object_set_new(row, member,
                        json_real(tc_json_real(row, member) + tc_json_real(other, member)));
}

/* A function's self time includes that of its own loops, in the tree as in the list of functions.
 */
static void count_loops_as_self(const json_t *tree)
{
    g_autoptr(GPtrArray) functions = g_ptr_array_new(); /* the innermost one down to each depth */
    gsize i;
    json_t *row;
    json_array_foreach (tree, i, row) {
        guint depth = (guint)tc_json_count(row, "depth");
        gboolean is_loop = tc_json_is(row, "kind", "loop");
        g_ptr_array_set_size(functions, (gint)depth);
        json_t *function = !is_loop ? row : depth ? functions->pdata[depth - 1] : NULL;
        g_ptr_array_add(functions, function);
        if (is_loop && function) {
            add_to(function, row, "self_share");
            add_to(function, row, "self_seconds");
        }
    }
}

json_t *tc_html_document(const json_t *report)
{
    json_t *project = as_project(report);
    add_command_lines(project);
    mark_measurements(json_object_get(project, "verify"));
    add_means(json_object_get(json_object_get(project, "tasks"), "tasks"));
    add_means(json_object_get(json_object_get(project, "tasks"), "frames"));
    count_loops_as_self(json_object_get(json_object_get(project, "survey"), "tree"));
    tc_html_add_answers(project);
    json_object_set_new(project, "figures", tc_html_figures(project));
    return project;
}
