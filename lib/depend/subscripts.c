#include "lib/depend/subscripts.h"

#include "lib/depend/paths.h"

enum { DEEPEST = 12, UNKNOWN = TC_VARIES_INSIDE | TC_VARIES_WITH_DATA };

static guint variance(const TcSiteContext *context, TcTerm term, GHashTable *open);

/* The element of a range-based for has no subscript in the source. */
static const TcNode *range_loop_of(const TcNode *subscript)
{
    if (subscript->kind != TC_EMPTY || subscript->parent->kind != TC_ELEMENT)
        return NULL;
    const TcNode *loop = tc_node_statement(subscript)->parent;
    return loop && loop->kind == TC_LOOP ? loop : NULL;
}

static gboolean is_own_range(const TcSiteContext *context, TcTerm term)
{
    return !term.frame->caller && range_loop_of(term.node) == context->construct->whole.first;
}

TcTerm tc_term_resolve(const TcSiteContext *context, TcTerm term)
{
    for (guint depth = 0; depth < DEEPEST; depth++) {
        TcTerm next = {0};
        const TcSymbol *symbol = term.node->symbol;
        if (term.node->kind == TC_ADDRESS ||
            (term.node->kind == TC_CONVERT &&
             term.node->children[0]->type.kind == TC_KIND_INTEGER &&
             term.node->type.bytes >= sizeof(int)))
            next = tc_term_child(term, 0);
        else if (term.node->kind == TC_CALL)
            next = tc_returned_value(context->uses, term);
        else if (term.node->kind == TC_NAME && symbol->flags & TC_SYMBOL_REFERENCE &&
                 symbol->flags & TC_SYMBOL_PARAMETER)
            next = tc_argument_for(symbol, term.frame);
        else if (term.node->kind == TC_NAME && !symbol->type.rank &&
                 !tc_context_loop_of(context, symbol))
            next = tc_sole_value(context->uses, term);
        if (!next.node ||
            (term.node->kind == TC_NAME && tc_expression_mentions(next.node, symbol)) ||
            (next.node->parent->parent && next.node->parent->parent->kind == TC_LOOP &&
             next.node->parent->position == 0 &&
             next.node->parent->parent->loop->style != TC_LOOP_RANGE))
            break;
        term = next;
    }
    return term;
}

static guint of_children(const TcSiteContext *context, TcTerm term, guint first, GHashTable *open)
{
    guint all = 0;
    for (guint i = first; i < term.node->count; i++)
        all |= variance(context, tc_term_child(term, i), open);
    return all;
}

static guint of_subscripts(const TcSiteContext *context, const TcPath *path, GHashTable *open)
{
    guint all = path->is_uncertain ? TC_VARIES_INSIDE : 0;
    for (guint i = 0; i < path->rank; i++)
        all |= variance(context, path->subscripts[i], open);
    /* The pointer that it starts from may be the index. */
    if (path->symbol && path->path[0] == '*' && path->symbol->type.kind != TC_KIND_RECORD &&
        !path->symbol->type.rank)
        all |= variance(context, path->named, open);
    return all;
}

/* Of all the values that a variable is given. */
static guint of_assignments(const TcSiteContext *context, const TcPath *path, GHashTable *open)
{
    const TcFrame *frame = path->named.frame;
    guint all = TC_VARIES_INSIDE;
    gboolean is_set = FALSE;
    if (!g_hash_table_add(open, (gpointer)path->symbol))
        return all;
    TcTerm argument = tc_argument_for(path->symbol, frame);
    TC_EACH (const TcNode, mention,
             tc_analysis_mentions(context->analysis, frame->routine, path->symbol)) {
        if ((!frame->caller && !tc_statements_hold(context->construct->whole, mention)) ||
            (mention->kind == TC_NAME && !tc_analysis_may_change(context->analysis, mention)))
            continue;
        const TcNode *setter = mention->kind == TC_DECLARE ? mention : mention->parent;
        is_set = TRUE;
        all |= setter->kind == TC_ADDRESS
                   ? UNKNOWN
                   : of_children(context, (TcTerm){setter, frame}, setter != mention, open);
    }
    return all | (argument.node ? variance(context, argument, open) : is_set ? 0 : UNKNOWN);
}

