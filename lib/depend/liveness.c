#include "lib/depend/liveness.h"

#include "lib/depend/exposure.h"
#include "lib/depend/paths.h"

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

/* With a `path`, of what lies there; otherwise of the variable's own bytes. */
static const Life *life_at(TcAnalysis *analysis, const TcRoutine *routine, const TcSymbol *symbol,
                           const char *path, gboolean is_lenient)
{
    g_autofree char *words =
        path ? g_strdup_printf("%p %d %s", (void *)symbol, is_lenient, path) : NULL;
    gconstpointer key = path ? (gconstpointer)g_intern_string(words) : symbol;
    Life *life = tc_analysis_recall(analysis, routine, key);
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
        if (path ? tc_path_is_within(use->path.path, path) ||
                       tc_paths_may_meet(&use->path, &(TcPath){.path = path})
                 : !tc_path_is_indirect(&use->path))
            g_ptr_array_add(use->escapes ? life->escapes : life->own, use);
    life->data_flow = tc_data_flow_new(life->uses, life->own, is_lenient);
    tc_analysis_remember(analysis, routine, key, life, free_life);
    return life;
}

/* The run watches static storage, so for its arrays the source need only show the likely reads. */
static const Life *life_in(TcAnalysis *analysis, const TcRoutine *routine, const TcSymbol *symbol)
{
    return life_at(analysis, routine, symbol, NULL,
                   symbol->key && (symbol->type.rank || symbol->common));
}

gboolean tc_is_read_after(TcAnalysis *analysis, const TcRoutine *routine, const TcSymbol *symbol,
                          const TcNode *statement)
{
    const Life *life = life_in(analysis, routine, symbol);
    return symbol->owner != routine || life->escapes->len ||
           tc_exposure_from(life->data_flow,
                            tc_flow_after(tc_analysis_flow(analysis, routine), statement), NULL)
               .read;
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

/* What is being followed. With no `path`, a variable's own bytes. */
typedef struct {
    const TcSymbol *symbol;
    const char *path;
    gboolean is_lenient;
} Value;

static const Life *life_of(TcAnalysis *analysis, const TcRoutine *routine, Value value)
{
    return value.path ? life_at(analysis, routine, value.symbol, value.path, value.is_lenient)
                      : life_in(analysis, routine, value.symbol);
}

/* What lies behind a parameter, as a caller knows it. Its symbol is NULL if that is not known. */
static Value in_caller(TcAnalysis *analysis, Value value, guint position, TcOccurrence call)
{
    if (position >= call.node->count)
        return (Value){0};
    TcUses *uses = life_in(analysis, call.routine, value.symbol)->uses;
    TcPath given = tc_path_behind(uses, (TcTerm){call.node->children[position], uses->home});
    g_autofree char *path =
        g_strconcat(given.path, value.path + !(value.symbol->flags & TC_SYMBOL_REFERENCE), NULL);
    return (Value){given.symbol, g_intern_string(path), value.is_lenient};
}

/* Follows the value out of a routine, into each that calls it. */
static const TcNode *read_by_callers(const TcSiteContext *context, const TcRoutine *routine,
                                     Value value, GHashTable *seen)
{
    TcAnalysis *analysis = context->analysis;
    const TcSymbol *symbol = value.symbol;
    guint position;
    gboolean is_given = value.path &&
                        (value.path[0] == '*' || symbol->flags & TC_SYMBOL_REFERENCE) &&
                        g_ptr_array_find(routine->parameters, symbol, &position);
    if ((symbol->duration == TC_AUTOMATIC && symbol->owner == routine && !is_given) ||
        !g_hash_table_add(seen, is_given ? (gpointer)symbol : (gpointer)routine))
        return NULL;
    const GArray *calls = tc_analysis_calls(analysis, routine->key);
    for (guint i = 0; i < calls->len; i++) {
        TcOccurrence call = g_array_index(calls, TcOccurrence, i);
        Value outer = is_given ? in_caller(analysis, value, position, call) : value;
        if (!outer.symbol)
            return call.node;
        const TcFlow *flow = tc_analysis_flow(analysis, call.routine);
        guint count;
        const guint *next = tc_flow_successors(flow, tc_flow_step(call.node), &count);
        for (guint k = 0; k < count; k++) {
            TcExposure after =
                tc_exposure_from(life_of(analysis, call.routine, outer)->data_flow, next[k], NULL);
            const TcNode *read = after.read ? witness_of(context, after.read)
                                 : after.may_skip
                                     ? read_by_callers(context, call.routine, outer, seen)
                                     : NULL;
            if (read)
                return read;
        }
    }
    return NULL;
}

static TcExposure exposure_after(const TcSiteContext *context, Value value)
{
    const TcConstruct *construct = context->construct;
    const TcNode *barrier = tc_context_has_tasks(context)
                                ? construct->whole.first
                                : g_array_index(construct->bodies, TcStatements, 0).first;
    return tc_exposure_from(
        life_of(context->analysis, context->routine, value)->data_flow,
        tc_flow_after(tc_analysis_flow(context->analysis, context->routine), construct->whole.last),
        barrier);
}

static const TcNode *first_read(const TcSiteContext *context, Value value, TcExposure after)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    return after.read       ? witness_of(context, after.read)
           : after.may_skip ? read_by_callers(context, context->routine, value, seen)
                            : NULL;
}

