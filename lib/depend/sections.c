#include "lib/depend/sections.h"

#include "lib/depend/bars.h"
#include "lib/depend/bounds.h"
#include "lib/depend/liveness.h"
#include "lib/depend/spelling.h"
#include "lib/depend/subscripts.h"

/* In C the text of a maximum doubles with each. */
enum { MOST_CANDIDATES = 3 };

/* Whether a condition stands between the construct's body and the use. */
static gboolean is_conditional(const TcSiteContext *context, TcTerm term)
{
    for (; term.frame; term = (TcTerm){term.frame->call, term.frame->caller}) {
        if (tc_flow_may_skip(term.node))
            return TRUE;
        for (const TcNode *node = term.node;
             node->parent && node != context->construct->whole.first; node = node->parent)
            if ((node->parent->kind == TC_IF || node->parent->kind == TC_SWITCH) && node->position)
                return TRUE;
    }
    return FALSE;
}

static gboolean starts_at_one(const TcSymbol *array)
{
    TcExtent bounds = array->bounds_at;
    g_autofree char *text = bounds.end > bounds.start ? tc_extent_copy_text(bounds) : NULL;
    for (guint i = 0; !text && i < array->declarations->len; i++) {
        g_autofree char *declaration =
            tc_extent_copy_text(g_array_index(array->declarations, TcExtent, i));
        if (g_regex_match_simple("dimension\\s*\\([^:]*(?<![(,:\\s])\\s*:(?!:)", declaration,
                                 G_REGEX_CASELESS | G_REGEX_RAW, 0))
            return FALSE;
    }
    return !text || !g_regex_match_simple("(?<![(,\\s])\\s*:", text, G_REGEX_RAW, 0);
}

static gboolean add_subscript(const TcSiteContext *context, TcSum *sum, TcTerm subscript,
                              gint64 sign)
{
    if (subscript.node->kind != TC_SECTION)
        return tc_sum_add_greatest(context, sum, subscript, sign);
    return subscript.node->children[2]->kind == TC_EMPTY &&
           tc_sum_add_greatest(context, sum, tc_term_child(subscript, sign > 0), sign);
}

/* A dummy counts from the element that it is given, so all the arrays on the way must be lists. */
static gboolean add_fortran_reach(const TcSiteContext *context, TcSum *sum,
                                  const TcSubject *subject, const TcUse *use)
{
    const TcPath *path = &use->path;
    const TcNode *node =
        use->at.node->kind == TC_ADDRESS ? use->at.node->children[0] : use->at.node;
    if (!path->rank || node->kind != TC_ELEMENT ||
        (use->at.node->kind == TC_ADDRESS && !node->type.rank && use->is_lent))
        return FALSE;
    if (node->children[0] == path->named.node)
        return add_subscript(context, sum, path->subscripts[path->rank - 1], 1);
    for (guint i = 0; i < path->rank; i++) {
        const TcNode *subscript = path->subscripts[i].node, *array = subscript->parent->children[0];
        if (array->kind != TC_NAME || array->symbol->type.rank != 1 ||
            !starts_at_one(array->symbol) || array->type.bytes != subject->symbol->type.bytes ||
            (subscript->kind == TC_SECTION && i + 1 < path->rank) ||
            !add_subscript(context, sum, path->subscripts[i], 1))
            return FALSE;
    }
    sum->constant -= path->rank - 1;
    return subject->symbol->type.rank == 1 && starts_at_one(subject->symbol);
}

/* The elements that a routine of the C library is told to touch. */
static gboolean add_length(const TcSiteContext *context, TcSum *sum, const TcSubject *subject,
                           TcTerm pointer)
{
    const TcNode *call = pointer.node->parent;
    if (call->kind != TC_CALL || !(call->flags & TC_NODE_LIBRARY) || call->count < 3)
        return FALSE;
    sum->constant--;
    if (g_str_equal(call->text, "qsort"))
        return tc_sum_add_greatest(context, sum, (TcTerm){call->children[1], pointer.frame}, 1);
    g_autofree char *bytes =
                        g_regex_match_simple("^mem(set|cpy|move|cmp)$", call->text, 0, 0)
                            ? tc_spell_value(context, (TcTerm){call->children[2], pointer.frame})
                            : NULL,
                    *length = g_strdup_printf("(long)((%s) / sizeof %s[0])", bytes ? bytes : "",
                                              subject->verdict->spelling);
    tc_sum_add_text(sum, length, 1);
    return bytes != NULL;
}

