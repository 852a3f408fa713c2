#include "lib/result/sharing.h"

#include "lib/base/each.h"
#include "lib/depend/evidence.h"
#include "lib/result/library_calls.h"
#include "lib/survey/members.h"

#include <math.h>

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

/* Of n points at random in a range, the outermost lie 1 / (n + 1) of it from its ends. */
double tc_access_reach(const TcSampledAccess *access)
{
    double seen = (double)(access->high - access->low);
    return seen + 2 * fmax(seen - access->size, 0) / MAX(access->samples - 1, 1);
}

/* Two samples meet in a line as often as two updates do. */
static double spread_of(const TcSampledAccess *access)
{
    double reach = tc_access_reach(access);
    return access->repeats
               ? fmin(reach, (double)TRACE_CACHE_LINE * (access->samples - 1) / access->repeats)
               : reach;
}

gboolean tc_access_is_librarys(const TcSampledAccess *access)
{
    return tc_code_module_is_system(
        ((const TcSampledCode *)access->place->chain->pdata[0])->module);
}

gboolean tc_access_is_at(const TcSampledAccess *access, const char *file, guint line)
{
    return access->place->line == line && g_strcmp0(access->place->file, file) == 0;
}

TcSampledStores tc_stores_at(const TcSamples *samples, const char *file, guint line)
{
    TcSampledStores stores = {0};
    double pairs = 0, repeats = 0;
    for (guint i = 0; i < samples->accesses->len; i++) {
        const TcSampledAccess *access = &g_array_index(samples->accesses, TcSampledAccess, i);
        if (!access->on_stack && access->writes && tc_access_is_at(access, file, line)) {
            pairs += access->samples - 1;
            repeats += access->repeats;
            stores.reach = MAX(stores.reach, access->high - access->low);
        }
    }
    stores.spread = repeats > 0 ? (guint64)(TRACE_CACHE_LINE * pairs / repeats) : 0;
    return stores;
}

static gboolean is_in_inner_loop(const TcSampledSite *sampled, guint node)
{
    const TcSamples *samples = sampled->result->samples;
    const TcPlace *place = sampled->site->place;
    const TcSampledCode *innermost = NULL;
    for (const TcCallNode *at = tc_call_node(samples, node); at->code;
         at = tc_call_node(samples, at->parent)) {
        if (at->code->is_loop && innermost)
            return tc_loop_is_in_site(at->code, place) || !tc_loop_is_in_site(innermost, place);
        innermost = at->code->is_loop ? at->code : innermost;
    }
    return !innermost || !tc_loop_is_in_site(innermost, place);
}

/* A locked instruction waits for those before it, and takes their samples. So where the number of
 * tasks bounds its count, that is used. */
static void find_atomics(const TcSampledSite *sampled, TcCause *cause)
{
    const TcResult *result = sampled->result;
    g_autoptr(TcMachine) built_in = result->machine ? NULL : tc_machine_built_in();
    double each = tc_machine_costs(built_in ? built_in : result->machine, TC_LIBGOMP, 1).atomic,
           crowding = 0, most = 0;
    TC_EACH (const TcSampledAccess, access, sampled->accesses) {
        if (!access->is_atomic || access->samples < 2 || access->seconds <= 0 ||
            tc_access_is_librarys(access))
            continue;
        double rate = access->seconds / sampled->seconds / each;
        if (!is_in_inner_loop(sampled, access->node))
            rate = fmin(rate, (double)sampled->site->tasks / sampled->site->seconds);
        cause->rate += rate;
        crowding += rate / spread_of(access);
        cause->bytes = cause->rate / crowding;
        if (rate > most)
            tc_cause_locate(cause, result->samples, access->node, access->place);
        most = fmax(most, rate);
    }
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

void tc_find_sharing(const TcSampledSite *sampled, TcContention *contention)
{
    find_atomics(sampled, &contention->causes[TC_CAUSE_ATOMICS]);
    spread_owner_counts(sampled->accesses, &contention->causes[TC_CAUSE_OWNER_COUNTS]);
}
