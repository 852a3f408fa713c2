#include "lib/depend/update.h"

#include "lib/depend/combiner.h"
#include "lib/depend/liveness.h"
#include "lib/depend/paths.h"
#include "lib/source/placement.h"

typedef struct {
    const TcSiteContext *context;
    const TcFrame *frame;
    const TcNode *target;
    GHashTable *own_reads; /* the nodes by which updates read the old value, calls among them */
} Update;

static gboolean is_target(const Update *update, const TcNode *node)
{
    if (!tc_expressions_equal(node, update->target))
        return FALSE;
    g_hash_table_add(update->own_reads, (gpointer)node);
    return TRUE;
}

static gboolean has_effects(const Update *update, const TcNode *expression)
{
    return tc_context_has_effects(update->context, (TcTerm){expression, update->frame});
}

/* Whether storing the value in the target keeps sums, or keeps order. */
static gboolean fits(TcType target, const TcNode *value, TcOperator operation)
{
    TcType given = value->type;
    gboolean orders = operation == TC_OP_MAXIMUM || operation == TC_OP_MINIMUM;
    if (target.kind == TC_KIND_LOGICAL)
        return operation >= TC_OP_AND ? !orders
                                      : given.kind == TC_KIND_LOGICAL && operation >= TC_OP_BIT_AND;
    if (target.kind != TC_KIND_INTEGER)
        return target.kind == TC_KIND_REAL || (target.kind == TC_KIND_COMPLEX && !orders);
    if (operation == TC_OP_AND || operation == TC_OP_OR)
        return TRUE;
    if (given.kind != TC_KIND_INTEGER && given.kind != TC_KIND_LOGICAL)
        return FALSE;
    return !orders || given.kind == TC_KIND_LOGICAL ||
           (value->flags & TC_NODE_EVALUATED && value->value >= 0 && value->value <= G_MAXINT8) ||
           (given.is_unsigned == target.is_unsigned
                ? given.bytes <= target.bytes
                : given.is_unsigned && given.bytes < target.bytes);
}

static TcOperator family_of(TcOperator operation, TcType type)
{
    if (operation == TC_OP_SUBTRACT)
        return TC_OP_ADD;
    if (operation == TC_OP_DIVIDE)
        return type.kind == TC_KIND_INTEGER ? TC_OP_NONE : TC_OP_MULTIPLY;
    return operation <= TC_OP_MINIMUM && operation != TC_OP_REMAINDER ? operation : TC_OP_NONE;
}

static const TcNode *passed(const TcNode *argument)
{
    return argument->kind == TC_ADDRESS ? argument->children[0] : argument;
}

static TcOperator operator_in(const Update *update, const TcNode *value);

/* As in `m = larger(m, x)`. */
static TcOperator operator_of_call(const Update *update, const TcNode *value)
{
    const TcNode *call = value->kind == TC_POINTEE ? value->children[0] : value;
    TcOperator operation =
        call->kind == TC_CALL && call->count == 2
            ? tc_combiner_of(update->context->analysis, call, update->target->type)
            : TC_OP_NONE;
    for (guint side = 0; operation && side < 2; side++) {
        const TcNode *own = passed(call->children[side]), *other = passed(call->children[!side]);
        const TcSymbol *shared =
            tc_path_of(update->context->uses, (TcTerm){update->target, update->frame}).symbol;
        if ((tc_node_is_place(other) &&
             tc_path_of(update->context->uses, (TcTerm){other, update->frame}).symbol == shared) ||
            !fits(update->target->type, other, operation) ||
            !(is_target(update, own) || operator_in(update, own) == operation))
            continue;
        g_hash_table_add(update->own_reads, (gpointer)call);
        g_hash_table_add(update->own_reads, (gpointer)value);
        return operation;
    }
    return TC_OP_NONE;
}

/* Whether the target is an operand of this chain of one operator, and is not subtracted. */
static gboolean is_operand(const Update *update, const TcNode *node, TcOperator family)
{
    if (node->kind != TC_BINARY)
        return is_target(update, node) || operator_of_call(update, node) == family;
    if (family_of(node->operation, update->target->type) != family)
        return FALSE;
    for (guint side = 0; side < (node->operation == family ? 2 : 1); side++) {
        const TcNode *other = node->children[!side];
        if (is_operand(update, node->children[side], family))
            return fits(update->target->type, other, family) &&
                   (side || (family != TC_OP_AND && family != TC_OP_OR) ||
                    !has_effects(update, other));
    }
    return FALSE;
}