static guint of_place(const TcSiteContext *context, TcTerm term, GHashTable *open)
{
    TcPath path = tc_path_of(context->uses, term);
    if (path.is_whole && !path.is_local && tc_context_loop_of(context, path.symbol))
        return TC_VARIES_WITH_INDEX;
    gboolean changes = path.is_local || !path.symbol || tc_context_writes(context, &path);
    if (path.is_whole && path.symbol && !path.symbol->type.rank)
        return changes ? of_assignments(context, &path, open) : 0;
    guint place = of_subscripts(context, &path, open);
    return place | (changes ? UNKNOWN : place ? TC_VARIES_WITH_DATA : 0);
}

static guint variance(const TcSiteContext *context, TcTerm term, GHashTable *open)
{
    term = tc_term_resolve(context, term);
    const TcNode *node = term.node;
    if (tc_node_is_place(node))
        return of_place(context, term, open);
    if (range_loop_of(node))
        return is_own_range(context, term) ? TC_VARIES_WITH_INDEX : TC_VARIES_INSIDE;
    if (node->kind == TC_INQUIRY) {
        guint all = 0;
        for (guint i = 0; i < node->count; i++) {
            TcPath path = tc_path_of(context->uses, tc_term_child(term, i));
            if (g_strcmp0(node->text, "allocated") == 0 && path.symbol &&
                tc_context_writes(context, &path))
                return UNKNOWN;
            all |=
                !tc_node_is_place(node->children[i])
                    ? 0
                    : of_subscripts(context, &path, open) | (path.is_local ? TC_VARIES_INSIDE : 0);
        }
        return all ? all | TC_VARIES_WITH_DATA : 0;
    }
    guint all = of_children(context, term, 0, open);
    if (node->kind == TC_CALL && !(node->flags & TC_NODE_STATELESS))
        return all ? all | TC_VARIES_WITH_DATA : node->flags & TC_NODE_LIBRARY ? UNKNOWN : 0;
    gboolean keeps_order = node->kind == TC_SECTION || node->kind == TC_ASSIGN ||
                           node->operation == TC_OP_ADD || node->operation == TC_OP_SUBTRACT ||
                           node->operation == TC_OP_MULTIPLY || node->operation == TC_OP_NEGATE ||
                           g_strcmp0(node->text, "<<") == 0;
    return all | (all & TC_VARIES_WITH_INDEX && !keeps_order ? TC_VARIES_FOLDED : 0);
}

guint tc_variance_of(const TcSiteContext *context, TcTerm term)
{
    g_autoptr(GHashTable) open = g_hash_table_new(NULL, NULL);
    return variance(context, term, open);
}

guint tc_path_variance(const TcSiteContext *context, const TcPath *path)
{
    g_autoptr(GHashTable) open = g_hash_table_new(NULL, NULL);
    return of_subscripts(context, path, open);
}

static guint64 mix(guint64 first, guint64 second)
{
    guint64 sum = (first * 0xff51afd7ed558ccdUL + second + 1) * 0x9e3779b97f4a7c15UL;
    return sum ^ sum >> 32;
}

/* Equal for expressions that are written alike. */
static guint64 fingerprint(const TcSiteContext *context, TcTerm term, guint depth)
{
    term = depth < DEEPEST ? tc_term_resolve(context, term) : term;
    const TcNode *node = term.node;
    guint64 sum = mix(mix(node->kind, node->operation),
                      node->symbol ? GPOINTER_TO_SIZE(node->symbol->key && !node->symbol->common
                                                          ? (gconstpointer)node->symbol->key
                                                          : node->symbol)
                      : node->flags & TC_NODE_EVALUATED ? (guint64)node->value
                                                        : GPOINTER_TO_SIZE(node->text));
    for (guint i = 0; i < node->count; i++)
        sum = mix(sum, fingerprint(context, tc_term_child(term, i), depth + 1));
    return sum;
}

