#include "lib/result/sharing.h"

#include "lib/base/each.h"
#include "lib/depend/evidence.h"
#include "lib/result/library_calls.h"

#include <math.h>

/* Fewer say nothing of how far an instruction reaches. */
enum { FEWEST_SAMPLES = 3 };

/* Bytes a second: more than a core gets through from its own cache. */
static const double fastest_pass = 200e9;

void tc_cause_locate(TcCause *cause, const TcSamples *samples, guint node, const TcCodeAt *place)
{
    const TcCallNode *at = tc_call_node(samples, node);
    while (at->code && !tc_code_is_users(at->code))
        at = tc_call_node(samples, at->parent);
    if (!at->code)
        return;
    gboolean is_exact = place && place->file && !tc_is_system_header(place->file);
    cause->function = at->code->function;
    cause->file = is_exact ? place->file : at->code->file;
    cause->line = is_exact ? place->line : at->code->line;
}

typedef struct {
    double low, high;
    gboolean is_written;
} Span;

/* Of n points at random in a range, the outermost lie 1 / (n + 1) of it from its ends. */
static Span span_of(const TcSampledAccess *access)
{
    double margin =
        (double)(access->high - access->low - MIN(access->size, access->high - access->low)) /
        MAX(access->samples - 1, 1);
    return (Span){(double)access->low - margin, (double)access->high + margin, access->writes};
}

static double bytes_of(Span span)
{
    return span.high - span.low;
}

/* Two samples meet in a line as often as two updates do. */
static double spread_of(const TcSampledAccess *access)
{
    double reach = bytes_of(span_of(access));
    return access->repeats
               ? fmin(reach, (double)TRACE_CACHE_LINE * (access->samples - 1) / access->repeats)
               : reach;
}

static void find_atomics(const TcResult *result, const GPtrArray *accesses, double seconds,
                         TcCause *cause)
{
    g_autoptr(TcMachine) built_in = result->machine ? NULL : tc_machine_built_in();
    const TcSampledAccess *most = NULL;
    double spent = 0, crowding = 0;
    TC_EACH (const TcSampledAccess, access, accesses) {
        if (!access->is_atomic || access->samples < 2 ||
            tc_code_module_is_system(tc_call_node(result->samples, access->node)->code->module))
            continue;
        spent += access->seconds;
        crowding += access->seconds / spread_of(access);
        most = most && most->seconds > access->seconds ? most : access;
    }
    if (!most || spent <= 0)
        return;
    cause->share = fmin(spent / seconds, 1);
    cause->rate = cause->share /
                  tc_machine_costs(built_in ? built_in : result->machine, TC_LIBGOMP, 1).atomic;
    cause->bytes = spent / crowding;
    tc_cause_locate(cause, result->samples, most->node, most->place);
}

static gboolean counts_owners(const TcSampledAccess *access)
{
    TC_EACH (const TcSampledCode, code, access->place->chain) {
        const TcLibraryCall *call = tc_library_call(code);
        if (call && call->kind == TC_CAUSE_OWNER_COUNTS)
            return TRUE;
    }
    return FALSE;
}

static void spread_owner_counts(const GPtrArray *accesses, TcCause *cause)
{
    const TcSampledAccess *most = NULL;
    for (guint i = 0; cause->rate > 0 && i < accesses->len; i++) {
        const TcSampledAccess *access = accesses->pdata[i];
        if (access->writes && (!most || access->samples > most->samples) && counts_owners(access))
            most = access;
    }
    if (most && most->samples > 1)
        cause->bytes = fmax(cause->bytes, spread_of(most));
}

static gboolean is_read_back(const TcSampledAccess *store, const GPtrArray *accesses)
{
    TC_EACH (const TcSampledAccess, access, accesses)
        if (access->reads && access->low < store->high && store->low < access->high)
            return TRUE;
    return FALSE;
}