/* For a condition that makes `value` the target's new one: whether it keeps the greater or the
 * less. */
static TcOperator extremum(const Update *update, const TcNode *condition, const TcNode *value,
                           gboolean holds)
{
    if (condition->kind != TC_BINARY || condition->operation < TC_OP_LESS ||
        condition->operation > TC_OP_GREATER_EQUAL)
        return TC_OP_NONE;
    gboolean is_right = tc_expressions_equal(condition->children[1], value);
    if (!tc_expressions_equal(condition->children[is_right], value) || has_effects(update, value) ||
        !fits(update->target->type, value, TC_OP_MAXIMUM) ||
        !is_target(update, condition->children[!is_right]))
        return TC_OP_NONE;
    gboolean left_is_greater = (condition->operation >= TC_OP_GREATER) == holds;
    return left_is_greater != is_right ? TC_OP_MAXIMUM : TC_OP_MINIMUM;
}

static TcOperator extremum_among(const Update *update, const TcNode *condition, const TcNode *value)
{
    if (condition->kind != TC_BINARY || condition->operation != TC_OP_AND)
        return extremum(update, condition, value, TRUE);
    TcOperator found = extremum_among(update, condition->children[1], value);
    return found || has_effects(update, condition->children[1])
               ? found
               : extremum_among(update, condition->children[0], value);
}

/* The `if` that governs nothing but this statement, or NULL. */
static const TcNode *choice_around(const TcNode *statement)
{
    const TcNode *branch = statement;
    while (branch->parent->kind == TC_BLOCK && branch->parent->parent)
        branch = branch->parent;
    const TcNode *choice = branch->parent;
    return choice->kind == TC_IF && choice->count == 2 && tc_node_unwrap(branch) == statement
               ? choice
               : NULL;
}

/* Of a value that is made from the target. */
static TcOperator operator_in(const Update *update, const TcNode *value)
{
    TcOperator family =
        value->kind == TC_BINARY ? family_of(value->operation, update->target->type) : TC_OP_NONE;
    if (family && is_operand(update, value, family))
        return family;
    for (guint kept = 1; value->kind == TC_CHOICE && kept <= 2; kept++)
        if (is_target(update, value->children[kept]))
            return extremum(update, value->children[0], value->children[3 - kept], kept == 2);
    return operator_of_call(update, value);
}

static TcUpdate direct_update(const Update *update, const TcNode *assignment)
{
    const TcNode *value = assignment->children[1], *choice = choice_around(assignment);
    TcOperator family = family_of(assignment->operation, update->target->type);
    if (assignment->operation)
        return (TcUpdate){is_target(update, update->target) &&
                                  fits(update->target->type, value, family)
                              ? family
                              : TC_OP_NONE,
                          assignment};
    TcOperator operation = operator_in(update, value);
    return operation || !choice
               ? (TcUpdate){operation, assignment}
               : (TcUpdate){extremum_among(update, choice->children[0], value), choice};
}

static gboolean join(TcOperator *found, TcOperator operation)
{
    gboolean agrees = operation && (!*found || *found == operation);
    *found = operation;
    return agrees;
}

/* The nearest statement before `store` that sets the temporary from the target. */
static const TcNode *load_before(const Update *update, const TcNode *store,
                                 const TcSymbol *temporary)
{
    for (const TcNode *load = store; (load = tc_node_preceding(load));) {
        gboolean sets = load->kind == TC_DECLARE ? load->symbol == temporary && load->count
                                                 : load->kind == TC_ASSIGN && !load->operation &&
                                                       tc_node_names(load->children[0], temporary);
        for (const TcNode *node = sets ? load->children[load->count - 1] : NULL; node;
             node = tc_node_next(node, load))
            if (tc_expressions_equal(node, update->target))
                return load;
    }
    return NULL;
}

/* Whether the statements leave the target alone, and do nothing with the temporary but update it.
 */