/* stride * index + offset + terms that the construct does not change. */
typedef struct {
    gconstpointer index;
    gint64 stride, offset;
    guint64 rest;
    gboolean is_other;
    gboolean takes_second_indexes; /* which show where two iterations meet, but not that none do */
} Affine;

static void add_term(const TcSiteContext *context, Affine *sum, TcTerm term, gint64 factor,
                     guint depth)
{
    term = tc_term_resolve(context, term);
    const TcNode *node = term.node;
    gint64 value;
    gconstpointer index =
        is_own_range(context, term) ? (gconstpointer)context
        : node->kind == TC_NAME && !tc_is_local(context->uses, node->symbol, term.frame)
            ? tc_context_loop_of(context, node->symbol)
            : NULL;
    for (guint i = 0;
         sum->takes_second_indexes && context->second_indexes && i < context->second_indexes->len;
         i++)
        if (tc_node_names(node->kind == TC_ASSIGN ? node->children[0] : node,
                          g_array_index(context->second_indexes, TcLoopForm, i).index))
            index = &g_array_index(context->second_indexes, TcLoopForm, i);
    gboolean is_binary = node->kind == TC_BINARY && depth < DEEPEST;
    if (tc_expression_value(node, &value) && ABS(value) < G_MAXINT32) {
        sum->offset += factor * value;
    } else if (index) {
        sum->is_other |= sum->index && sum->index != index;
        sum->index = index;
        sum->stride += factor;
    } else if (is_binary && (node->operation == TC_OP_ADD || node->operation == TC_OP_SUBTRACT)) {
        add_term(context, sum, tc_term_child(term, 0), factor, depth + 1);
        add_term(context, sum, tc_term_child(term, 1),
                 node->operation == TC_OP_ADD ? factor : -factor, depth + 1);
    } else if (is_binary && node->operation == TC_OP_MULTIPLY &&
               (tc_expression_value(node->children[0], &value) ||
                tc_expression_value(node->children[1], &value)) &&
               ABS(value) < G_MAXINT32 / ABS(factor) && value) {
        add_term(context, sum,
                 tc_term_child(term, tc_expression_value(node->children[0], &(gint64){0})),
                 factor * value, depth + 1);
    } else {
        sum->is_other |= node->kind == TC_SECTION || tc_variance_of(context, term);
        sum->rest += (guint64)factor * fingerprint(context, term, 0);
    }
}

/* Dimension 0 is the pointer that the path starts from, with its first subscript. */
static Affine affine_at(const TcSiteContext *context, const TcPath *path, guint dimension,
                        gboolean takes_second_indexes)
{
    Affine sum = {.takes_second_indexes = takes_second_indexes};
    if (!dimension && path->path[0] == '*' && tc_context_loop_of(context, path->symbol))
        add_term(context, &sum, path->named, 1, 0);
    if (dimension < path->rank)
        add_term(context, &sum, path->subscripts[dimension], 1, 0);
    return sum;
}

static gboolean are_comparable(const TcPath *first, const TcPath *second)
{
    return first->symbol && !first->is_uncertain && !second->is_uncertain &&
           first->rank == second->rank && !first->is_shifted && !second->is_shifted &&
           first->symbol->type.rank == second->symbol->type.rank;
}

guint64 tc_path_fingerprint(const TcSiteContext *context, const TcPath *path)
{
    guint64 sum = GPOINTER_TO_SIZE(path->symbol);
    for (guint i = 0; i < path->rank; i++)
        sum = mix(sum, fingerprint(context, path->subscripts[i], 0));
    return sum;
}

static gboolean run_together(const Affine *first, const Affine *second)
{
    return !first->is_other && !second->is_other && first->index == second->index &&
           first->stride == second->stride && first->rest == second->rest;
}

/* In iterations; 0 if it is not a whole number of them, or the step is not known. */
static gint64 shift_between(const TcSiteContext *context, const Affine *first, const Affine *second,
                            gboolean *never_meet)
{
    gint64 step =
        first->stride * (first->index == context ? 1 : ((const TcLoopForm *)first->index)->step);
    *never_meet = step && (first->offset - second->offset) % step;
    return step && !*never_meet ? (first->offset - second->offset) / step : 0;
}

