#include "lib/report/html_links.h"

#include "lib/report/counterparts.h"
#include "lib/report/html_plan.h"

#include <math.h>
#include <string.h>

#define PLAIN_MODULES "plain_modules"

/* Sets `member` of each of `these` to the index of its counterpart in `others`. */
static void link_namesakes(const json_t *these, const json_t *others, const char *member)
{
    gsize i;
    json_t *each;
    json_array_foreach (these, i, each) {
        gssize other = tc_nearest_site(others, each);
        if (other >= 0 && tc_nearest_site(these, json_array_get(others, other)) == (gssize)i)
            json_object_set_new(each, member, json_integer(other));
    }
}

/* A site's verdict may come from an older check than the newest, which is then shown as well if it
 * says something else. */
static void drop_repeated_check(json_t *checks, const json_t *verdict)
{
    gssize same = verdict ? tc_nearest_site(checks, verdict) : -1;
    const json_t *check = same >= 0 ? json_array_get(checks, same) : NULL;
    if (check && tc_site_distance(check, verdict) == 0 &&
        json_equal(json_object_get(check, "verdict"), json_object_get(verdict, "verdict")) &&
        json_equal(json_object_get(check, "variables"), json_object_get(verdict, "variables")))
        json_array_remove(checks, same);
}

void tc_report_note_plain_modules(TcReport *survey, const TcResult *result)
{
    json_t *paths = json_object();
    for (guint i = 0; i < result->samples->nodes->len; i++) {
        const TcSampledCode *code = tc_call_node(result->samples, i)->code;
        if (code && code->is_loop && code->module->is_unannotated &&
            !code->module->is_compiled_out) {
            g_autofree char *path = g_utf8_make_valid(code->module->path, -1);
            json_object_set_new(paths, path, json_true());
        }
    }
    json_object_set_new(survey, PLAIN_MODULES, paths);
}

static gboolean in_same_function(const json_t *site, const json_t *loop)
{
    const char *function = tc_json_string(site, "function");
    return (!function || g_strcmp0(function, tc_json_string(loop, "function")) == 0) &&
           strcmp(tc_json_base_name(site), tc_json_base_name(loop)) == 0;
}

/* The index of the innermost site whose lines hold the loop. A JSON null if there is none but a
 * site nearby has no known lines, and otherwise NULL. */
static json_t *site_around(const json_t *sites, const json_t *loop, gboolean is_plain)
{
    guint64 line = tc_json_count(loop, "line"), least = G_MAXUINT64;
    gsize i, found = 0;
    gboolean is_unknown = !line;
    const json_t *site;
    json_array_foreach (sites, i, site) {
        if (!in_same_function(site, loop))
            continue;
        guint64 first = tc_json_count(site, is_plain ? "plain_line" : "line"),
                end = tc_json_count(site, is_plain ? "plain_end_line" : "last_line");
        is_unknown |= !end;
        if (first <= line && line < end && end - first < least) {
            least = end - first;
            found = i;
        }
    }
    return least < G_MAXUINT64 ? json_integer((json_int_t)found) : is_unknown ? json_null() : NULL;
}

/* `parallelize` timed an annotated copy of the source, but its plan has the lines that it surveyed.
 * If it surveyed a copy too, that has the original's path at the end of its own. */
static void link_by_plan(json_t *loop, const json_t *planned)
{
    const char *surveyed = tc_json_string(loop, "file");
    gsize i;
    const json_t *each;
    json_array_foreach (planned, i, each) {
        const char *file = tc_json_string(each, "file");
        if (tc_json_count(each, "line") != tc_json_count(loop, "line") || !file || !surveyed ||
            !g_str_has_suffix(surveyed, file))
            continue;
        json_object_update_new(loop, json_pack("{sI sO*}", "planned", (json_int_t)i, "site",
                                               json_object_get(each, "site")));
        return;
    }
}

/* `planned` is NULL unless the sites are those of `parallelize`. */
static void link_loops(const json_t *survey, const char *list, const json_t *sites,
                       const json_t *planned)
{
    gsize i;
    json_t *row;
    json_array_foreach (json_object_get(survey, list), i, row) {
        if (!tc_json_is(row, "kind", "loop"))
            continue;
        const json_t *plain =
            json_object_get(json_object_get(survey, PLAIN_MODULES), tc_json_string(row, "module"));
        json_t *site = planned ? NULL : site_around(sites, row, plain != NULL);
        if (site)
            json_object_set_new(row, "site", site);
        link_by_plan(row, planned);
    }
}

void tc_link_reports(TcReport *project)
{
    json_t *sites = json_object_get(json_object_get(project, "suitability"), "sites"),
           *checks = json_object_get(json_object_get(project, "dependencies"), "sites"),
           *plan = json_object_get(project, "plan"), *survey = json_object_get(project, "survey"),
           *site;
    g_autoptr(json_t) planned = json_array();
    json_array_extend(planned, json_object_get(plan, "loops"));
    json_array_extend(planned, json_object_get(plan, "left"));
    link_namesakes(planned, sites, "site");
    link_namesakes(sites, json_object_get(json_object_get(project, "verify"), "sites"),
                   "verify_site");
    link_loops(survey, "loops", sites, tc_plan_report_is_tried(plan) ? planned : NULL);
    link_loops(survey, "tree", sites, tc_plan_report_is_tried(plan) ? planned : NULL);
    json_object_del(survey, PLAIN_MODULES);
    gsize i;
    json_array_foreach (sites, i, site) {
        drop_repeated_check(checks, json_object_get(site, "dependences"));
        json_object_del(site, "plain_line");
        json_object_del(site, "plain_end_line");
    }
}