/* Of a pointer to rows, only the first subscript counts; otherwise they add up, as in (p + i)[j].
 */
static gboolean add_c_reach(const TcSiteContext *context, TcSum *sum, const TcSubject *subject,
                            const TcUse *use, guint skipped, gint64 sign)
{
    const TcPath *path = &use->path;
    gboolean has_rows = subject->verdict->rank > 1;
    if (has_rows && (path->is_shifted || !tc_node_is_place(use->at.node)))
        return FALSE;
    for (guint i = skipped; i < path->rank && (!has_rows || i == skipped); i++) {
        const TcNode *subscript = path->subscripts[i].node, *holder = subscript->parent;
        if (holder->kind == TC_ELEMENT && holder->children[0]->kind == TC_MEMBER && i > skipped)
            break;
        if (!tc_sum_add_greatest(context, sum, path->subscripts[i],
                                 holder->operation == TC_OP_SUBTRACT ? -sign : sign))
            return FALSE;
    }
    return sign < 0 ||
           (tc_node_is_place(use->at.node) && tc_place_root(use->at.node) &&
            use->at.node->parent->kind != TC_CALL) ||
           (tc_node_is_place(use->at.node) && use->at.node->type.kind != TC_KIND_POINTER) ||
           add_length(context, sum, subject, use->at);
}

/* Takes `sum`, unless one that differs only by a constant is as great. */
static void add_candidate(GArray *candidates, TcSum sum)
{
    for (guint i = 0; i < candidates->len; i++) {
        TcSum *known = &g_array_index(candidates, TcSum, i);
        if (!tc_sums_are_alike(known, &sum))
            continue;
        known->is_loose = sum.constant > known->constant   ? sum.is_loose
                          : sum.constant < known->constant ? known->is_loose
                                                           : known->is_loose && sum.is_loose;
        known->constant = MAX(known->constant, sum.constant);
        tc_sum_clear(&sum);
        return;
    }
    g_array_append_val(candidates, sum);
}

/* Adds the greatest value of `sign` times any subscript. */
static gboolean add_reach(const TcSiteContext *context, TcSum *reach, const TcSubject *subject,
                          guint skipped, gint64 sign)
{
    g_autoptr(GArray) candidates = g_array_new(FALSE, FALSE, sizeof(TcSum));
    g_array_set_clear_func(candidates, (GDestroyNotify)tc_sum_clear);
    TC_EACH (const TcUse, use, subject->uses) {
        if (use->is_inquiry && !use->escapes)
            continue;
        TcSum sum = tc_sum_new();
        sum.is_loose = is_conditional(context, use->at);
        gboolean is_known = !use->path.is_uncertain && !use->escapes &&
                            !tc_term_is_shared(use->at) &&
                            (tc_context_is_fortran(context)
                                 ? add_fortran_reach(context, &sum, subject, use)
                                 : add_c_reach(context, &sum, subject, use, skipped, sign));
        add_candidate(candidates, sum);
        if (!is_known || candidates->len > MOST_CANDIDATES)
            return FALSE;
    }
    if (candidates->len == 1) {
        tc_sum_add(reach, &g_array_index(candidates, TcSum, 0), 1);
        return TRUE;
    }
    g_autofree char *greatest = NULL;
    for (guint i = 0; i < candidates->len; i++) {
        g_autofree char *text = tc_sum_text(&g_array_index(candidates, TcSum, i)),
                        *so_far = greatest;
        greatest = so_far ? tc_greater_text(context, so_far, text) : g_steal_pointer(&text);
        reach->is_loose |= g_array_index(candidates, TcSum, i).is_loose;
    }
    if (greatest)
        tc_sum_add_text(reach, greatest, 1);
    return greatest != NULL;
}

