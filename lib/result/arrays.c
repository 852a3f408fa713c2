#include "lib/result/arrays.h"

#include "lib/base/each.h"

#include <math.h>

/* Bytes a second: more than a core gets through from its own cache. */
static const double fastest_pass = 200e9;

/* A number that it reads, and one that it writes. */
enum { PRESUMED_TASK_BYTES = 2 * sizeof(double) };

typedef struct {
    double low, high;
    gboolean is_written;
} Span;

static Span span_of(const TcSampledAccess *access)
{
    double middle = ((double)access->low + (double)access->high) / 2,
           half = tc_access_reach(access) / 2;
    return (Span){middle - half, middle + half, access->writes};
}

static double bytes_of(Span span)
{
    return span.high - span.low;
}

static int lowest_first(gconstpointer first, gconstpointer second)
{
    double a = ((const Span *)first)->low, b = ((const Span *)second)->low;
    return (a > b) - (a < b);
}

/* The arrays that a site goes through. An instruction that cannot have got through its whole range
 * in every instance is at several arrays, or at part of one, and is left out. */
static GArray *arrays_of(const TcSite *site, const GPtrArray *accesses)
{
    GArray *spans = g_array_new(FALSE, FALSE, sizeof(Span));
    TC_EACH (const TcSampledAccess, access, accesses) {
        Span span = span_of(access);
        if (access->samples >= TC_SAMPLES_FOR_REACH && !access->on_stack &&
            bytes_of(span) * (double)site->outermost <= fastest_pass * site->seconds)
            g_array_append_val(spans, span);
    }
    g_array_sort(spans, lowest_first);
    Span *all = (Span *)spans->data;
    guint count = 0;
    for (guint i = 0; i < spans->len; i++) {
        Span *last = count ? &all[count - 1] : NULL;
        /* Neighbouring arrays may seem to overlap a little. */
        if (last && fmin(last->high, all[i].high) - all[i].low >
                        fmin(bytes_of(*last), bytes_of(all[i])) / 2)
            *last = (Span){last->low, fmax(last->high, all[i].high),
                           last->is_written || all[i].is_written};
        else
            all[count++] = all[i];
    }
    return g_array_set_size(spans, count);
}

/* The bytes of one array, in an instance, that other code goes through too while either writes. */
static double bytes_in_common(const TcSite *site, Span array, const GPtrArray *others,
                              GHashTable *own, const TcSampledAccess **widest)
{
    double most = 0;
    TC_EACH (const TcSampledAccess, access, others) {
        Span span = span_of(access);
        double bytes = fmin(fmin(array.high, span.high) - fmax(array.low, span.low),
                            fastest_pass * access->seconds / (double)site->outermost);
        if (bytes > most && (array.is_written || span.is_written) &&
            access->samples >= TC_SAMPLES_FOR_REACH && !g_hash_table_contains(own, access)) {
            most = bytes;
            *widest = access;
        }
    }
    return most;
}

static double tasks_in_instance(const TcSite *site)
{
    return site->outermost > 1 ? (double)site->tasks / (double)site->outermost : 0;
}

/* Brief loops get too few samples to show their arrays. But those that first ran one soon after the
 * other, with as many iterations, mostly go over the same ones. */
static double bytes_presumed(const TcSite *site, const TcSite *other)
{
    double tasks = tasks_in_instance(site);
    return other != site && ABS((int)site->index - (int)other->index) <= TC_MOST_PARTNERS / 2 &&
                   fabs(tasks_in_instance(other) - tasks) < tasks / 100
               ? tasks * PRESUMED_TASK_BYTES
               : 0;
}

/* It takes the place of the least. */
static void add_partner(TcContention *contention, TcPartner partner)
{
    TcPartner *least = contention->partners;
    if (partner.bytes <= 0)
        return;
    for (TcPartner *one = least; one < contention->partners + TC_MOST_PARTNERS; one++)
        least = one->bytes < least->bytes ? one : least;
    if (partner.bytes > least->bytes)
        *least = partner;
}

void tc_find_arrays(const TcSampledSite *sampled, const GPtrArray *serial,
                    const GPtrArray *of_sites, TcContention *contention)
{
    TcCause *handover = &contention->causes[TC_CAUSE_HANDOVER];
    g_autoptr(GArray) arrays = arrays_of(sampled->site, sampled->accesses);
    g_autoptr(GHashTable) own = g_hash_table_new(NULL, NULL);
    g_autofree double *exchanged = g_new0(double, of_sites->len + 1);
    double largest = 0;
    TC_EACH (TcSampledAccess, access, sampled->accesses)
        g_hash_table_add(own, access);
    for (guint i = 0; i < arrays->len; i++) {
        Span array = g_array_index(arrays, Span, i);
        const TcSampledAccess *widest = NULL;
        double handed = bytes_in_common(sampled->site, array, serial, own, &widest);
        if (widest && handed > largest)
            tc_cause_locate(handover, sampled->result->samples, widest->node, widest->place);
        largest = fmax(largest, handed);
        handover->bytes += handed;
        contention->array_bytes += bytes_of(array);
        contention->causes[TC_CAUSE_MIGRATION].bytes += array.is_written ? bytes_of(array) : 0;
        for (guint k = 0; k < of_sites->len; k++)
            if (of_sites->pdata[k])
                exchanged[k] +=
                    fmax(bytes_in_common(sampled->site, array, of_sites->pdata[k], own, &widest) -
                             handed,
                         0);
    }
    TC_EACH (const TcSite, other, sampled->result->recording->sites)
        if (of_sites->pdata[other->index])
            add_partner(contention,
                        (TcPartner){other->index, fmax(exchanged[other->index],
                                                       bytes_presumed(sampled->site, other))});
}
