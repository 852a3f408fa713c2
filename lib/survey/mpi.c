#include "lib/survey/mpi.h"

#include "lib/base/each.h"

#include <math.h>
#include <string.h>

/* What a stack is doing. An outer frame decides for all the frames inside it. */
typedef enum { WORKING, IN_LIBRARY, ASLEEP, READING_CLOCK } Activity;

typedef struct {
    Activity activity;
    guint call;                /* the node that decided it */
    const TcSampledCode *loop; /* the innermost of the user's; may be NULL */
    double waiting;            /* seconds in MPI, in this node and beneath */
    gboolean is_mpi;           /* its own time counts as that */
} Stack;

static gboolean has_mpi_name(const char *name)
{
    return g_str_has_prefix(name, "MPI_") || g_str_has_prefix(name, "PMPI_");
}

/* libmpi, libmpich, libmpifort and so on, but not the arithmetic of libmpir. A static library shows
 * only by the names that the standard reserves. */
static gboolean is_in_library(const TcSampledCode *code)
{
    const char *file = strrchr(code->module->path, '/');
    return (file && g_str_has_prefix(file, "/libmpi") && !g_str_has_prefix(file, "/libmpir.")) ||
           (code->function && has_mpi_name(code->function));
}

gboolean tc_mpi_was_sampled(const TcSamples *samples)
{
    for (guint i = 0; i < samples->nodes->len; i++)
        if (tc_call_node(samples, i)->code && is_in_library(tc_call_node(samples, i)->code))
            return TRUE;
    return FALSE;
}

gboolean tc_mpi_is_poll(const char *symbol)
{
    static const char *const polls[] = {"mpi_test",     "mpi_iprobe",   "mpi_improbe",
                                        "mpi_win_test", "mpi_parrived", "mpi_request_get_status"};
    symbol += g_ascii_tolower(*symbol) == 'p';
    for (gsize i = 0; i < G_N_ELEMENTS(polls); i++)
        if (g_ascii_strncasecmp(symbol, polls[i], strlen(polls[i])) == 0)
            return TRUE;
    return FALSE;
}

static Activity activity_of(const TcSampledCode *code)
{
    static const char *const sleeps[] = {
        "sleep", "usleep", "nanosleep", "clock_nanosleep", "sched_yield", "thrd_sleep", NULL};
    static const char *const clocks[] = {"clock_gettime", "gettimeofday", "time", "clock", NULL};
    if (is_in_library(code))
        return IN_LIBRARY;
    if (!code->function || code->is_loop)
        return WORKING;
    const char *name = code->function + (g_str_has_prefix(code->function, "__GI_") ? 5 : 0);
    name += strspn(name, "_");
    return g_strv_contains(sleeps, name)   ? ASLEEP
           : g_strv_contains(clocks, name) ? READING_CLOCK
                                           : WORKING;
}

static gboolean is_users_loop(const TcSampledCode *code)
{
    return code->is_loop && !(code->file && g_str_has_prefix(code->file, "/usr/include/"));
}

static double own_seconds(const TcCallNode *node)
{
    return node->self + node->waited;
}

/* One for each node. The caller frees them. */
static Stack *read_stacks(const TcSamples *samples)
{
    Stack *stacks = g_new0(Stack, samples->nodes->len + 1);
    for (guint i = 0; i < samples->nodes->len; i++) {
        const TcCallNode *node = tc_call_node(samples, i);
        Stack *stack = &stacks[i];
        if (!node->code)
            continue;
        *stack = stacks[node->parent];
        if (stack->activity != WORKING)
            continue;
        stack->activity = activity_of(node->code);
        stack->call = i;
        stack->loop = is_users_loop(node->code) ? node->code : stack->loop;
    }
    /* A polling loop's own code is part of the wait, unless there is more of it than of that. */
    for (guint i = samples->nodes->len; i-- > 0;) {
        const TcCallNode *node = tc_call_node(samples, i);
        Stack *stack = &stacks[i];
        stack->is_mpi = stack->activity == IN_LIBRARY ||
                        (stack->loop && stack->loop->polls_mpi &&
                         (stack->activity != WORKING || own_seconds(node) < stack->waiting));
        stack->waiting += stack->is_mpi ? own_seconds(node) : 0;
        if (node->code)
            stacks[node->parent].waiting += stack->waiting;
    }
    return stacks;
}