static void set_section(TcVariableVerdict *verdict, char *first, char *length, gboolean is_loose)
{
    g_free(verdict->first);
    g_free(verdict->length);
    verdict->first = first;
    verdict->length = length;
    verdict->is_loose = is_loose;
}

gboolean tc_section_by_subscripts(const TcSiteContext *context, const TcSubject *subject,
                                  guint skipped, guint64 *count)
{
    g_auto(TcSum) length = tc_sum_new(), below = tc_sum_new(), first = tc_sum_new();
    *count = 0;
    if (!add_reach(context, &length, subject, skipped, 1))
        return FALSE;
    /* Old code runs through all the columns as Y(K, 1). */
    if (tc_context_is_fortran(context) && subject->symbol->type.rank > 1 && !length.terms->len &&
        length.constant <= 1)
        return FALSE;
    if (tc_context_is_fortran(context)) {
        set_section(subject->verdict, starts_at_one(subject->symbol) ? NULL : g_strdup("lbound"),
                    tc_sum_text(&length), length.is_loose);
        return TRUE;
    }
    if (!add_reach(context, &below, subject, skipped, -1))
        return FALSE;
    tc_sum_add(&first, &below, -1);
    tc_sum_add(&length, &below, 1);
    length.constant++;
    *count = length.terms->len ? 0 : (guint64)MAX(length.constant, 0);
    set_section(subject->verdict, tc_sum_text(&first), tc_sum_text(&length), length.is_loose);
    return TRUE;
}

static const TcNode *without_casts(const TcNode *node)
{
    while (node->kind == TC_CONVERT)
        node = node->children[0];
    return node;
}

/* The statement that gives it a block, if it gets nothing else but a null pointer. */
static TcOccurrence sole_allocation(const TcSiteContext *context, const TcSymbol *pointer)
{
    const GArray *mentions = tc_analysis_all_mentions(context->analysis, pointer);
    const GPtrArray *own = tc_analysis_mentions(context->analysis, context->routine, pointer);
    const TcNode *declared = own->len ? own->pdata[0] : NULL;
    TcOccurrence found = {0};
    for (guint i = 0; i <= mentions->len; i++) {
        TcOccurrence at = i < mentions->len ? g_array_index(mentions, TcOccurrence, i)
                                            : (TcOccurrence){context->routine, declared};
        if (i < mentions->len ? !tc_analysis_may_change(context->analysis, at.node)
                              : !declared || declared->kind != TC_DECLARE || !declared->count)
            continue;
        at.node = i < mentions->len ? at.node->parent : declared;
        const TcNode *value = without_casts(at.node->children[at.node->count - 1]);
        if (at.node->kind != TC_ADDRESS && !at.node->operation && value->kind == TC_CONSTANT)
            continue;
        if (found.node || at.node->operation || value->kind != TC_CALL ||
            !(value->flags & TC_NODE_ALLOCATES))
            return (TcOccurrence){0};
        found = at;
    }
    return found;
}

/* From the allocation to the end of the site, or of any loop around just that. */
static gboolean changes_on_the_way(const TcSiteContext *context, const TcSymbol *symbol,
                                   const TcNode *allocation)
{
    const TcNode *last = context->construct->whole.first;
    while (last && last->parent != allocation->parent)
        last = last->parent;
    if (!last || last->number < allocation->number)
        return TRUE;
    g_autoptr(TcUses) uses =
        tc_uses_new(context->analysis, &(TcUseQuery){.routine = context->routine,
                                                     .statements = {allocation, last},
                                                     .only = symbol});
    TC_EACH (const TcUse, use, uses->uses)
        if (use->writes && !tc_path_is_indirect(&use->path))
            return TRUE;
    TC_STATEMENTS_EACH (node, ((TcStatements){allocation, last}))
        if (node->kind == TC_LABEL ||
            (node->kind == TC_DECLARE && node->symbol->name == symbol->name &&
             node->number < context->construct->whole.first->number))
            return TRUE;
    return tc_escape_of(context, symbol) != NULL;
}

