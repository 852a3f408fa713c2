#include "lib/depend/analysis.h"

typedef struct {
    gconstpointer first, second;
    gpointer value;
    GDestroyNotify free_value;
} Entry;

struct TcAnalysis {
    TcProgram *program;
    GHashTable *entries;
    guint indexed_units;
    GPtrArray *no_pointers;
    GArray *no_occurrences;
};

/* Their addresses tell the kinds of entry apart. */
static const char flow_kind, dead_ends_kind, mentions_kind, declarations_kind, calls_kind,
    routine_kind, closures_kind, virtual_kind, changes_kind;

static guint hash_entry(gconstpointer data)
{
    const Entry *entry = data;
    return (guint)((GPOINTER_TO_SIZE(entry->first) * 31 + GPOINTER_TO_SIZE(entry->second)) *
                       0x9e3779b97f4a7c15UL >>
                   32);
}

static gboolean same_entry(gconstpointer first, gconstpointer second)
{
    const Entry *a = first, *b = second;
    return a->first == b->first && a->second == b->second;
}

static void free_entry(gpointer data)
{
    Entry *entry = data;
    if (entry->free_value)
        entry->free_value(entry->value);
    g_free(entry);
}

TcAnalysis *tc_analysis_new(TcProgram *program)
{
    TcAnalysis *analysis = g_new(TcAnalysis, 1);
    *analysis =
        (TcAnalysis){program, g_hash_table_new_full(hash_entry, same_entry, free_entry, NULL), 0,
                     g_ptr_array_new(), g_array_new(FALSE, FALSE, sizeof(TcOccurrence))};
    return analysis;
}

void tc_analysis_free(TcAnalysis *analysis)
{
    g_hash_table_unref(analysis->entries);
    g_ptr_array_unref(analysis->no_pointers);
    g_array_unref(analysis->no_occurrences);
    g_free(analysis);
}

TcProgram *tc_analysis_program(const TcAnalysis *analysis)
{
    return analysis->program;
}

gpointer tc_analysis_recall(TcAnalysis *analysis, gconstpointer first, gconstpointer second)
{
    const Entry *entry =
        g_hash_table_lookup(analysis->entries, &(Entry){.first = first, .second = second});
    return entry ? entry->value : NULL;
}

void tc_analysis_remember(TcAnalysis *analysis, gconstpointer first, gconstpointer second,
                          gpointer value, GDestroyNotify free_value)
{
    g_hash_table_add(analysis->entries,
                     g_memdup2(&(Entry){first, second, value, free_value}, sizeof(Entry)));
}

/* A call that stops is the last statement of a branch. Asking only about those keeps a question
 * about one routine from parsing the whole program. */
static gboolean never_returns(const TcNode *call, gpointer data)
{
    TcAnalysis *analysis = data;
    if (call->flags & TC_NODE_STOPS)
        return TRUE;
    const TcNode *next = tc_node_following(call);
    gboolean is_last = !next || next->kind == TC_BREAK || next->kind == TC_RETURN;
    const TcRoutine *callee = call->flags & TC_NODE_INDIRECT || (!is_last && !call->callee)
                                  ? NULL
                                  : tc_program_callee(analysis->program, call);
    const guint8 *dead_ends = callee ? tc_analysis_dead_ends(analysis, callee) : NULL;
    return dead_ends && dead_ends[0];
}

const TcFlow *tc_analysis_flow(TcAnalysis *analysis, const TcRoutine *routine)
{
    TcFlow *flow = tc_analysis_recall(analysis, routine, &flow_kind);
    if (flow)
        return flow;
    /* Until it is built, a recursive call is taken to return. */
    tc_analysis_remember(analysis, routine, &dead_ends_kind, g_malloc0(routine->body->last + 1),
                         g_free);
    flow = tc_flow_new(routine, never_returns, analysis);
    tc_analysis_remember(analysis, routine, &flow_kind, flow, (GDestroyNotify)tc_flow_free);
    tc_analysis_remember(analysis, routine, &dead_ends_kind,
                         tc_flow_dead_ends(flow, (TcStatements){routine->body, routine->body}),
                         g_free);
    return flow;
}

const guint8 *tc_analysis_dead_ends(TcAnalysis *analysis, const TcRoutine *routine)
{
    if (!tc_analysis_recall(analysis, routine, &dead_ends_kind))
        tc_analysis_flow(analysis, routine);
    return tc_analysis_recall(analysis, routine, &dead_ends_kind);
}

static void add_pointer(TcAnalysis *analysis, gconstpointer first, gconstpointer second,
                        gconstpointer pointer)
{
    GPtrArray *list = tc_analysis_recall(analysis, first, second);
    if (!list)
        tc_analysis_remember(analysis, first, second, list = g_ptr_array_new(),
                             (GDestroyNotify)g_ptr_array_unref);
    g_ptr_array_add(list, (gpointer)pointer);
}

static void add_occurrence(TcAnalysis *analysis, gconstpointer first, gconstpointer second,
                           TcOccurrence occurrence)
{
    GArray *list = tc_analysis_recall(analysis, first, second);
    if (!list)
        tc_analysis_remember(analysis, first, second,
                             list = g_array_new(FALSE, FALSE, sizeof occurrence),
                             (GDestroyNotify)g_array_unref);
    g_array_append_val(list, occurrence);
}