GHashTable *tc_mpi_waiting_loops(const TcSamples *samples)
{
    GHashTable *loops = g_hash_table_new(NULL, NULL);
    g_autofree Stack *stacks = read_stacks(samples);
    for (guint i = 0; i < samples->nodes->len; i++)
        if (stacks[i].loop && (stacks[i].activity == ASLEEP || stacks[i].activity == IN_LIBRARY))
            g_hash_table_add(loops, (gpointer)stacks[i].loop);
    return loops;
}

TcMpiShares tc_mpi_shares(const TcSamples *samples)
{
    g_autofree Stack *stacks = read_stacks(samples);
    g_autofree double *all = g_new0(double, samples->roots->len + 1),
                      *asleep = g_new0(double, samples->roots->len + 1);
    for (guint i = 0; i < samples->nodes->len; i++) {
        const TcCallNode *node = tc_call_node(samples, i);
        all[node->root] += own_seconds(node);
        if (stacks[i].activity == ASLEEP && !stacks[i].is_mpi)
            asleep[node->root] += own_seconds(node);
    }
    /* The others are wrapper scripts and helpers. */
    TcMpiShares shares = {NAN, NAN};
    double most = -1;
    for (guint i = 0; i < samples->roots->len; i++) {
        const TcCallRoot *root = &g_array_index(samples->roots, TcCallRoot, i);
        double in_mpi = stacks[root->node].waiting;
        if (root->thread && root->thread == root->process && all[i] > 0 && in_mpi > most) {
            most = in_mpi;
            shares = (TcMpiShares){in_mpi / all[i], asleep[i] / all[i]};
        }
    }
    return shares;
}

/* A sample that was taken just before a site may be filed under it. A library's own name for a
 * routine is seldom the one that the site calls, so any call of MPI vouches for it. */
static gboolean can_be_in(const TcMembership *membership, const TcSite *site, guint node)
{
    g_auto(GStrv) callees = g_strsplit(site->place->callees ? site->place->callees : "", "\n", -1);
    for (char **callee = callees; *callee; callee++)
        if (has_mpi_name(*callee) || g_str_has_prefix(*callee, "mpi_"))
            return TRUE;
    return !tc_membership_is_stray(membership, site, node);
}

TcSiteInMpi *tc_mpi_in_sites(const TcSamples *samples, const TcRecording *recording,
                             double *seconds)
{
    TcSiteInMpi *sites = g_new0(TcSiteInMpi, recording->sites->len + 1);
    g_autofree Stack *stacks = read_stacks(samples);
    g_autofree double *all = g_new0(double, recording->contexts->len + 1),
                      *in_mpi = g_new0(double, recording->contexts->len + 1);
    g_autoptr(TcMembership) membership = tc_membership_new(samples, recording);
    for (guint i = 0; i < samples->nodes->len; i++) {
        const TcCallNode *node = tc_call_node(samples, i);
        const TcCallRoot *root = &g_array_index(samples->roots, TcCallRoot, node->root);
        double own = own_seconds(node);
        gboolean is_mpi = FALSE;
        for (const TcContext *context =
                 own > 0 ? tc_recording_context_of(recording, root->beacon, root->context) : NULL;
             context; context = context->parent) {
            TcSiteInMpi *site = &sites[context->site->index];
            is_mpi = is_mpi || (stacks[i].is_mpi && can_be_in(membership, context->site, i));
            all[context->index] += own;
            in_mpi[context->index] += is_mpi ? own : 0;
            if (is_mpi && own > site->most)
                *site = (TcSiteInMpi){.node = stacks[i].call, .most = own};
        }
    }
    *seconds = 0;
    TC_EACH (const TcContext, context, recording->contexts) {
        if (in_mpi[context->index] <= 0 || context->seconds <= 0)
            continue;
        double part = context->seconds * in_mpi[context->index] / all[context->index];
        sites[context->site->index].share += part / context->site->seconds;
        *seconds += context->parent || context->parent_unknown ? 0 : part;
    }
    return sites;
}