/* As where one routine sets a global size, and then allocates a global array. */
static gboolean changes_only_before(const TcSiteContext *context, const TcSymbol *symbol,
                                    TcOccurrence allocation)
{
    const GArray *mentions = tc_analysis_all_mentions(context->analysis, symbol);
    for (guint i = 0; i < mentions->len; i++) {
        TcOccurrence at = g_array_index(mentions, TcOccurrence, i);
        if (tc_place_may_change(at.node) &&
            (at.routine != allocation.routine || at.node->number > allocation.node->number ||
             (at.node->parent->kind == TC_ADDRESS && at.node->parent->parent->kind != TC_CALL) ||
             !tc_node_holds(tc_node_statement(allocation.node)->parent, at.node)))
            return FALSE;
    }
    return symbol->key && g_strcmp0(tc_name_at_site(context, symbol), symbol->name) == 0;
}

/* Whether the variable has, at the site, the value that it had for the allocation. */
static gboolean keeps_value(const TcSiteContext *context, const TcSymbol *symbol,
                            TcOccurrence allocation)
{
    if (symbol->flags & TC_SYMBOL_EXTERNAL)
        tc_program_parse_mentioning(tc_analysis_program(context->analysis), symbol->name);
    return (allocation.routine == context->routine && !(symbol->flags & TC_SYMBOL_REFERENCE) &&
            !changes_on_the_way(context, symbol, tc_node_statement(allocation.node))) ||
           changes_only_before(context, symbol, allocation);
}

static char *size_text(const TcSiteContext *context, const TcSubject *subject, const TcNode *size,
                       TcOccurrence allocation)
{
    TC_NODE_EACH (node, size) {
        gboolean is_measured = node->parent->kind == TC_INQUIRY && !node->type.is_container;
        if (node->kind == TC_CALL || node->kind == TC_ASSIGN || node->kind == TC_POINTEE ||
            node->kind == TC_OPAQUE ||
            (node->kind == TC_NAME && !(is_measured && node->symbol == subject->symbol) &&
             !keeps_value(context, node->symbol, allocation)))
            return NULL;
    }
    return size->flags & TC_NODE_FROM_MACRO || size->type.kind != TC_KIND_INTEGER ||
                   size->extent.text != context->routine->extent.text
               ? NULL
               : tc_expression_text(size, context->routine->dialect);
}

gboolean tc_section_by_allocation(const TcSiteContext *context, const TcSubject *subject)
{
    const TcSymbol *pointer = subject->symbol;
    if (pointer->flags & TC_SYMBOL_EXTERNAL)
        tc_program_parse_mentioning(tc_analysis_program(context->analysis), pointer->name);
    TcOccurrence allocation = pointer->flags & (TC_SYMBOL_PARAMETER | TC_SYMBOL_REFERENCE)
                                  ? (TcOccurrence){0}
                                  : sole_allocation(context, pointer);
    const TcNode *call = allocation.node
                             ? without_casts(allocation.node->children[allocation.node->count - 1])
                             : NULL;
    if (!call || !call->count || (!pointer->key && allocation.routine != context->routine))
        return FALSE;
    gboolean is_new = g_str_equal(call->text, "new"), is_calloc = g_str_equal(call->text, "calloc"),
             is_malloc = g_str_equal(call->text, "malloc");
    g_autofree char *written = tc_extent_copy_text(call->extent);
    if (is_new ? !g_regex_match_simple("^new\\s[^([{]*\\[", written, G_REGEX_RAW, 0)
               : !is_calloc && !is_malloc && !g_str_equal(call->text, "aligned_alloc"))
        return FALSE;
    g_autofree char *size = size_text(context, subject,
                                      call->children[is_new || is_malloc ? 0 : call->count - 1],
                                      allocation),
                    *count = is_calloc ? size_text(context, subject, call->children[0], allocation)
                                       : NULL;
    if (!size || (is_calloc && !count))
        return FALSE;
    set_section(subject->verdict, g_strdup("0"),
                is_new ? g_strdup(size)
                : is_calloc
                    ? g_strdup_printf("(%s) * (%s) / sizeof %s[0]", count, size, pointer->name)
                    : g_strdup_printf("(%s) / sizeof %s[0]", size, pointer->name),
                FALSE);
    return TRUE;
}