static gboolean may_be_unwatched(const TcSubject *subject)
{
    TC_EACH (const TcObserved, observed, subject->observed)
        if (observed->may_be_unwatched)
            return TRUE;
    return FALSE;
}

static gboolean was_read_after(const TcSubject *subject)
{
    TC_EACH (const TcObserved, observed, subject->observed)
        if (observed->is_read_after && subject->symbol->duration != TC_AUTOMATIC)
            return TRUE;
    return FALSE;
}

/* Fortran's assignment of a whole array reallocates it to the value's shape. */
static gboolean may_reshape(const TcUse *use)
{
    const TcNode *target = use->at.node;
    return use->writes && target->parent->kind == TC_ASSIGN && target->type.rank &&
           target->parent->children[1]->type.rank &&
           (target->kind == TC_NAME ? target->symbol->flags & TC_SYMBOL_ALLOCATABLE
                                    : target->kind != TC_ELEMENT);
}

static gboolean is_new_shape_asked(const TcSiteContext *context, const TcSubject *subject,
                                   Value value)
{
    gboolean is_reshaped = FALSE;
    TC_EACH (const TcUse, use, subject->uses)
        is_reshaped |= tc_context_is_fortran(context) && may_reshape(use);
    if (!is_reshaped)
        return FALSE;
    TC_EACH (const TcUse, use, life_of(context->analysis, context->routine, value)->uses->uses)
        if (use->is_inquiry &&
            tc_term_origin(use->at)->number > context->construct->whole.last->last)
            return TRUE;
    return FALSE;
}

TcLiveness tc_liveness_after(const TcSiteContext *context, const TcSubject *subject,
                             gboolean reads_first)
{
    const TcSymbol *symbol = subject->symbol;
    gboolean is_automatic = symbol->duration == TC_AUTOMATIC;
    /* Unless the run saw it written and looked for reads, the source must rule them out. */
    gboolean is_watched =
        !is_automatic && subject->seen & CHECK_WRITTEN && !may_be_unwatched(subject);
    Value value = {symbol,
                   is_automatic || is_watched || !(symbol->type.rank || symbol->common) ? NULL : "",
                   FALSE};
    TcExposure after = exposure_after(context, value);
    if (was_read_after(subject) || (after.meets_barrier && reads_first) ||
        symbol->flags & TC_SYMBOL_VOLATILE ||
        is_new_shape_asked(context, subject, (Value){.symbol = symbol}) ||
        (after.may_skip && symbol->flags & (TC_SYMBOL_REFERENCE | TC_SYMBOL_RESULT)))
        return (TcLiveness){TC_LIVE, NULL};
    const TcNode *read = first_read(context, value, after);
    if (!read && is_automatic)
        read = tc_escape_of(context, symbol);
    return (TcLiveness){!read ? TC_DEAD : is_watched ? TC_MAY_BE_READ : TC_LIVE, read};
}

TcLiveness tc_liveness_behind(const TcSiteContext *context, const TcSubject *subject,
                              gboolean reads_first)
{
    gboolean is_watched = subject->seen_in_conflict && !may_be_unwatched(subject);
    TC_EACH (const TcObserved, observed, subject->observed) {
        if (observed->is_read_after)
            return (TcLiveness){TC_LIVE, NULL};
        TC_EACH (const TcRun, piece, observed->pieces)
            is_watched &= !(piece->use & CHECK_CONFLICT) || piece->region->kind == CHECK_STATIC ||
                          piece->region->kind == CHECK_HEAP || subject->is_container;
    }
    Value value = {subject->symbol, subject->path, is_watched};
    TcExposure after = exposure_after(context, value);
    const TcNode *read = first_read(context, value, after);
    gboolean is_followed = subject->symbol->flags & TC_SYMBOL_PARAMETER &&
                           tc_analysis_calls(context->analysis, context->routine->key)->len;
    if (is_new_shape_asked(context, subject, value) || (after.meets_barrier && reads_first) ||
        (!is_watched && (read || !is_followed)))
        return (TcLiveness){TC_LIVE, NULL};
    return (TcLiveness){read ? TC_MAY_BE_READ : TC_DEAD, read};
}
