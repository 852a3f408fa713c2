#include "lib/result/contention.h"

#include "lib/result/arrays.h"
#include "lib/result/false_sharing.h"
#include "lib/result/library_time.h"
#include "lib/result/mpi_time.h"

static gboolean *find_outer_sites(const TcRecording *recording)
{
    gboolean *is_outer = g_new0(gboolean, recording->sites->len + 1);
    TC_EACH (const TcContext, context, recording->contexts)
        if (context->parent)
            is_outer[context->parent->site->index] = TRUE;
    return is_outer;
}

/* An array of accesses for each site. Code is serial if it lies in no site but those with others
 * inside. */
static GPtrArray *sort_accesses(const TcResult *result, TcMembership *membership,
                                const gboolean *is_outer, GPtrArray *serial)
{
    const TcSamples *samples = result->samples;
    GPtrArray *of_sites = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    while (of_sites->len < result->recording->sites->len)
        g_ptr_array_add(of_sites, g_ptr_array_new());
    for (guint i = 0; i < samples->accesses->len; i++) {
        TcSampledAccess *access = &g_array_index(samples->accesses, TcSampledAccess, i);
        const GPtrArray *around = tc_membership_sites(membership, access->node);
        if (!around)
            continue;
        gboolean is_serial = TRUE;
        TC_EACH (const TcSite, site, around) {
            g_ptr_array_add(of_sites->pdata[site->index], access);
            is_serial &= is_outer[site->index];
        }
        if (is_serial)
            g_ptr_array_add(serial, access);
    }
    return of_sites;
}

/* The check's tasks are no larger than these, so its count is the least that there can be. */
static void count_owners(TcCause *counts, const TcSite *site, const TcVerdict *verdict)
{
    double rate = verdict->owner_updates * (double)site->tasks / site->seconds;
    if (rate <= 0)
        counts->bytes = TC_UNSHARED_BYTES;
    else if (counts->bytes == TC_UNSHARED_BYTES)
        *counts = (TcCause){.rate = rate};
    else
        counts->rate = MAX(counts->rate, rate);
}

/* A few lines move at the edges of the threads' parts, however long those are. The rest are taken
 * to grow with the tasks. */
static TcCause exchange_of(const TcSite *site, TcExchange checked)
{
    enum { EDGE_LINES = 8 };
    double lines = (double)(checked.streamed + checked.scattered),
           growing = lines - (double)MIN(EDGE_LINES * checked.instances, checked.at_edge);
    if (growing <= 0 || !checked.tasks)
        return (TcCause){0};
    double bytes = TRACE_CACHE_LINE * growing / (double)checked.tasks * (double)site->tasks /
                   (double)site->outermost;
    return (TcCause){.bytes = bytes, .scattered_bytes = bytes * (double)checked.scattered / lines};
}

TcContention *tc_result_contention(const TcResult *result, const TcVerdict *const *verdicts)
{
    const GPtrArray *sites = result->recording->sites;
    TcContention *all = g_new0(TcContention, sites->len + 1);
    g_autofree double *seconds = g_new0(double, sites->len + 1);
    g_autoptr(TcMembership) membership = tc_membership_new(result->samples, result->recording);
    g_autofree gboolean *is_outer = find_outer_sites(result->recording);
    g_autoptr(GPtrArray) serial = g_ptr_array_new(), partners = g_ptr_array_new(),
                         accesses = sort_accesses(result, membership, is_outer, serial);
    for (guint i = 0; i < sites->len; i++)
        g_ptr_array_add(partners, is_outer[i] ? NULL : accesses->pdata[i]);
    tc_find_library_time(result, membership, seconds, all);
    tc_find_mpi_time(result, result->recording, all);
    TC_EACH (const TcSite, site, sites) {
        if (site->seconds <= 0 || !site->tasks || !site->outermost)
            continue;
        const TcSampledSite sampled = {result, site, seconds[site->index],
                                       accesses->pdata[site->index]};
        const TcVerdict *verdict = verdicts[site->index];
        verdict = verdict && verdict->has_analysis && !verdict->is_format_1 ? verdict : NULL;
        TcCause *causes = all[site->index].causes;
        tc_find_sharing(&sampled, &all[site->index]);
        tc_find_arrays(&sampled, serial, partners, &all[site->index]);
        causes[TC_CAUSE_FALSE_SHARING] = tc_find_false_sharing(&sampled, verdict);
        if (!verdict)
            continue;
        count_owners(&causes[TC_CAUSE_OWNER_COUNTS], site, verdict);
        causes[TC_CAUSE_EXCHANGE] = exchange_of(site, verdict->exchange);
    }
    return all;
}
