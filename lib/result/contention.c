#include "lib/result/contention.h"

#include "lib/base/each.h"
#include "lib/result/library_calls.h"
#include "lib/result/sharing.h"
#include "lib/survey/members.h"

#include <math.h>

/* One may be a first call, or an accident. */
enum { FEWEST_SAMPLES = 2 };

typedef struct {
    double seconds, calls, samples;
    double most; /* the seconds of the one stack that is named */
    guint node;
    const char *call;
} Tally;

typedef struct {
    double seconds;
    gboolean frees;
    Tally tallies[TC_CAUSES];
} SiteTally;

/* The library routine that a stack is in. */
typedef struct {
    const TcLibraryCall *call; /* may be NULL */
    const char *name;
    gboolean maps, frees;
} Inside;

static Inside *find_library_calls(const TcSamples *samples)
{
    Inside *all = g_new0(Inside, samples->nodes->len + 1);
    g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < samples->nodes->len; i++) {
        const TcCallNode *node = tc_call_node(samples, i);
        const TcLibraryCall *call = NULL;
        if (!node->code)
            continue;
        if (!g_hash_table_lookup_extended(known, node->code, NULL, (gpointer *)&call))
            g_hash_table_insert(known, (gpointer)node->code,
                                (gpointer)(call = tc_library_call(node->code)));
        Inside *inside = &all[i];
        *inside = all[node->parent];
        /* The last owner's release runs a destructor, which is no count. */
        if (inside->call && inside->call->kind == TC_CAUSE_OWNER_COUNTS && !node->code->inlined)
            inside->call = NULL;
        if (call && !inside->call)
            *inside = (Inside){call, node->code->function, FALSE, FALSE};
        inside->maps |= call && call->kind == TC_CAUSE_MAPPINGS;
        inside->frees |= call && tc_library_call_frees(node->code->function);
    }
    return all;
}

static void count(Tally *tally, const TcCallNode *node, guint index, double seconds,
                  const Inside *inside)
{
    if (seconds <= 0)
        return;
    tally->seconds += seconds;
    tally->samples += (double)node->samples;
    tally->calls += inside->call && inside->call->seconds > 0 ? seconds / inside->call->seconds : 0;
    if (seconds > tally->most) {
        tally->most = seconds;
        tally->node = index;
        tally->call = inside->call ? inside->name : NULL;
    }
}

static void add_node(SiteTally *site, const TcCallNode *node, guint index, const Inside *inside)
{
    TcCauseKind kind = inside->call ? inside->call->kind : TC_CAUSES;
    double kernel = inside->maps ? node->self : kind == TC_CAUSE_STREAM ? 0 : node->kernel;
    site->seconds += node->self;
    site->frees |= inside->frees;
    count(&site->tallies[inside->maps ? TC_CAUSE_MAPPINGS : TC_CAUSE_FAULTS], node, index, kernel,
          inside);
    if (kind != TC_CAUSES)
        count(&site->tallies[kind], node, index, node->self - kernel, inside);
}

/* Where tasks give memory back, the faults that bring it in again queue behind those changes. */
static void settle_kernel(SiteTally *tally, const TcPlace *place, gboolean sees_calls)
{
    Tally *faults = &tally->tallies[TC_CAUSE_FAULTS],
          *mappings = &tally->tallies[TC_CAUSE_MAPPINGS];
    gboolean frees = tally->frees || (place->callees && tc_library_call_frees(place->callees));
    if (mappings->samples < FEWEST_SAMPLES && (sees_calls || !frees))
        return;
    if (mappings->most <= 0)
        mappings->node = faults->node;
    mappings->seconds += faults->seconds;
    mappings->samples += faults->samples;
    *faults = (Tally){0};
}

static void settle(TcContention *contention, const SiteTally *site, const TcSamples *samples)
{
    for (TcCauseKind kind = 0; kind < TC_CAUSES; kind++) {
        const Tally *tally = &site->tallies[kind];
        if (tally->samples < FEWEST_SAMPLES)
            continue;
        contention->causes[kind] =
            (TcCause){.share = tally->seconds / site->seconds,
                      .rate = tally->calls / site->seconds,
                      .call = kind == TC_CAUSE_OWNER_COUNTS ? NULL : tally->call};
        tc_cause_locate(&contention->causes[kind], samples, tally->node, NULL);
    }
    /* Making an object takes longer than counting its owners, so these are the tasks' own. */
    TcCause *counts = &contention->causes[TC_CAUSE_OWNER_COUNTS];
    if (contention->causes[TC_CAUSE_ALLOCATOR].share > counts->share)
        counts->bytes = TC_UNSHARED_BYTES;
}

TcContention *tc_result_contention(const TcResult *result)
{
    const TcSamples *samples = result->samples;
    const GPtrArray *sites = result->recording->sites;
    TcContention *all = g_new0(TcContention, sites->len + 1);
    g_autofree SiteTally *tallies = g_new0(SiteTally, sites->len + 1);
    g_autofree double *seconds = g_new0(double, sites->len + 1);
    g_autofree Inside *inside = find_library_calls(samples);
    g_autoptr(TcMembership) membership = tc_membership_new(samples, result->recording);
    for (guint i = 0; i < samples->nodes->len; i++) {
        if (tc_call_node(samples, i)->self <= 0)
            continue;
        TC_EACH (const TcSite, site, tc_membership_sites(membership, i))
            add_node(&tallies[site->index], tc_call_node(samples, i), i, &inside[i]);
    }
    TC_EACH (const TcSite, site, sites) {
        settle_kernel(&tallies[site->index], site->place, !result->manifest->kernel_unseen);
        settle(&all[site->index], &tallies[site->index], samples);
        seconds[site->index] = tallies[site->index].seconds;
    }
    tc_find_sharing(result, membership, seconds, all);
    return all;
}