/* A store that reaches about one element for each task is taken to write the task's own. */
static void find_neighbours(const TcSamples *samples, const TcSite *site, const GPtrArray *accesses,
                            double seconds, TcCause *cause)
{
    double tasks = (double)site->tasks / (double)MAX(site->outermost, 1), most = 0;
    TC_EACH (const TcSampledAccess, access, accesses) {
        double each = bytes_of(span_of(access)) / tasks;
        if (!access->writes || access->is_atomic || access->samples < FEWEST_SAMPLES ||
            access->high - access->low <= access->size || each < access->size / 2.0 ||
            each >= TRACE_CACHE_LINE ||
            tc_code_module_is_system(tc_call_node(samples, access->node)->code->module))
            continue;
        cause->share = fmin(cause->share + access->seconds / seconds, 1);
        if (access->seconds > most) {
            most = access->seconds;
            cause->bytes = fmax((double)(access->high - access->low) / tasks, access->size);
            cause->only_stores = !is_read_back(access, accesses);
            tc_cause_locate(cause, samples, access->node, access->place);
        }
    }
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
        if (access->samples >= FEWEST_SAMPLES &&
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

static void find_moves(const TcSamples *samples, const TcSite *site, const GPtrArray *accesses,
                       const GPtrArray *serial, TcContention *contention)
{
    TcCause *causes = contention->causes;
    g_autoptr(GArray) arrays = arrays_of(site, accesses);
    double largest = 0;
    for (guint i = 0; i < arrays->len; i++) {
        Span array = g_array_index(arrays, Span, i);
        double handed = 0;
        TC_EACH (const TcSampledAccess, access, serial) {
            Span span = span_of(access);
            double bytes = fmin(fmin(array.high, span.high) - fmax(array.low, span.low),
                                fastest_pass * access->seconds / (double)site->outermost);
            /* What only one side writes goes only one way. */
            bytes *= (array.is_written + span.is_written) / 2.0;
            if (bytes <= handed || g_ptr_array_find((GPtrArray *)accesses, access, NULL))
                continue;
            handed = bytes;
            if (bytes > largest)
                tc_cause_locate(&causes[TC_CAUSE_HANDOVER], samples, access->node, access->place);
            largest = fmax(largest, bytes);
        }
        contention->array_bytes += bytes_of(array);
        causes[TC_CAUSE_HANDOVER].bytes += handed;
        causes[TC_CAUSE_MIGRATION].bytes += array.is_written ? bytes_of(array) : 0;
    }
}

static gboolean *find_outer_sites(const TcRecording *recording)
{
    gboolean *is_outer = g_new0(gboolean, recording->sites->len + 1);
    TC_EACH (const TcContext, context, recording->contexts)
        if (context->parent)
            is_outer[context->parent->site->index] = TRUE;
    return is_outer;
}

void tc_find_sharing(const TcResult *result, TcMembership *membership,
                     const double *sampled_seconds, TcContention *contention)
{
    const TcSamples *samples = result->samples;
    g_autofree gboolean *is_outer = find_outer_sites(result->recording);
    g_autoptr(GPtrArray) serial = g_ptr_array_new(),
                         of_sites =
                             g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    while (of_sites->len < result->recording->sites->len)
        g_ptr_array_add(of_sites, g_ptr_array_new());
    for (guint i = 0; i < samples->accesses->len; i++) {
        TcSampledAccess *access = &g_array_index(samples->accesses, TcSampledAccess, i);
        const GPtrArray *around = tc_membership_sites(membership, access->node);
        if (!around)
            continue;
        gboolean is_serial = access->samples >= FEWEST_SAMPLES;
        TC_EACH (const TcSite, site, around) {
            g_ptr_array_add(of_sites->pdata[site->index], access);
            is_serial &= is_outer[site->index];
        }
        if (is_serial)
            g_ptr_array_add(serial, access);
    }
    TC_EACH (const TcSite, site, result->recording->sites) {
        const GPtrArray *accesses = of_sites->pdata[site->index];
        TcCause *causes = contention[site->index].causes;
        double seconds = sampled_seconds[site->index];
        if (seconds <= 0 || !site->tasks || !site->outermost)
            continue;
        find_atomics(result, accesses, seconds, &causes[TC_CAUSE_ATOMICS]);
        spread_owner_counts(accesses, &causes[TC_CAUSE_OWNER_COUNTS]);
        find_neighbours(samples, site, accesses, seconds, &causes[TC_CAUSE_FALSE_SHARING]);
        find_moves(samples, site, accesses, serial, &contention[site->index]);
    }
}
