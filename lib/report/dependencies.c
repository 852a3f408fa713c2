#include "lib/report/dependencies.h"

#include "lib/depend/directive.h"
#include "lib/depend/verdict.h"
#include "lib/depend/verdicts.h"
#include "lib/diagnose/checks.h"
#include "lib/report/run.h"

#include <string.h>

/* The file may have been edited since, so a site that has moved is known by its name. */
static const char *schedule_for(const json_t *verdict, const json_t *suitability)
{
    guint64 focus = tc_json_count(json_object_get(suitability, "model"), "focus_threads");
    const json_t *site, *match = NULL, *prediction;
    gsize i;
    json_array_foreach (json_object_get(suitability, "sites"), i, site)
        if (json_equal(json_object_get(site, "name"), json_object_get(verdict, "name")) &&
            json_equal(json_object_get(site, "file"), json_object_get(verdict, "file")) &&
            (!match || tc_json_count(site, "line") == tc_json_count(verdict, "line")))
            match = site;
    json_array_foreach (json_object_get(match, "predictions"), i, prediction)
        if (tc_json_count(prediction, "threads") == focus)
            return tc_json_string(prediction, "schedule");
    return NULL;
}

static int in_source_order(gconstpointer first, gconstpointer second)
{
    const TcPlace *a = (*(TcSite *const *)first)->place, *b = (*(TcSite *const *)second)->place;
    int order = g_strcmp0(a->file, b->file);
    return order ? order : (a->line > b->line) - (a->line < b->line);
}

/* Other checks can add to what this one found, but a run that proves nothing is reported so. */
static json_t *verdict_for(const TcSite *site, const json_t *verdicts, const json_t *of_project)
{
    json_t *own = tc_verdicts_find(verdicts, site->place),
           *all = json_array_get(of_project, site->index);
    if (!own)
        return tc_verdict_unchecked(site->place, "site-not-checked", "no check of it was stored");
    if (!json_is_object(all) || tc_verdict_is(own, "dependent") ||
        (tc_verdict_is(own, "not-checked") && !tc_verdict_is(all, "dependent")))
        return json_incref(own);
    if (!tc_verdict_is(all, "dependent"))
        json_object_del(all, "command");
    json_object_set(all, "checked_instances", json_object_get(own, "checked_instances"));
    json_object_set(all, "checked_tasks", json_object_get(own, "checked_tasks"));
    return json_incref(all);
}

static json_t *describe_site(const TcSite *site, json_t *verdict, const json_t *suitability,
                             GPtrArray *diagnoses)
{
    json_object_set_new(verdict, "instances",
                        json_integer((json_int_t)MAX(site->instances,
                                                     tc_json_count(verdict, "checked_instances"))));
    tc_directive_complete(verdict, schedule_for(verdict, suitability));
    if (tc_json_string(verdict, "cause"))
        tc_check_unchecked_site(diagnoses, site->place, tc_json_string(verdict, "cause"),
                                tc_json_string(verdict, "reason"));
    json_object_del(verdict, "cause");
    return verdict;
}

json_t *tc_dependencies_report(TcResult *result, const json_t *of_project,
                               const json_t *suitability)
{
    g_autoptr(json_t) verdicts = tc_verdicts_of(result);
    g_autoptr(GPtrArray) diagnoses = tc_check_dependencies(result);
    g_autoptr(GPtrArray) order = g_ptr_array_copy(result->recording->sites, NULL, NULL);
    g_ptr_array_set_free_func(order, NULL);
    g_ptr_array_sort(order, in_source_order);
    json_t *sites = json_array();
    for (guint i = 0; i < order->len; i++)
        if (((TcSite *)order->pdata[i])->instances)
            json_array_append_new(sites,
                                  describe_site(order->pdata[i],
                                                verdict_for(order->pdata[i], verdicts, of_project),
                                                suitability, diagnoses));
    tc_diagnoses_rank(diagnoses, json_array_size(sites) > 0);
    json_t *report = tc_report_new("dependencies", diagnoses);
    json_object_set_new(report, "run", tc_report_run(result));
    json_object_set_new(report, "program",
                        json_pack("{so}", "seconds", tc_json_number(result->seconds)));
    json_object_set_new(report, "sites", sites);
    return report;
}

json_t *tc_dependencies_brief(const json_t *verdict, const char *schedule)
{
    static const char *const shown[] = {"verdict",        "command", "directive",
                                        "task_directive", "changes", "variables"};
    g_autoptr(json_t) whole = json_deep_copy(verdict);
    tc_directive_complete(whole, schedule);
    json_t *brief = json_object();
    for (gsize i = 0; i < G_N_ELEMENTS(shown); i++)
        if (json_object_get(whole, shown[i]))
            json_object_set(brief, shown[i], json_object_get(whole, shown[i]));
    return brief;
}
