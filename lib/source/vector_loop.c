#include "lib/source/vector_loop.h"

static gboolean sets(const TcNode *node, const TcSymbol *symbol)
{
    return node->kind == TC_DECLARE ? node->symbol == symbol && node->count
                                    : (node->kind == TC_ASSIGN || node->kind == TC_ADDRESS) &&
                                          tc_node_names(node->children[0], symbol);
}

/* The compiler also knows a local that is set once, to a constant. */
static gboolean is_set_once(const TcRoutine *routine, const TcSymbol *symbol)
{
    guint constants = 0, others = 0;
    TC_NODE_EACH (node, routine->body)
        if (sets(node, symbol)) {
            gboolean is_plain = node->kind == TC_DECLARE ||
                                (node->kind == TC_ASSIGN && node->operation == TC_OP_NONE);
            if (is_plain && tc_expression_value(node->children[node->count - 1], &(gint64){0}))
                constants++;
            else
                others++;
        }
    return constants == 1 && !others && !(symbol->flags & TC_SYMBOL_PARAMETER) &&
           symbol->owner == routine;
}

static gboolean is_constant(const TcRoutine *routine, const TcNode *expression)
{
    if (!expression)
        return FALSE;
    if (tc_expression_value(expression, &(gint64){0}))
        return TRUE;
    if (expression->kind == TC_BINARY)
        return is_constant(routine, expression->children[0]) &&
               is_constant(routine, expression->children[1]);
    return expression->kind == TC_NAME && is_set_once(routine, expression->symbol);
}

static gboolean has_constant_count(const TcRoutine *routine, const TcLoopForm *form)
{
    return form->index && form->step == 1 && is_constant(routine, form->first) &&
           is_constant(routine, form->bound);
}

/* Whether the body sets a variable of the expression, other than as an inner loop's index. */
static gboolean is_computed_in(const TcNode *body, const TcNode *expression)
{
    TC_NODE_EACH (name, expression)
        if (name->kind == TC_NAME)
            TC_NODE_EACH (node, body)
                if (sets(node, name->symbol)) {
                    const TcNode *loop = node;
                    while (loop->kind != TC_LOOP)
                        loop = loop->parent;
                    if (loop == body->parent || tc_loop_form(loop).index != name->symbol)
                        return TRUE;
                }
    return FALSE;
}

/* Whether it is the index, plus or minus what does not have the index. */
static gboolean follows(const TcNode *subscript, const TcSymbol *index)
{
    if (subscript->kind != TC_BINARY)
        return tc_node_names(subscript, index);
    const TcNode *left = subscript->children[0], *right = subscript->children[1];
    if (!tc_expression_mentions(right, index))
        return (subscript->operation == TC_OP_ADD || subscript->operation == TC_OP_SUBTRACT) &&
               follows(left, index);
    return subscript->operation == TC_OP_ADD && !tc_expression_mentions(left, index) &&
           follows(right, index);
}

static gboolean is_number(const TcNode *node)
{
    return !node->type.rank &&
           (node->type.kind == TC_KIND_INTEGER || node->type.kind == TC_KIND_REAL ||
            node->type.kind == TC_KIND_LOGICAL);
}

/* Whether all iterations reach one element, or each the one after the last's. */
static gboolean is_fixed_or_consecutive(const TcRoutine *routine, const TcLoopForm *form,
                                        const TcNode *element)
{
    guint fastest = tc_dialect_is_fortran(routine->dialect) ? 1 : element->count - 1;
    for (guint i = 0; i < element->count; i++) {
        const TcNode *part = element->children[i];
        if ((i && is_computed_in(form->loop->children[3], part)) ||
            (tc_expression_mentions(part, form->index) &&
             !(i == fastest && is_number(element) && follows(part, form->index))))
            return FALSE;
    }
    return TRUE;
}

static gboolean fits_a_vector(const TcRoutine *routine, const TcLoopForm *form, const TcNode *node)
{
    static const char *const instructions[] = {"abs", "dabs", "fabs",  "fabsf", "max",
                                               "min", "sqrt", "dsqrt", NULL};
    switch (node->kind) {
    case TC_EMPTY:
    case TC_BLOCK:
    case TC_IF:
    case TC_NAME:
    case TC_MEMBER:
    case TC_POINTEE:
    case TC_CONSTANT:
    case TC_UNARY:
    case TC_BINARY:
    case TC_CHOICE:
    case TC_CONVERT:
        return TRUE;
    case TC_ANNOTATION:
        return tc_node_is_annotation(node, "iteration_task");
    case TC_DECLARE:
        return !node->symbol->type.rank && node->symbol->type.bytes &&
               node->symbol->duration == TC_AUTOMATIC;
    case TC_LOOP: {
        TcLoopForm inner = tc_loop_form(node);
        return has_constant_count(routine, &inner);
    }
    case TC_ELEMENT:
        return is_fixed_or_consecutive(routine, form, node);
    case TC_ASSIGN: {
        const TcNode *place = node->children[0];
        return is_number(place) &&
               (place->kind == TC_NAME ||
                (place->kind == TC_ELEMENT && tc_expression_mentions(place, form->index)));
    }
    case TC_CALL:
        return node->flags & TC_NODE_STATELESS && node->text &&
               g_strv_contains(instructions, node->text);
    default:
        return FALSE;
    }
}

gboolean tc_loop_is_vectorised_alone(const TcRoutine *routine, const TcLoopForm *form)
{
    if (routine->unit->is_for_clang || !has_constant_count(routine, form))
        return FALSE;
    TC_NODE_EACH (node, form->loop->children[3])
        if (!fits_a_vector(routine, form, node))
            return FALSE;
    return TRUE;
}
