#include "lib/depend/safe_state.h"

#include "lib/depend/output.h"
#include "lib/depend/subscripts.h"

/* The functions of libstdc++ and libc++ that change a count, but do not hand it out. */
#define COUNTS_OWNERS                                                                              \
    "^_ZNSt16_Sp_counted_baseILN9__gnu_cxx12_Lock_policyE[12]EE\\d+_M_(add_ref_copy|release|weak_" \
    ")|"                                                                                           \
    "^_ZNSt3__1\\d+__shared_(weak_)?count\\d+__(add|release)_"

#define KEEPS_THREAD_STATE "^(_*uselocale|__cxa_(throw|rethrow|begin_catch|end_catch|init_primary))"
#define SETS_THREAD_LOCALS "^(__tls_init|_ZTH|_ZTW)"

/* What is known of one chain, each of which is asked about once. */
typedef enum {
    IS_KNOWN = 1 << 0,
    COUNTS = 1 << 1,
    INITIALIZES = 1 << 2,
    IS_BY_SAFE_CALL = 1 << 3,
    FOLLOWS_INITIALIZER = 1 << 4,
} Fact;

typedef struct {
    const TcSiteContext *context;
    GArray *statics;        /* TcTerm: those whose value does not depend on the iteration */
    GPtrArray *other_calls; /* TcCall: of routines without source that may keep state */
    GHashTable *facts;
} Review;

static gboolean passes(const TcCallChain *chain, TcExtent lines)
{
    for (; chain; chain = chain->caller)
        if (tc_code_is_on_lines(chain->code, lines))
            return TRUE;
    return FALSE;
}

static gboolean depends_on_iteration(const TcSiteContext *context, TcTerm declaration)
{
    TC_NODE_EACH (node, declaration.node) {
        const TcSymbol *symbol = node->kind == TC_NAME ? node->symbol : NULL;
        if (symbol && (!symbol->key || !symbol->type.rank) && symbol != declaration.node->symbol &&
            (tc_variance_of(context, (TcTerm){node, declaration.frame}) ||
             (!symbol->key && tc_term_is_shared(declaration))))
            return TRUE;
    }
    gboolean reads_others = FALSE;
    TC_NODE_EACH (node, declaration.node)
        reads_others |= (node->kind == TC_CALL && !(node->flags & TC_NODE_LIBRARY)) ||
                        (node->kind == TC_NAME && node->symbol != declaration.node->symbol);
    TC_EACH (const TcSubject, subject, context->subjects)
        for (guint i = 0;
             reads_others && subject->verdict && subject->verdict->class != TC_CLASS_SHARED &&
             subject->symbol != declaration.node->symbol &&
             (subject->symbol && subject->symbol->key) && i < subject->observed->len;
             i++)
            TC_EACH (const TcCallChain, chain,
                     ((const TcObserved *)subject->observed->pdata[i])->chains)
                if (passes(chain, declaration.node->extent))
                    return TRUE;
    return FALSE;
}

/* Two calls of its routine with different arguments would race to be the first. */
static gboolean has_rival_call(const TcSiteContext *context, TcTerm declaration)
{
    gboolean reads_argument = FALSE;
    TC_NODE_EACH (node, declaration.node)
        reads_argument |= node->kind == TC_NAME && !node->symbol->key;
    TC_EACH (const TcFrame, frame, context->uses->frames)
        if (reads_argument && frame != declaration.frame &&
            frame->routine == declaration.frame->routine && frame->callers->len)
            return TRUE;
    return FALSE;
}

static guint facts_of(const Review *review, const TcCallChain *chain)
{
    guint facts = GPOINTER_TO_UINT(g_hash_table_lookup(review->facts, chain));
    if (facts)
        return facts;
    const TcCallChain *user = tc_chain_in_user_source(chain);
    facts = IS_KNOWN | (user && user != chain ? IS_BY_SAFE_CALL : 0);
    facts |= user != chain && tc_chain_has_function(chain, COUNTS_OWNERS) &&
                     tc_chain_in_user_code(chain) == chain
                 ? COUNTS
                 : 0;
    facts |= review->context->routine->dialect == TC_DIALECT_CXX &&
                     tc_chain_has_function(chain, SETS_THREAD_LOCALS)
                 ? INITIALIZES
                 : 0;
    for (guint i = 0; i < review->statics->len; i++) {
        TcTerm declaration = g_array_index(review->statics, TcTerm, i);
        TcExtent rest = declaration.node->extent;
        rest.end = declaration.frame->routine->extent.end;
        facts |= (passes(chain, declaration.node->extent) ? INITIALIZES : 0) |
                 (passes(chain, rest) ? FOLLOWS_INITIALIZER : 0);
    }
    TC_EACH (const TcCall, call, review->other_calls)
        if (facts & IS_BY_SAFE_CALL && user &&
            tc_code_is_on_lines(user->code, tc_node_statement(call->at.node)->extent))
            facts &= ~IS_BY_SAFE_CALL;
    g_hash_table_insert(review->facts, (gpointer)chain, GUINT_TO_POINTER(facts));
    return facts;
}

static gboolean all_chains_have(const Review *review, const TcRun *piece, Fact fact)
{
    for (const TcHistory *link = piece->history; link; link = link->rest)
        if (link->chain && !(facts_of(review, link->chain) & fact))
            return FALSE;
    return !(piece->use & CHECK_INCOMPLETE);
}