static gboolean only_updates(const Update *update, const Update *inner, TcStatements between,
                             TcOperator *found)
{
    TC_STATEMENTS_EACH (node, between) {
        if (node->kind != TC_NAME || node->parent == between.first ||
            node->parent == between.last ||
            !tc_analysis_may_change(update->context->analysis, node))
            continue;
        if (tc_expression_mentions(update->target, node->symbol))
            return FALSE;
        Update step = {inner->context, inner->frame, node, inner->own_reads};
        if (node->symbol == inner->target->symbol &&
            (node->parent->kind != TC_ASSIGN || !tc_node_is_statement(node->parent) ||
             !join(found, direct_update(&step, node->parent).operation) || !is_target(&step, node)))
            return FALSE;
    }
    TC_STATEMENTS_EACH (node, between)
        if (tc_node_names(node, inner->target->symbol) &&
            !g_hash_table_contains(inner->own_reads, node) &&
            !(node->parent == between.first && !node->position))
            return FALSE;
    return !tc_statements_exit(between, NULL) &&
           tc_statements_obstacle(update->frame->routine, between) != TC_OBSTACLE_JUMP_IN;
}

/* As in `t = s; t += x; s = t`. */
static TcOperator operator_through(const Update *update, const TcNode *store,
                                   const TcNode *temporary)
{
    const TcSymbol *symbol = temporary->symbol;
    TcType type = update->target->type;
    const TcNode *load =
        symbol->duration == TC_AUTOMATIC && !symbol->type.rank && symbol->type.kind == type.kind &&
                symbol->type.bytes >= type.bytes &&
                (type.kind != TC_KIND_INTEGER || symbol->type.is_unsigned == type.is_unsigned) &&
                !(symbol->flags & (TC_SYMBOL_REFERENCE | TC_SYMBOL_RESULT | TC_SYMBOL_EQUIVALENCED))
            ? load_before(update, store, symbol)
            : NULL;
    if (!load)
        return TC_OP_NONE;
    g_autoptr(GHashTable) reads = g_hash_table_new(NULL, NULL);
    Update inner = {update->context, update->frame, temporary, reads};
    const TcNode *loaded = load->children[load->count - 1], *stored = store->children[1];
    TcOperator found = TC_OP_NONE;
    if (!(is_target(update, loaded) || join(&found, operator_in(update, loaded))) ||
        !(is_target(&inner, stored) || join(&found, operator_in(&inner, stored))) ||
        !only_updates(update, &inner, (TcStatements){load, store}, &found) ||
        tc_is_read_after(update->context->analysis, update->frame->routine, symbol, store))
        return TC_OP_NONE;
    TcPath own = tc_path_of(update->context->uses, (TcTerm){update->target, update->frame});
    TC_EACH (const TcUse, use, update->context->uses->uses) {
        TcTerm at = use->at;
        while (at.frame && at.frame != update->frame)
            at = (TcTerm){at.frame->call, at.frame->caller};
        if (at.frame && use->writes && use->path.symbol == own.symbol &&
            tc_paths_may_meet(&use->path, &own) && at.node->number > load->last &&
            at.node->number < store->number)
            return TC_OP_NONE;
    }
    return found;
}

static TcUpdate update_by(const TcSiteContext *context, const TcUse *write, GHashTable *own_reads)
{
    const TcNode *assignment = write->at.node->parent;
    if (assignment->kind != TC_ASSIGN || !tc_node_is_statement(assignment) ||
        !tc_context_body_of(context, write->at))
        return (TcUpdate){0};
    Update update = {context, write->at.frame, write->at.node, own_reads};
    TcUpdate found = direct_update(&update, assignment);
    for (const TcNode *node = assignment->children[1];
         node && !found.operation && !assignment->operation; node = tc_node_next(node, assignment))
        found = (TcUpdate){
            node->kind == TC_NAME ? operator_through(&update, assignment, node) : TC_OP_NONE, NULL};
    return found;
}

TcUpdate tc_update_by(const TcSiteContext *context, const TcUse *write)
{
    g_autoptr(GHashTable) own_reads = g_hash_table_new(NULL, NULL);
    return update_by(context, write, own_reads);
}

TcOperator tc_reduction_operator(const TcSiteContext *context, const TcSubject *subject,
                                 gboolean ignores_reads)
{
    g_autoptr(GHashTable) own_reads = g_hash_table_new(NULL, NULL);
    TcOperator found = TC_OP_NONE;
    TC_EACH (const TcUse, use, subject->uses)
        if (use->writes && !join(&found, update_by(context, use, own_reads).operation))
            return TC_OP_NONE;
    TC_EACH (const TcUse, use, subject->uses)
        if (!ignores_reads && !use->writes && (!use->is_inquiry || use->escapes) &&
            !g_hash_table_contains(own_reads, use->at.node) &&
            !g_hash_table_contains(own_reads, use->at.frame->call))
            return TC_OP_NONE;
    return subject->is_recast ? TC_OP_NONE : found;
}
