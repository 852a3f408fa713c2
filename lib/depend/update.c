#include "lib/depend/update.h"

typedef struct {
    const TcSiteContext *context;
    const TcFrame *frame;
    const TcNode *target;
    GHashTable *own_reads; /* the nodes by which updates read the old value */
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
    gboolean has_call = FALSE;
    TC_NODE_EACH (node, expression) {
        if (node->kind == TC_ASSIGN)
            return TRUE;
        has_call |= node->kind == TC_CALL && !(node->flags & TC_NODE_STATELESS);
    }
    for (guint i = 0; has_call && i < update->context->uses->calls->len; i++) {
        const TcCall *call = update->context->uses->calls->pdata[i];
        if (call->at.frame == update->frame && tc_node_holds(expression, call->at.node) &&
            (call->callee ? call->callee->has_effects
                          : !(call->at.node->flags & TC_NODE_STATELESS)))
            return TRUE;
    }
    return FALSE;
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

/* Whether the target is an operand of this chain of one operator, and is not subtracted. */
static gboolean is_operand(const Update *update, const TcNode *node, TcOperator family)
{
    if (node->kind != TC_BINARY)
        return is_target(update, node);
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

static TcOperator guarded_extremum(const Update *update, const TcNode *assignment)
{
    const TcNode *branch = assignment;
    while (branch->parent->kind == TC_BLOCK && branch->parent->parent)
        branch = branch->parent;
    const TcNode *choice = branch->parent;
    if (choice->kind != TC_IF || choice->count > 2 || tc_node_unwrap(branch) != assignment)
        return TC_OP_NONE;
    return extremum_among(update, choice->children[0], assignment->children[1]);
}

static TcOperator operator_of(const Update *update, const TcNode *assignment)
{
    const TcNode *value = assignment->children[1];
    TcType type = update->target->type;
    if (assignment->operation) {
        TcOperator family = family_of(assignment->operation, type);
        return is_target(update, update->target) && fits(type, value, family) ? family : TC_OP_NONE;
    }
    TcOperator family = value->kind == TC_BINARY ? family_of(value->operation, type) : TC_OP_NONE;
    if (family && is_operand(update, value, family))
        return family;
    for (guint kept = 1; value->kind == TC_CHOICE && kept <= 2; kept++)
        if (is_target(update, value->children[kept]))
            return extremum(update, value->children[0], value->children[3 - kept], kept == 2);
    return guarded_extremum(update, assignment);
}

TcOperator tc_reduction_operator(const TcSiteContext *context, const TcSubject *subject,
                                 gboolean ignores_reads)
{
    g_autoptr(GHashTable) own_reads = g_hash_table_new(NULL, NULL);
    TcOperator found = TC_OP_NONE;
    TC_EACH (const TcUse, use, subject->uses) {
        const TcNode *assignment = use->at.node->parent;
        if (!use->writes)
            continue;
        if (assignment->kind != TC_ASSIGN || !tc_node_is_statement(assignment) ||
            !tc_context_body_of(context, use->at))
            return TC_OP_NONE;
        TcOperator operation =
            operator_of(&(Update){context, use->at.frame, use->at.node, own_reads}, assignment);
        if (!operation || (found && found != operation))
            return TC_OP_NONE;
        found = operation;
    }
    TC_EACH (const TcUse, use, subject->uses)
        if (!ignores_reads && !use->writes && (!use->is_inquiry || use->escapes) &&
            !g_hash_table_contains(own_reads, use->at.node))
            return TC_OP_NONE;
    return subject->is_recast ? TC_OP_NONE : found;
}

gint64 tc_linear_step(const TcSiteContext *context, const TcSubject *subject)
{
    const TcNode *body = g_array_index(context->construct->bodies, TcStatements, 0).first;
    gint64 sum = 0, value;
    guint last = 0;
    TC_EACH (const TcUse, use, subject->uses) {
        const TcNode *node = use->at.node->parent, *amount;
        int sign;
        if (!use->writes)
            continue;
        if (use->at.frame->caller || !tc_statement_steps(node, &amount, &sign) ||
            !tc_expression_value(amount, &value))
            return 0;
        sum += sign * value;
        last = node->number;
        for (; node != body; node = node->parent)
            if (!node->parent || node->parent->kind == TC_IF || node->parent->kind == TC_LOOP ||
                node->parent->kind == TC_SWITCH || node->parent->kind == TC_CHOICE ||
                node->parent->operation == TC_OP_AND || node->parent->operation == TC_OP_OR)
                return 0;
    }
    TC_NODE_EACH (node, body)
        if ((node->kind == TC_GOTO && (node->number < last || node->target->number < last)) ||
            (node->kind == TC_CONTINUE && node->target == body->parent && node->number < last))
            return 0;
    return context->construct->forms->len == 1 ? sum : 0;
}
