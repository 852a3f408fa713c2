/* A sample is filed under the site that is open when the collector reads it, which may be a hundred
 * microseconds later. So where a site's loop can be found in the stacks, that decides instead. */
#include "lib/survey/members.h"

#include "lib/base/each.h"

struct TcMembership {
    const TcSamples *samples;
    const TcRecording *recording;
    GHashTable *of_loop; /* from a TcSampledCode to an array of the sites whose lines hold it */
    GPtrArray *distinct; /* the sites that no other shares a line with */
    gboolean *has_loop, *is_found; /* for each site */
    GPtrArray *found;
};

gboolean tc_loop_is_in_site(const TcSampledCode *loop, const TcPlace *site)
{
    return site->line < loop->line && loop->line <= site->last_line &&
           g_strcmp0(site->file, loop->file) == 0;
}

static void place_loop(TcMembership *membership, const TcSampledCode *loop)
{
    GPtrArray *sites = g_ptr_array_new();
    g_hash_table_insert(membership->of_loop, (gpointer)loop, sites);
    TC_EACH (TcSite, site, membership->distinct) {
        if (tc_loop_is_in_site(loop, site->place)) {
            g_ptr_array_add(sites, site);
            membership->has_loop[site->index] = TRUE;
        }
    }
}

/* Names that are chosen at run time make several sites of one loop. */
static GPtrArray *distinct_sites(const TcRecording *recording)
{
    g_autoptr(GHashTable) by_line = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    TC_EACH (TcSite, site, recording->sites) {
        char *line =
            g_strdup_printf("%u %s", site->place->line, site->place->file ? site->place->file : "");
        g_hash_table_insert(by_line, line, g_hash_table_contains(by_line, line) ? NULL : site);
    }
    GPtrArray *distinct = g_ptr_array_new();
    GHashTableIter all;
    g_hash_table_iter_init(&all, by_line);
    for (gpointer site; g_hash_table_iter_next(&all, NULL, &site);)
        if (site)
            g_ptr_array_add(distinct, site);
    return distinct;
}

TcMembership *tc_membership_new(const TcSamples *samples, const TcRecording *recording)
{
    TcMembership *membership = g_new(TcMembership, 1);
    *membership =
        (TcMembership){samples,
                       recording,
                       g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref),
                       distinct_sites(recording),
                       g_new0(gboolean, recording->sites->len + 1),
                       g_new0(gboolean, recording->sites->len + 1),
                       g_ptr_array_new()};
    for (guint i = 0; i < samples->nodes->len; i++) {
        const TcSampledCode *code = tc_call_node(samples, i)->code;
        if (code && code->is_loop && !g_hash_table_contains(membership->of_loop, code))
            place_loop(membership, code);
    }
    return membership;
}

void tc_membership_free(TcMembership *membership)
{
    g_hash_table_unref(membership->of_loop);
    g_ptr_array_unref(membership->distinct);
    g_free(membership->has_loop);
    g_free(membership->is_found);
    g_ptr_array_unref(membership->found);
    g_free(membership);
}

static void add(TcMembership *membership, TcSite *site)
{
    if (!membership->is_found[site->index])
        g_ptr_array_add(membership->found, site);
    membership->is_found[site->index] = TRUE;
}

const GPtrArray *tc_membership_sites(TcMembership *membership, guint node)
{
    const TcCallNode *at = tc_call_node(membership->samples, node);
    const TcCallRoot *root = &g_array_index(membership->samples->roots, TcCallRoot, at->root);
    TC_EACH (const TcSite, site, membership->found)
        membership->is_found[site->index] = FALSE;
    g_ptr_array_set_size(membership->found, 0);
    for (; at->code; at = tc_call_node(membership->samples, at->parent)) {
        if (tc_code_is_recorder(at->code))
            return NULL;
        const GPtrArray *sites = g_hash_table_lookup(membership->of_loop, at->code);
        for (guint i = 0; sites && i < sites->len; i++)
            add(membership, sites->pdata[i]);
    }
    for (const TcContext *context =
             tc_recording_context_of(membership->recording, root->beacon, root->context);
         context; context = context->parent)
        if (!membership->has_loop[context->site->index])
            add(membership, context->site);
    return membership->found;
}

gboolean tc_membership_is_stray(const TcMembership *membership, const TcSite *site, guint node)
{
    const TcPlace *place = site->place;
    if (!membership->has_loop[site->index])
        return FALSE;
    g_auto(GStrv) callees = g_strsplit(place->callees ? place->callees : "", "\n", -1);
    for (const TcCallNode *at = tc_call_node(membership->samples, node); at->code;
         at = tc_call_node(membership->samples, at->parent))
        if (at->code->is_loop ? tc_loop_is_in_site(at->code, place)
                              : at->code->function && g_strv_contains((const char *const *)callees,
                                                                      at->code->function))
            return FALSE;
    return TRUE;
}
