#include "lib/depend/liveness.h"

#include "lib/depend/exposure.h"

/* One variable in all of one routine. */
typedef struct {
    TcUses *uses;
    GPtrArray *own, *escapes; /* TcUse */
    TcDataFlow *data_flow;
} Life;

static void free_life(gpointer data)
{
    Life *life = data;
    tc_data_flow_free(life->data_flow);
    g_ptr_array_unref(life->own);
    g_ptr_array_unref(life->escapes);
    tc_uses_free(life->uses);
    g_free(life);
}

/* The run watches static storage, so for its arrays the source need only show the likely reads. */
static const Life *life_in(TcAnalysis *analysis, const TcRoutine *routine, const TcSymbol *symbol)
{
    Life *life = tc_analysis_recall(analysis, routine, symbol);
    if (life)
        return life;
    if (symbol->flags & TC_SYMBOL_EXTERNAL)
        tc_program_parse_mentioning(tc_analysis_program(analysis), symbol->name);
    life = g_new(Life, 1);
    *life = (Life){tc_uses_new(analysis, &(TcUseQuery){.routine = routine,
                                                       .statements = {routine->body, routine->body},
                                                       .only = symbol}),
                   g_ptr_array_new(), g_ptr_array_new(), NULL};
    TC_EACH (TcUse, use, life->uses->uses)
        if (!tc_path_is_indirect(&use->path))
            g_ptr_array_add(use->escapes ? life->escapes : life->own, use);
    life->data_flow = tc_data_flow_new(life->uses, life->own,
                                       symbol->key && (symbol->type.rank || symbol->common));
    tc_analysis_remember(analysis, routine, symbol, life, free_life);
    return life;
}

const TcNode *tc_escape_of(const TcSiteContext *context, const TcSymbol *symbol)
{
    const TcRoutine *outermost = context->routine;
    for (const TcRoutine *host = outermost; host; host = host->host)
        outermost =
            host == symbol->owner && !(host->flags & TC_ROUTINE_DATA_ONLY) ? host : outermost;
    TC_EACH (const TcUse, use, life_in(context->analysis, outermost, symbol)->escapes)
        if (outermost != context->routine ||
            !tc_statements_hold(context->construct->whole, tc_term_origin(use->at)))
            return use->at.node;
    return NULL;
}

/* The read, or the call on the way to it that never ran. */
static const TcNode *witness_of(const TcSiteContext *context, const TcUse *read)
{
    for (const TcFrame *frame = read->at.frame; frame->call; frame = frame->caller)
        if (!tc_coverage_has_anywhere(context->coverage, frame->call))
            return frame->call;
    return read->at.node;
}

/* Follows the value out of a routine, into each that calls it. */
static const TcNode *read_by_callers(const TcSiteContext *context, const TcRoutine *routine,
                                     const TcSymbol *symbol, GHashTable *seen)
{
    TcAnalysis *analysis = context->analysis;
    if ((symbol->duration == TC_AUTOMATIC && symbol->owner == routine) ||
        !g_hash_table_add(seen, (gpointer)routine))
        return NULL;
    const GArray *calls = tc_analysis_calls(analysis, routine->key);
    for (guint i = 0; i < calls->len; i++) {
        TcOccurrence call = g_array_index(calls, TcOccurrence, i);
        const TcFlow *flow = tc_analysis_flow(analysis, call.routine);
        guint count;
        const guint *next = tc_flow_successors(flow, tc_flow_step(call.node), &count);
        for (guint k = 0; k < count; k++) {
            TcExposure after =
                tc_exposure_from(life_in(analysis, call.routine, symbol)->data_flow, next[k], NULL);
            const TcNode *read = after.read ? witness_of(context, after.read)
                                 : after.may_skip
                                     ? read_by_callers(context, call.routine, symbol, seen)
                                     : NULL;
            if (read)
                return read;
        }
    }
    return NULL;
}

static gboolean was_read_after(const TcSubject *subject)
{
    TC_EACH (const TcObserved, observed, subject->observed)
        if (observed->is_read_after && subject->symbol->duration != TC_AUTOMATIC)
            return TRUE;
    return FALSE;
}

TcLiveness tc_liveness_after(const TcSiteContext *context, const TcSubject *subject,
                             gboolean reads_first)
{
    const TcSymbol *symbol = subject->symbol;
    const TcConstruct *construct = context->construct;
    gboolean is_automatic = symbol->duration == TC_AUTOMATIC;
    const TcNode *barrier = tc_context_has_tasks(context)
                                ? construct->whole.first
                                : g_array_index(construct->bodies, TcStatements, 0).first;
    TcExposure after = tc_exposure_from(
        life_in(context->analysis, context->routine, symbol)->data_flow,
        tc_flow_after(tc_analysis_flow(context->analysis, context->routine), construct->whole.last),
        barrier);
    if (was_read_after(subject) || (after.meets_barrier && reads_first) ||
        symbol->flags & TC_SYMBOL_VOLATILE ||
        (after.may_skip && symbol->flags & (TC_SYMBOL_REFERENCE | TC_SYMBOL_RESULT)))
        return (TcLiveness){TC_LIVE, NULL};
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    const TcNode *read = after.read       ? witness_of(context, after.read)
                         : after.may_skip ? read_by_callers(context, context->routine, symbol, seen)
                                          : NULL;
    if (!read && is_automatic)
        read = tc_escape_of(context, symbol);
    return (TcLiveness){!read ? TC_DEAD : is_automatic ? TC_LIVE : TC_MAY_BE_READ, read};
}
