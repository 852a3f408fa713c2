/* A sample is filed under the site that is open when the collector reads it, which may be a hundred
 * microseconds later. So where a site's loop can be found in the stacks, that decides instead. */
#include "lib/survey/members.h"

struct TcMembership {
    const TcSamples *samples;
    const TcRecording *recording;
    GHashTable *of_loop; /* from a TcSampledCode to an array of the sites whose lines hold it */
    gboolean *has_loop;  /* for each site */
    GPtrArray *found;
};

static void place_loop(TcMembership *membership, const TcSampledCode *loop)
{
    GPtrArray *sites = g_ptr_array_new();
    g_hash_table_insert(membership->of_loop, (gpointer)loop, sites);
    for (guint i = 0; i < membership->recording->sites->len; i++) {
        TcSite *site = membership->recording->sites->pdata[i];
        const TcPlace *place = site->place;
        if (place->line < loop->line && loop->line <= place->last_line &&
            g_strcmp0(place->file, loop->file) == 0) {
            g_ptr_array_add(sites, site);
            membership->has_loop[i] = TRUE;
        }
    }
}

TcMembership *tc_membership_new(const TcSamples *samples, const TcRecording *recording)
{
    TcMembership *membership = g_new(TcMembership, 1);
    *membership =
        (TcMembership){samples, recording,
                       g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref),
                       g_new0(gboolean, recording->sites->len + 1), g_ptr_array_new()};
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
    g_free(membership->has_loop);
    g_ptr_array_unref(membership->found);
    g_free(membership);
}

static void add(GPtrArray *found, TcSite *site)
{
    if (!g_ptr_array_find(found, site, NULL))
        g_ptr_array_add(found, site);
}

const GPtrArray *tc_membership_sites(TcMembership *membership, guint node)
{
    const TcCallNode *at = tc_call_node(membership->samples, node);
    const TcCallRoot *root = &g_array_index(membership->samples->roots, TcCallRoot, at->root);
    g_ptr_array_set_size(membership->found, 0);
    for (; at->code; at = tc_call_node(membership->samples, at->parent)) {
        const GPtrArray *sites = g_hash_table_lookup(membership->of_loop, at->code);
        for (guint i = 0; sites && i < sites->len; i++)
            add(membership->found, sites->pdata[i]);
    }
    for (const TcContext *context =
             tc_recording_context_of(membership->recording, root->beacon, root->context);
         context; context = context->parent)
        if (!membership->has_loop[context->site->index])
            add(membership->found, context->site);
    return membership->found;
}
