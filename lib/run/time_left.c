#include "lib/run/time_left.h"

#include "lib/base/each.h"

#include <math.h>

static TcNativeSite *named_as(GHashTable *sites, const TcSite *site)
{
    const char *name = site->place->name ? site->place->name : "";
    if (!g_hash_table_contains(sites, name))
        g_hash_table_insert(sites, g_strdup(name), g_new0(TcNativeSite, 1));
    return g_hash_table_lookup(sites, name);
}

GHashTable *tc_native_sites(const TcRecording *recording)
{
    GHashTable *sites = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    TC_EACH (const TcSite, site, recording->sites) {
        TcNativeSite *native = named_as(sites, site);
        native->counts.instances += site->instances;
        native->counts.tasks += site->tasks;
    }
    TC_EACH (const TcContext, context, recording->contexts) {
        named_as(sites, context->site)->own_seconds += context->seconds;
        if (context->parent)
            named_as(sites, context->parent->site)->own_seconds -= context->seconds;
    }
    return sites;
}

static gboolean has_passed(GHashTable *native, GHashTable *checked)
{
    GHashTableIter each;
    g_hash_table_iter_init(&each, checked);
    for (gpointer name, data; g_hash_table_iter_next(&each, &name, &data);) {
        const TcNativeSite *site = g_hash_table_lookup(native, name);
        const TcTally *tally = data, most = site ? site->counts : (TcTally){0};
        if (tally->instances > most.instances || tally->tasks > most.tasks)
            return TRUE;
    }
    return FALSE;
}

double tc_share_checked(GHashTable *native, GHashTable *checked)
{
    double all = 0, done = 0;
    GHashTableIter each;
    g_hash_table_iter_init(&each, native);
    for (gpointer name, data; g_hash_table_iter_next(&each, &name, &data);) {
        const TcNativeSite *site = data;
        const TcTally *tally = g_hash_table_lookup(checked, name);
        /* Short instances are timed by sample, so those inside may add up to more. */
        double seconds = fmax(site->own_seconds, 0);
        all += seconds;
        if (tally && site->counts.tasks)
            done += seconds * ((double)tally->tasks / (double)site->counts.tasks);
        else if (tally && site->counts.instances)
            done += seconds * ((double)tally->instances / (double)site->counts.instances);
    }
    return all > 0 && !has_passed(native, checked) ? done / all : NAN;
}

/* The pace is that of the later half of the time since the first milestone. What comes before, the
 * program's set-up and the first translation of its code, is not repeated. */
double tc_seconds_left(const TcMilestone *milestones, guint count, double now)
{
    if (count < 2)
        return NAN;
    const TcMilestone *last = &milestones[count - 1], *from = last - 1;
    while (from->seconds > (milestones->seconds + last->seconds) / 2)
        from--;
    double pace = (last->seconds - from->seconds) / (last->share - from->share);
    double left = pace * (1 - last->share) - (now - last->seconds);
    return isfinite(left) && left > 0 ? left : NAN;
}