gboolean tc_paths_keep_apart(const TcSiteContext *context, const TcPath *first,
                             const TcPath *second)
{
    g_autoptr(GHashTable) owned = g_hash_table_new(NULL, NULL);
    for (guint i = 0; are_comparable(first, second) && !first->is_linked && i < MAX(first->rank, 1);
         i++) {
        Affine a = affine_at(context, first, i, FALSE), b = affine_at(context, second, i, FALSE);
        gboolean never_meet = !a.stride && a.offset != b.offset;
        if (!run_together(&a, &b))
            continue;
        if (a.stride)
            shift_between(context, &a, &b, &never_meet);
        if (never_meet)
            return TRUE;
        if (a.stride && a.offset == b.offset)
            g_hash_table_add(owned, (gpointer)a.index);
    }
    return g_hash_table_size(owned) >= MAX(context->construct->forms->len, 1);
}

guint64 tc_paths_distance(const TcSiteContext *context, const TcPath *first, const TcPath *second)
{
    gint64 distance = 0;
    for (guint i = 0; are_comparable(first, second) && i < MAX(first->rank, 1); i++) {
        Affine a = affine_at(context, first, i, TRUE), b = affine_at(context, second, i, TRUE);
        if (run_together(&a, &b) && a.stride && !distance)
            distance = shift_between(context, &a, &b, &(gboolean){0});
    }
    return (guint64)ABS(distance);
}

gboolean tc_paths_differ_by_data(const TcSiteContext *context, const TcPath *first,
                                 const TcPath *second)
{
    for (guint i = 0; are_comparable(first, second) && i < MAX(first->rank, 1); i++) {
        Affine a = affine_at(context, first, i, TRUE), b = affine_at(context, second, i, TRUE);
        if (a.is_other   ? !b.is_other && a.stride && b.stride
            : b.is_other ? a.stride && b.stride
                         : (a.stride || b.stride) && (a.rest != b.rest || a.stride != b.stride))
            return TRUE;
    }
    return FALSE;
}

gboolean tc_path_is_fixed(const TcPath *path)
{
    gboolean is_fixed = !path->is_uncertain && !path->is_shifted;
    for (guint i = 0; i < path->rank; i++)
        is_fixed &= tc_expression_value(path->subscripts[i].node, &(gint64){0});
    return is_fixed;
}

gboolean tc_paths_are_other_elements(const TcPath *first, const TcPath *second)
{
    gint64 a, b;
    for (guint i = 0; are_comparable(first, second) && i < first->rank; i++)
        if (tc_expression_value(first->subscripts[i].node, &a) &&
            tc_expression_value(second->subscripts[i].node, &b) && a != b)
            return TRUE;
    return FALSE;
}

static gboolean is_loaded(const TcSiteContext *context, TcTerm term, gboolean *has_inner_index,
                          guint depth)
{
    term = tc_term_resolve(context, term);
    guint how = tc_variance_of(context, term);
    if (term.node->kind != TC_BINARY || depth == DEEPEST) {
        *has_inner_index |= term.node->kind == TC_NAME && how & TC_VARIES_INSIDE;
        return how & TC_VARIES_WITH_DATA && term.node->kind != TC_NAME &&
               term.node->kind != TC_SECTION;
    }
    gboolean left = is_loaded(context, tc_term_child(term, 0), has_inner_index, depth + 1);
    return is_loaded(context, tc_term_child(term, 1), has_inner_index, depth + 1) || left;
}

gboolean tc_path_scatters(const TcSiteContext *context, const TcPath *path)
{
    for (guint i = 0; i < path->rank; i++) {
        gboolean has_inner_index = FALSE;
        if (is_loaded(context, path->subscripts[i], &has_inner_index, 0) && !has_inner_index)
            return !tc_paths_keep_apart(context, path, path);
    }
    return FALSE;
}
