#include "lib/survey/routines.h"

#include "lib/survey/members.h"

struct TcSiteSamples {
    const TcSamples *samples;
    TcMembership *membership;
    GHashTable *nodes; /* by site: their indexes, rising */
    guint *places;     /* for each node: scratch for copy_below */
};

static void add_node(TcSiteSamples *sorted, const TcSite *site, guint index)
{
    GArray *nodes = g_hash_table_lookup(sorted->nodes, site);
    if (!nodes) {
        nodes = g_array_new(FALSE, FALSE, sizeof(guint));
        g_hash_table_insert(sorted->nodes, (gpointer)site, nodes);
    }
    /* A site may be open inside itself. */
    if (!nodes->len || g_array_index(nodes, guint, nodes->len - 1) != index)
        g_array_append_val(nodes, index);
}

TcSiteSamples *tc_site_samples_new(const TcSamples *samples, const TcRecording *recording)
{
    TcSiteSamples *sorted = g_new(TcSiteSamples, 1);
    *sorted =
        (TcSiteSamples){samples, tc_membership_new(samples, recording),
                        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref),
                        g_new0(guint, samples->nodes->len)};
    for (guint i = 0; i < samples->nodes->len; i++) {
        const TcCallRoot *root =
            &g_array_index(samples->roots, TcCallRoot, tc_call_node(samples, i)->root);
        for (const TcContext *context =
                 tc_recording_context_of(recording, root->beacon, root->context);
             context; context = context->parent)
            add_node(sorted, context->site, i);
    }
    return sorted;
}

void tc_site_samples_free(TcSiteSamples *sorted)
{
    tc_membership_free(sorted->membership);
    g_hash_table_unref(sorted->nodes);
    g_free(sorted->places);
    g_free(sorted);
}

/* Copies what lies below the function called `holder`, or with NULL all of it. */
static guint64 copy_below(TcSiteSamples *sorted, const TcSite *site, const GArray *nodes,
                          const char *holder, TcSamples *inside)
{
    const guint outside = 0, skipped = G_MAXUINT;
    guint *places = sorted->places; /* from 1 */
    guint64 count = 0;
    for (guint k = 0; k < nodes->len; k++) {
        const guint i = g_array_index(nodes, guint, k);
        const TcCallNode *node = tc_call_node(sorted->samples, i);
        guint above = node->parent == i ? outside : places[node->parent];
        if (above == skipped || (node->code && tc_code_is_recorder(node->code)))
            places[i] = skipped;
        else if (above == outside || !node->code)
            places[i] = node->code ? g_strcmp0(node->code->function, holder) == 0 : !holder;
        else if (node->code->is_loop ||
                 (above == 1 && g_strcmp0(node->code->function, holder) == 0))
            places[i] = above;
        else
            places[i] = 1 + tc_samples_child(inside, above - 1, node->code);
        if (places[i] != outside && places[i] != skipped &&
            !(node->samples && tc_membership_is_stray(sorted->membership, site, i))) {
            tc_call_node(inside, places[i] - 1)->self += node->self;
            count += node->samples;
        }
    }
    return count;
}

TcSiteRoutines tc_site_routines(TcSiteSamples *sorted, const TcSite *site)
{
    const GArray *nodes = g_hash_table_lookup(sorted->nodes, site);
    g_autoptr(TcSamples) inside = tc_samples_new();
    tc_samples_root(inside, (TcCallRoot){0});
    /* A site that is begun by a wrapper is in no one function. */
    TcSiteRoutines routines = {
        .samples = nodes && site->place->function
                       ? copy_below(sorted, site, nodes, site->place->function, inside)
                       : 0};
    if (nodes && !routines.samples)
        routines.samples = copy_below(sorted, site, nodes, NULL, inside);
    tc_samples_add_up(inside);
    routines.times = tc_totals_by_code(inside);
    for (guint i = 0; i < routines.times->len; i++) {
        g_array_index(routines.times, TcCodeTime, i).self /= tc_call_node(inside, 0)->total;
        g_array_index(routines.times, TcCodeTime, i).total /= tc_call_node(inside, 0)->total;
    }
    return routines;
}

double tc_site_loop_share(const TcSiteSamples *sorted, const TcSite *site, guint line)
{
    const GArray *nodes = g_hash_table_lookup(sorted->nodes, site);
    guint64 all = 0, inside = 0;
    for (guint i = 0; nodes && i < nodes->len; i++) {
        const TcCallNode *node = tc_call_node(sorted->samples, g_array_index(nodes, guint, i));
        all += node->samples;
        const TcCallNode *around = node;
        while (around->code && !(around->code->is_loop && around->code->line == line))
            around = tc_call_node(sorted->samples, around->parent);
        inside += around->code ? node->samples : 0;
    }
    return all < TC_FEWEST_SITE_SAMPLES ? 1 : (double)inside / (double)all;
}
