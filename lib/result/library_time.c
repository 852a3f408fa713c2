#include "lib/result/library_time.h"

#include "lib/base/each.h"
#include "lib/result/library_calls.h"
#include "lib/result/sharing.h"

#include <math.h>
#include <string.h>

/* One may be a first call, or an accident. */
enum { FEWEST_SAMPLES = 2 };

/* Seconds, of the order of mapping a few pages, touching them and unmapping them. */
static const double briefest_mapping = 10e-6;

/* The most times that an object is taken to be counted for as long as it took to make. */
enum { COUNTS_PER_MAKING = 8 };

typedef struct {
    double seconds, calls, samples;
    double most; /* the seconds of the one stack that is named */
    guint node;
    const char *call;
} Tally;

typedef struct {
    double seconds;
    double making_shared; /* seconds */
    gboolean frees, names_fortran_io;
    Tally tallies[TC_CAUSES];
} SiteTally;

/* The library routine that a stack is in. */
typedef struct {
    const TcLibraryCall *call;    /* may be NULL */
    const TcLibraryCall *mapping; /* likewise */
    const char *name;
    gboolean frees, makes_shared;
} Inside;

static Inside *look_up(const TcSampledCode *code)
{
    const TcLibraryCall *call = tc_library_call(code);
    Inside found = {.call = call,
                    .mapping = call && call->kind == TC_CAUSE_MAPPINGS ? call : NULL,
                    .name = code->function,
                    .frees = call && code->function && tc_library_call_frees(code->function),
                    .makes_shared = code->function && tc_library_call_makes_shared(code->function)};
    return g_memdup2(&found, sizeof found);
}

static Inside *find_library_calls(const TcSamples *samples)
{
    Inside *all = g_new0(Inside, samples->nodes->len + 1);
    g_autoptr(GHashTable) known = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    for (guint i = 0; i < samples->nodes->len; i++) {
        const TcCallNode *node = tc_call_node(samples, i);
        if (!node->code)
            continue;
        Inside *own = g_hash_table_lookup(known, node->code), *inside = &all[i];
        if (!own)
            g_hash_table_insert(known, (gpointer)node->code, own = look_up(node->code));
        *inside = all[node->parent];
        /* The last owner's release runs a destructor, which is no count. */
        if (inside->call && inside->call->kind == TC_CAUSE_OWNER_COUNTS && !node->code->inlined) {
            inside->call = NULL;
            inside->makes_shared = TRUE;
        }
        if (own->call && !inside->call) {
            inside->call = own->call;
            inside->name = own->name;
        }
        inside->mapping = own->mapping ? own->mapping : inside->mapping;
        inside->frees |= own->frees;
        inside->makes_shared |= own->makes_shared;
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
    const TcLibraryCall *call = inside->mapping ? inside->mapping : inside->call;
    tally->calls += call && call->seconds > 0 ? seconds / call->seconds : 0;
    if (seconds > tally->most) {
        tally->most = seconds;
        tally->node = index;
        tally->call = inside->call ? inside->name : NULL;
    }
}

static void add_node(SiteTally *site, const TcCallNode *node, guint index, const Inside *inside)
{
    TcCauseKind kind = inside->call ? inside->call->kind : TC_CAUSES;
    double kernel = inside->mapping                                          ? node->self
                    : kind == TC_CAUSE_STREAM || kind == TC_CAUSE_FORTRAN_IO ? 0
                                                                             : node->kernel;
    site->seconds += node->self;
    site->making_shared += inside->makes_shared ? node->self : 0;
    site->names_fortran_io |= kind == TC_CAUSE_FORTRAN_IO && inside->name;
    site->frees |= inside->frees;
    count(&site->tallies[inside->mapping ? TC_CAUSE_MAPPINGS : TC_CAUSE_FAULTS], node, index,
          kernel, inside);
    if (kind != TC_CAUSES)
        count(&site->tallies[kind], node, index, node->self - kernel, inside);
}

/* libgfortran's routines jump to others that have no name, for I/O as for MATMUL. */
static void settle_fortran(SiteTally *site, const TcPlace *place)
{
    Tally *io = &site->tallies[TC_CAUSE_FORTRAN_IO];
    if (!site->names_fortran_io && !(place->callees && strstr(place->callees, "_gfortran_st_")))
        *io = (Tally){0};
}

/* Where tasks give memory back, the faults that bring it in again queue behind those changes. Calls
 * too brief to be sampled are taken to come once in a task, as far as the kernel's time allows. */
static void settle_kernel(SiteTally *tally, const TcSite *site, gboolean sees_calls)
{
    Tally *faults = &tally->tallies[TC_CAUSE_FAULTS],
          *mappings = &tally->tallies[TC_CAUSE_MAPPINGS];
    const char *callees = site->place->callees;
    gboolean frees = tally->frees || (callees && tc_library_call_frees(callees));
    if (site->seconds <= 0 || (mappings->samples < FEWEST_SAMPLES && (sees_calls || !frees)))
        return;
    if (mappings->most <= 0)
        mappings->node = faults->node;
    mappings->seconds += faults->seconds;
    mappings->samples += faults->samples;
    mappings->calls =
        fmax(mappings->calls, fmin((double)site->tasks * tally->seconds / site->seconds,
                                   mappings->seconds / briefest_mapping));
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
    /* Objects that the tasks make are their own, though each may get the address of the last. */
    TcCause *counts = &contention->causes[TC_CAUSE_OWNER_COUNTS];
    if (site->making_shared * COUNTS_PER_MAKING > counts->share * site->seconds)
        counts->bytes = TC_UNSHARED_BYTES;
}

void tc_find_library_time(const TcResult *result, TcMembership *membership, double *seconds,
                          TcContention *contention)
{
    const TcSamples *samples = result->samples;
    const GPtrArray *sites = result->recording->sites;
    g_autofree SiteTally *tallies = g_new0(SiteTally, sites->len + 1);
    g_autofree Inside *inside = find_library_calls(samples);
    for (guint i = 0; i < samples->nodes->len; i++) {
        const TcCallNode *node = tc_call_node(samples, i);
        const GPtrArray *around = node->self > 0 ? tc_membership_sites(membership, i) : NULL;
        for (guint k = 0; around && k < around->len; k++)
            add_node(&tallies[((const TcSite *)around->pdata[k])->index], node, i, &inside[i]);
    }
    TC_EACH (const TcSite, site, sites) {
        SiteTally *tally = &tallies[site->index];
        /* No sample is taken while a thread is blocked. */
        seconds[site->index] = tally->seconds = fmax(tally->seconds, site->seconds);
        settle_fortran(tally, site->place);
        settle_kernel(tally, site, !result->manifest->kernel_unseen);
        settle(&contention[site->index], tally, samples);
    }
}