static void index_node(TcAnalysis *analysis, const TcRoutine *routine, const TcNode *node)
{
    TcOccurrence here = {routine, node};
    if (node->symbol)
        add_pointer(analysis, routine->body, node->symbol, node);
    if (node->kind == TC_CLOSURE)
        add_pointer(analysis, NULL, &closures_kind, node);
    if (node->symbol && node->kind == TC_NAME)
        add_occurrence(analysis, tc_symbol_identity(node->symbol), &mentions_kind, here);
    if (node->kind == TC_CALL && (node->callee || node->name))
        add_occurrence(analysis, node->callee ? node->callee->key : node->name, &calls_kind, here);
    for (guint line = tc_extent_first_line(node->extent);
         node->kind == TC_ANNOTATION && line <= tc_extent_last_line(node->extent); line++)
        add_occurrence(analysis, node->extent.text, GUINT_TO_POINTER(line), here);
}

static void index_symbols(TcAnalysis *analysis, const GPtrArray *symbols)
{
    for (guint i = 0; i < symbols->len; i++) {
        const TcSymbol *symbol = symbols->pdata[i];
        if (symbol->key)
            add_pointer(analysis, symbol->key, &declarations_kind, symbol);
    }
}

static gpointer look_up(TcAnalysis *analysis, gconstpointer first, gconstpointer second,
                        gpointer none)
{
    const GPtrArray *units = tc_program_units(analysis->program);
    while (analysis->indexed_units < units->len) {
        const TcUnit *unit = units->pdata[analysis->indexed_units++];
        index_symbols(analysis, unit->all_symbols);
        for (guint i = 0; i < unit->routines->len; i++) {
            const TcRoutine *routine = unit->routines->pdata[i];
            add_pointer(analysis, routine->key, &routine_kind, routine);
            if (routine->flags & TC_ROUTINE_VIRTUAL)
                add_pointer(analysis, routine->binding ? routine->binding : routine->name,
                            &virtual_kind, routine);
            TC_NODE_EACH (node, routine->body)
                index_node(analysis, routine, node);
        }
    }
    gpointer found = tc_analysis_recall(analysis, first, second);
    return found ? found : none;
}

const GPtrArray *tc_analysis_mentions(TcAnalysis *analysis, const TcRoutine *routine,
                                      const TcSymbol *symbol)
{
    return look_up(analysis, routine->body, symbol, analysis->no_pointers);
}

const GArray *tc_analysis_all_mentions(TcAnalysis *analysis, const TcSymbol *symbol)
{
    return look_up(analysis, tc_symbol_identity(symbol), &mentions_kind, analysis->no_occurrences);
}

const GPtrArray *tc_analysis_declarations(TcAnalysis *analysis, const char *key)
{
    return look_up(analysis, key, &declarations_kind, analysis->no_pointers);
}

gboolean tc_analysis_has_routine(TcAnalysis *analysis, const char *key)
{
    return look_up(analysis, key, &routine_kind, NULL) != NULL;
}

const GPtrArray *tc_analysis_closures(TcAnalysis *analysis)
{
    return look_up(analysis, NULL, &closures_kind, analysis->no_pointers);
}

const GPtrArray *tc_analysis_virtual_methods(TcAnalysis *analysis, const char *name)
{
    return look_up(analysis, name, &virtual_kind, analysis->no_pointers);
}

const GArray *tc_analysis_calls(TcAnalysis *analysis, const char *key)
{
    return look_up(analysis, key, &calls_kind, analysis->no_occurrences);
}

const GArray *tc_analysis_annotations(TcAnalysis *analysis, const TcSourceText *text, guint line)
{
    return look_up(analysis, text, GUINT_TO_POINTER(line), analysis->no_occurrences);
}

gboolean tc_analysis_may_change(TcAnalysis *analysis, const TcNode *place)
{
    static const gboolean yes = TRUE, no = FALSE;
    if (!tc_place_may_change(place))
        return FALSE;
    const TcNode *address = place->parent,
                 *call = address->kind == TC_ADDRESS ? address->parent : NULL;
    const TcRoutine *callee = call && call->kind == TC_CALL && !(call->flags & TC_NODE_INDIRECT)
                                  ? tc_program_callee(tc_analysis_program(analysis), call)
                                  : NULL;
    if (!callee || address->position >= callee->parameters->len ||
        callee->flags & TC_ROUTINE_HAS_ENTRY)
        return TRUE;
    const TcSymbol *parameter = callee->parameters->pdata[address->position];
    if (!parameter || !(parameter->flags & TC_SYMBOL_REFERENCE) ||
        parameter->flags & TC_SYMBOL_TARGET)
        return TRUE;
    const gboolean *known = tc_analysis_recall(analysis, parameter, &changes_kind);
    if (known)
        return *known;
    tc_analysis_remember(analysis, parameter, &changes_kind, (gpointer)&yes,
                         NULL); /* for recursion */
    const GArray *mentions = tc_analysis_all_mentions(analysis, parameter);
    for (guint i = 0; i < mentions->len; i++)
        if (tc_analysis_may_change(analysis, g_array_index(mentions, TcOccurrence, i).node))
            return TRUE;
    tc_analysis_remember(analysis, parameter, &changes_kind, (gpointer)&no, NULL);
    return FALSE;
}

gconstpointer tc_symbol_identity(const TcSymbol *symbol)
{
    return symbol && symbol->key ? (gconstpointer)symbol->key : symbol;
}
