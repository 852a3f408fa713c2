#include "lib/plan/poor_sites.h"

#include "lib/base/each.h"
#include "lib/plan/hot_loops.h"
#include "lib/result/checks.h"
#include "lib/store/project.h"

static gboolean has_site(const TcSamples *samples)
{
    for (guint i = 0; i < samples->nodes->len; i++)
        if (tc_call_node(samples, i)->code && tc_call_node(samples, i)->code->site)
            return TRUE;
    return FALSE;
}

static TcResult *open_newest(const char *project, const char *kind)
{
    g_autofree char *path = tc_project_find_result(project, kind, NULL);
    return path ? tc_result_open(path, NULL, NULL, NULL) : NULL;
}

static void add(GHashTable *sites, const char *name, TcLoopNature nature)
{
    if (name && *name)
        g_hash_table_insert(sites, g_strdup(name), GUINT_TO_POINTER(nature));
}

GHashTable *tc_poor_sites(const char *project, const TcResult *survey)
{
    GHashTable *sites = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    if (!has_site(survey->samples))
        return sites;
    g_autoptr(TcResult) timed = open_newest(project, "suitability"),
                        checked = open_newest(project, "dependencies");
    if (timed)
        TC_EACH (const TcSite, site, timed->recording->sites)
            if (site->instances == site->outermost && site->tasks < TC_FEW_TASKS * site->instances)
                add(sites, site->place->name, TC_NATURE_FEW_ITERATIONS);
    g_autoptr(TcCheck) check = checked ? tc_project_check(project, checked) : NULL;
    if (check)
        TC_EACH (const TcVerdict, verdict, check->verdicts)
            if (tc_verdict_outcome(verdict) == TC_OUTCOME_DEPENDENT)
                add(sites, verdict->name, TC_NATURE_DEPENDENT);
    return sites;
}
