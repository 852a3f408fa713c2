#include "lib/report/html_project.h"

#include "lib/report/document.h"
#include "lib/report/html_links.h"
#include "lib/report/html_pictures.h"
#include "lib/report/html_plan.h"

#include <math.h>
#include <string.h>

/* Room on the page, which the sites share equally, and the least that each gets. */
enum { SOURCE_BYTES = 200000, FEWEST_SOURCE_BYTES = 600, ROUTINES = 2000, FEWEST_ROUTINES = 8 };
enum { FINDINGS = 200, MOST_SURVEY_ROWS = 300 };

/* Shares are shown in whole percent, and a tiny one written in full takes the most room. */
static const double share_steps = 1e4;

static void round_losses(json_t *predictions)
{
    gsize i;
    const char *kind;
    json_t *prediction, *share;
    json_array_foreach (predictions, i, prediction)
        json_object_foreach (json_object_get(prediction, "losses"), kind, share)
            json_real_set(share, round(json_real_value(share) * share_steps) / share_steps);
}

static void add_predictions(json_t *owner, const json_t *from, json_t *schedule)
{
    json_t *predictions = json_object_get(from, "predictions");
    round_losses(predictions);
    if (!json_object_get(owner, "alternatives"))
        json_object_set_new(owner, "alternatives", json_array());
    json_array_append_new(json_object_get(owner, "alternatives"),
                          json_pack("{sO sO}", "schedule", schedule, "predictions", predictions));
}

void tc_report_add_alternative(TcReport *report, const TcReport *other)
{
    json_t *schedule = json_object_get(json_object_get(other, "model"), "schedule"), *site;
    gsize i;
    add_predictions(json_object_get(report, "program"), json_object_get(other, "program"),
                    schedule);
    json_array_foreach (json_object_get(report, "sites"), i, site) {
        const json_t *same = json_array_get(json_object_get(other, "sites"), i);
        add_predictions(site, same, schedule);
        tc_report_merge_directives(site, same);
    }
}

gsize tc_report_site_count(const TcReport *report)
{
    return json_array_size(json_object_get(report, "sites"));
}

gboolean tc_report_suits_tasks(const TcReport *report)
{
    gsize i;
    const json_t *site;
    json_array_foreach (json_object_get(report, "sites"), i, site)
        if (json_is_true(json_object_get(site, "suits_tasks")))
            return TRUE;
    return FALSE;
}

static void cut_list(json_t *owner, const char *member, gsize most)
{
    json_t *list = json_object_get(owner, member);
    if (json_array_size(list) <= most)
        return;
    g_autofree char *omitted = g_strconcat("omitted_", member, NULL);
    json_object_set_new(owner, omitted, json_integer((json_int_t)(json_array_size(list) - most)));
    while (json_array_size(list) > most)
        json_array_remove(list, json_array_size(list) - 1);
}

/* What no clause removes comes first, so that it outlasts the cut. */
static void cut_findings(json_t *check, gsize most)
{
    g_autoptr(GHashTable) carried = g_hash_table_new(g_str_hash, g_str_equal);
    json_t *findings = json_object_get(check, "findings"), *each;
    gsize i, placed = 0;
    json_array_foreach (json_object_get(check, "variables"), i, each)
        if (g_str_equal(tc_json_string(each, "class"), "carried"))
            g_hash_table_add(carried, (gpointer)tc_json_string(each, "name"));
    json_array_foreach (findings, i, each) {
        if (g_hash_table_contains(carried, tc_json_string(each, "variable"))) {
            json_array_insert(findings, placed++, each);
            json_array_remove(findings, i + 1);
        }
    }
    cut_list(check, "findings", most);
}

static void cut_excerpt(json_t *excerpt, gsize most)
{
    const char *source = tc_json_string(excerpt, "source");
    if (!source || strlen(source) <= most)
        return;
    const char *last = memrchr(source, '\n', most);
    json_object_set_new(excerpt, "source", json_stringn(source, last ? last + 1 - source : 0));
    json_object_set_new(excerpt, "cut", json_true());
}

TcReport *tc_project_report_new(void)
{
    g_autoptr(GPtrArray) none = tc_diagnoses_new();
    return tc_report_new("project", none);
}

void tc_project_report_add(TcReport *project, TcReport *report)
{
    json_object_set(project, tc_json_string(report, "report"), report);
}

gboolean tc_project_report_has(const TcReport *project, const char *kind)
{
    return json_object_get(project, kind) != NULL;
}

void tc_project_report_finish(TcReport *project)
{
    tc_link_reports(project);
    tc_plan_report_drop_evidence(json_object_get(project, "plan"));
    tc_plan_report_compare(json_object_get(project, "plan"),
                           json_object_get(project, "suitability"));
    const json_t *sites = json_object_get(json_object_get(project, "suitability"), "sites");
    gsize i, count = json_array_size(sites);
    json_t *site, *checks = json_object_get(json_object_get(project, "dependencies"), "sites");
    json_array_foreach (sites, i, site) {
        cut_findings(json_object_get(site, "dependences"), MAX(FINDINGS / count, 1));
        json_object_del(site, "schedules"); /* its alternatives say more */
        round_losses(json_object_get(site, "predictions"));
        cut_list(site, "routines", MAX(ROUTINES / count, FEWEST_ROUTINES));
        cut_excerpt(json_object_get(site, "excerpt"),
                    MAX(SOURCE_BYTES / count, FEWEST_SOURCE_BYTES));
    }
    json_array_foreach (checks, i, site)
        cut_findings(site, MAX(FINDINGS / json_array_size(checks), 1));
    cut_list(json_object_get(project, "survey"), "functions", MOST_SURVEY_ROWS);
    cut_list(json_object_get(project, "survey"), "loops", MOST_SURVEY_ROWS);
}
