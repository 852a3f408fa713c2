#include "advisor/what_if.h"

#include "advisor/options.h"
#include "advisor/suggest.h"

#include <string.h>

enum { ITERATIONS, TIME, SITE_OVERHEAD, TASK_OVERHEAD, LOCK_OVERHEAD, LOCK_CONTENTION, CHANGES };

static const double least_factor = 1e-6, most_factor = 1e6;

static GStrv given[CHANGES];

const GOptionEntry tc_what_if_options[] = {
    TC_LIST_OPTION("scale-iterations", &given[ITERATIONS], "[SITES=]F",
                   "what if these sites, or all, had F times as many iterations"),
    TC_LIST_OPTION("scale-time", &given[TIME], "[SITES=]F",
                   "what if their iterations took F times as long"),
    TC_LIST_OPTION("reduce-site-overhead", &given[SITE_OVERHEAD], "SITES",
                   "what if entering them cost nothing; SITES is a comma list of names, or all"),
    TC_LIST_OPTION("reduce-task-overhead", &given[TASK_OVERHEAD], "SITES",
                   "what if dealing their tasks cost nothing"),
    TC_LIST_OPTION("reduce-lock-overhead", &given[LOCK_OVERHEAD], "SITES",
                   "what if taking their locks cost nothing"),
    TC_LIST_OPTION("reduce-lock-contention", &given[LOCK_CONTENTION], "SITES",
                   "what if no task ever waited for a lock"),
    {0},
};

static void change(TcWhatIf *what_if, int kind, double factor)
{
    gboolean *const removals[] = {&what_if->no_site_overhead, &what_if->no_task_overhead,
                                  &what_if->no_lock_overhead, &what_if->no_lock_contention};
    if (kind <= TIME)
        *(kind == TIME ? &what_if->time : &what_if->iterations) = factor;
    else
        *removals[kind - SITE_OVERHEAD] = TRUE;
}

static gboolean change_named(const GPtrArray *labels, TcWhatIf *what_ifs, const char *name,
                             int kind, double factor)
{
    gboolean found = FALSE, all = strcmp(name, "all") == 0;
    for (guint i = 0; i < labels->len; i++) {
        if (all || strcmp(labels->pdata[i], name) == 0) {
            change(&what_ifs[i], kind, factor);
            found = TRUE;
        }
    }
    return found || all;
}

static gboolean apply(const GPtrArray *labels, TcWhatIf *what_ifs, int kind, const char *value,
                      GError **error)
{
    const char *option = tc_what_if_options[kind].long_name, *equals = strrchr(value, '=');
    g_autofree char *list = kind > TIME ? g_strdup(value)
                            : equals    ? g_strndup(value, equals - value)
                                        : g_strdup("all");
    char *rest = "";
    double factor = kind > TIME ? 1 : g_ascii_strtod(equals ? equals + 1 : value, &rest);
    if (*rest || !(factor >= least_factor && factor <= most_factor)) {
        tc_usage_error(
            error, "--%s takes a factor from 0.000001 to 1000000, as in 10 or rows=0.5, not '%s'",
            option, value);
        return FALSE;
    }
    if (change_named(labels, what_ifs, list, kind, factor)) /* a name may hold a comma */
        return TRUE;
    g_auto(GStrv) names = g_strsplit(list[0] ? list : " ", ",", -1);
    for (char **name = names; *name; name++) {
        if (!change_named(labels, what_ifs, g_strstrip(*name), kind, factor)) {
            g_autofree char *hint = tc_suggest(*name, labels, "");
            tc_usage_error(error, "--%s: no site called '%s' ran%s", option, *name, hint);
            return FALSE;
        }
    }
    return TRUE;
}

gboolean tc_what_if_read(const TcRecording *recording, TcWhatIf **what_ifs, GError **error)
{
    g_autoptr(GPtrArray) labels = g_ptr_array_new_with_free_func(g_free);
    g_autofree TcWhatIf *all = g_new(TcWhatIf, recording->sites->len + 1);
    for (guint i = 0; i < recording->sites->len; i++) {
        g_ptr_array_add(labels, tc_place_label(((TcSite *)recording->sites->pdata[i])->place));
        all[i] = TC_AS_RECORDED;
    }
    gboolean any = FALSE;
    for (int kind = 0; kind < CHANGES && labels->len; kind++)
        for (char **value = given[kind]; value && *value; value++, any = TRUE)
            if (!apply(labels, all, kind, *value, error))
                return FALSE;
    *what_ifs = any ? g_steal_pointer(&all) : NULL;
    return TRUE;
}
