#include "lib/survey/routines.h"

static gboolean is_in_site(const TcRecording *recording, const TcCallRoot *root, const TcSite *site)
{
    const TcContext *context = tc_recording_context_of(recording, root->beacon, root->context);
    while (context && context->site != site)
        context = context->parent;
    return context != NULL;
}

static gboolean is_recorder(const TcCode *code)
{
    const char *name = code->function ? code->function : "";
    return g_str_has_suffix(code->module->path, "/threadcast-recorder.so") ||
           g_str_has_prefix(name, "threadcast_") || g_str_has_prefix(name, "annotate_");
}

/* Copies what lies below the function called `holder`, or with NULL all of it. */
static guint64 copy_below(const TcSamples *samples, const gboolean *wanted_roots,
                          const char *holder, TcSamples *inside)
{
    const guint outside = 0, skipped = G_MAXUINT;
    g_autofree guint *places = g_new0(guint, samples->nodes->len + 1); /* from 1 */
    guint64 count = 0;
    for (guint i = 0; i < samples->nodes->len; i++) {
        const TcCallNode *node = tc_call_node(samples, i);
        guint above = places[node->parent];
        if (!wanted_roots[node->root] || above == skipped ||
            (node->code && is_recorder(node->code)))
            places[i] = skipped;
        else if (above == outside || !node->code)
            places[i] = node->code ? g_strcmp0(node->code->function, holder) == 0 : !holder;
        else if (node->code->is_loop ||
                 (above == 1 && g_strcmp0(node->code->function, holder) == 0))
            places[i] = above;
        else
            places[i] = 1 + tc_samples_child(inside, above - 1, node->code);
        if (places[i] != outside && places[i] != skipped) {
            tc_call_node(inside, places[i] - 1)->self += node->self;
            count += node->samples;
        }
    }
    return count;
}

TcRoutines tc_routines_of(const TcSamples *samples, const TcRecording *recording,
                          const TcSite *site)
{
    g_autofree gboolean *wanted = g_new0(gboolean, samples->roots->len + 1);
    gboolean any = FALSE;
    for (guint i = 0; i < samples->roots->len; i++)
        any |= wanted[i] =
            is_in_site(recording, &g_array_index(samples->roots, TcCallRoot, i), site);
    g_autoptr(TcSamples) inside = tc_samples_new();
    tc_samples_root(inside, (TcCallRoot){0});
    /* A site that is begun by a wrapper is in no one function. */
    TcRoutines routines = {.samples =
                               any && site->place->function
                                   ? copy_below(samples, wanted, site->place->function, inside)
                                   : 0};
    if (any && !routines.samples)
        routines.samples = copy_below(samples, wanted, NULL, inside);
    tc_samples_add_up(inside);
    routines.times = tc_totals_by_code(inside);
    for (guint i = 0; i < routines.times->len; i++) {
        g_array_index(routines.times, TcCodeTime, i).self /= tc_call_node(inside, 0)->total;
        g_array_index(routines.times, TcCodeTime, i).total /= tc_call_node(inside, 0)->total;
    }
    return routines;
}