/* Thread-local storage has no region, so a library's is known by what writes it. */
static gboolean is_thread_state(const TcRun *piece)
{
    for (const TcHistory *link = piece->history; piece->region->kind == CHECK_ELSEWHERE && link;
         link = link->rest)
        if (link->conflict &&
            !tc_chain_has_function(
                link->conflict->chains[link->conflict->order == CHECK_WRITE_AFTER_READ],
                KEEPS_THREAD_STATE))
            return FALSE;
    return piece->region->kind == CHECK_ELSEWHERE;
}

/* A library's own storage, and not what the user lent it. */
static gboolean is_librarys(const TcRegion *region)
{
    if (region->kind == CHECK_STATIC)
        return region->module && !region->module->code->len;
    const char *routine =
        region->kind == CHECK_HEAP ? tc_chain_library_routine(region->allocation) : NULL;
    return routine && g_str_has_prefix(routine, "_gfortran_st_");
}

static gboolean is_static_local(const Review *review, const TcObserved *observed)
{
    for (guint i = 0; i < review->statics->len; i++)
        if (tc_variable_is_symbol(observed->match.variable,
                                  g_array_index(review->statics, TcTerm, i).node->symbol))
            return TRUE;
    return FALSE;
}

/* A global that an initialiser fills is safe only for code that has been past that. */
static gboolean is_set_once(const Review *review, const TcObserved *observed, const TcRun *piece)
{
    gboolean is_own = !observed->match.variable || is_static_local(review, observed),
             has_conflict = FALSE;
    for (const TcHistory *link = piece->history; link; link = link->rest) {
        const TcConflict *conflict = link->conflict;
        if (!conflict)
            continue;
        guint second = facts_of(review, conflict->chains[1]);
        if (!(facts_of(review, conflict->chains[0]) & INITIALIZES) ||
            !(conflict->order == CHECK_READ_AFTER_WRITE
                  ? is_own || second & FOLLOWS_INITIALIZER
                  : second & INITIALIZES && !observed->match.variable &&
                        tc_chain_has_function(conflict->chains[1], "^__cxa_")))
            return FALSE;
        has_conflict = TRUE;
    }
    return has_conflict && !(piece->use & CHECK_INCOMPLETE);
}

/* Whether it is set by the first task to come by, in a way that shows which that was. */
static void carry_first_call(const TcSiteContext *context, TcTerm declaration)
{
    TC_EACH (const TcObserved, observed, context->observed)
        TC_EACH (TcRun, piece, observed->pieces)
            for (const TcHistory *link = piece->history; link; link = link->rest)
                if (link->conflict && passes(link->conflict->chains[0], declaration.node->extent))
                    g_hash_table_add(context->explained, piece);
    tc_mention_set_at(
        &tc_context_add_carried(context, declaration.node->symbol->name, TC_CARRY_FIRST_CALL)
             ->culprit,
        NULL, declaration.node->extent);
}

/* Its guard is then set, as the conflict over that shows; for a thread's own, any first call
 * counts. */
static gboolean was_set_inside(const TcSiteContext *context, TcTerm declaration)
{
    TC_EACH (const TcObserved, observed, context->observed)
        TC_EACH (const TcConflict, conflict, observed->conflicts)
            if (passes(conflict->chains[0], declaration.node->extent))
                return TRUE;
    return declaration.node->symbol->duration == TC_THREAD_DURATION ||
           !tc_coverage_has(context->coverage, declaration);
}

static void count_owner_updates(const TcSiteContext *context, const TcRun *piece,
                                GHashTable *counted)
{
    for (const TcHistory *link = piece->history; link; link = link->rest)
        if (link->chain && g_hash_table_add(counted, GSIZE_TO_POINTER(link->chain->code.address)))
            context->verdict->owner_updates +=
                (double)tc_code_stores(link->chain->code) / (double)MAX(context->site->tasks, 1);
}

void tc_explain_safe_state(const TcSiteContext *context)
{
    g_autoptr(GArray) statics = g_array_new(FALSE, FALSE, sizeof(TcTerm));
    g_autoptr(GPtrArray) other_calls = g_ptr_array_new();
    g_autoptr(GHashTable) facts = g_hash_table_new(NULL, NULL),
                          counted = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < context->uses->statics->len; i++) {
        TcTerm declaration = g_array_index(context->uses->statics, TcTerm, i);
        if (!depends_on_iteration(context, declaration) && !has_rival_call(context, declaration))
            g_array_append_val(statics, declaration);
        else if (was_set_inside(context, declaration))
            carry_first_call(context, declaration);
    }
    TC_EACH (TcCall, call, context->uses->calls)
        if (!call->callee && !(call->at.node->flags & TC_NODE_STATELESS) &&
            !tc_has_own_stream(context, call))
            g_ptr_array_add(other_calls, call);
    Review review = {context, statics, other_calls, facts};
    TC_EACH (const TcObserved, observed, context->observed)
        for (guint i = 0; observed->conflict_use && observed->kind != TC_OBSERVED_TEMPORARY &&
                          i < observed->pieces->len;
             i++) {
            TcRun *piece = observed->pieces->pdata[i];
            if (!(piece->use & CHECK_CONFLICT) || g_hash_table_contains(context->explained, piece))
                continue;
            gboolean counts = all_chains_have(&review, piece, COUNTS);
            if (counts)
                count_owner_updates(context, piece, counted);
            if (counts || is_set_once(&review, observed, piece) ||
                ((is_librarys(piece->region) || is_thread_state(piece)) &&
                 all_chains_have(&review, piece, IS_BY_SAFE_CALL)))
                g_hash_table_add(context->explained, piece);
        }
}
