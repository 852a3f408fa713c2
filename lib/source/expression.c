#include "lib/source/expression.h"

#include <string.h>

static gboolean nodes_alike(const TcNode *a, const TcNode *b)
{
    if (a->kind != b->kind || a->operation != b->operation || a->count != b->count ||
        a->symbol != b->symbol)
        return FALSE;
    if (a->kind == TC_CONSTANT && a->flags & b->flags & TC_NODE_EVALUATED)
        return a->value == b->value;
    if (a->kind == TC_CONVERT)
        return a->type.kind == b->type.kind && a->type.bytes == b->type.bytes &&
               a->type.is_unsigned == b->type.is_unsigned;
    return a->kind == TC_NAME || (a->text == b->text && a->name == b->name &&
                                  (a->text || (a->kind != TC_CONSTANT && a->kind != TC_COMPOUND)));
}

gboolean tc_expressions_equal(const TcNode *first, const TcNode *second)
{
    const TcNode *other = second;
    TC_NODE_EACH (node, first) {
        if (!nodes_alike(node, other))
            return FALSE;
        other = tc_node_next(other, second);
    }
    return TRUE;
}

gboolean tc_expression_mentions(const TcNode *expression, const TcSymbol *symbol)
{
    TC_NODE_EACH (node, expression)
        if (tc_node_names(node, symbol))
            return TRUE;
    return FALSE;
}

gboolean tc_expression_value(const TcNode *expression, gint64 *value)
{
    gint64 left, right;
    if (expression->kind == TC_CONSTANT) {
        *value = expression->value;
        return (expression->flags & TC_NODE_EVALUATED) != 0;
    }
    if (expression->kind == TC_UNARY && expression->operation == TC_OP_NEGATE)
        return tc_expression_value(expression->children[0], &left) &&
               !__builtin_sub_overflow(0, left, value);
    if (expression->kind != TC_BINARY || !tc_expression_value(expression->children[1], &right) ||
        !tc_expression_value(expression->children[0], &left))
        return FALSE;
    return (expression->operation == TC_OP_ADD && !__builtin_add_overflow(left, right, value)) ||
           (expression->operation == TC_OP_SUBTRACT &&
            !__builtin_sub_overflow(left, right, value)) ||
           (expression->operation == TC_OP_MULTIPLY && !__builtin_mul_overflow(left, right, value));
}

char *tc_expression_text(const TcNode *expression, TcDialect dialect)
{
    static const char *const breaks[] = {
        [TC_DIALECT_C] = "\\s*(//.*|\\\\)?\\R\\s*",
        [TC_DIALECT_CXX] = "\\s*(//.*|\\\\)?\\R\\s*",
        [TC_DIALECT_FIXED] = "(\\s*!.*)?\\R([Cc*!].*\\R|\\s*\\R)*( {5}\\S|\\t\\d)\\s*",
        [TC_DIALECT_FREE] = "&\\s*(!.*)?\\R(\\s*(!.*)?\\R)*\\s*&?"};
    g_autofree char *text = tc_extent_copy_text(expression->extent);
    if (!strchr(text, '\n'))
        return g_steal_pointer(&text);
    g_autoptr(GRegex) line_break = g_regex_new(breaks[dialect], G_REGEX_RAW, 0, NULL);
    return g_regex_replace_literal(line_break, text, -1, 0,
                                   tc_dialect_is_fortran(dialect) ? "" : " ", 0, NULL);
}

const TcSymbol *tc_place_root(const TcNode *place)
{
    while (place->kind != TC_NAME && tc_node_is_place(place))
        place = place->children[0];
    return place->kind == TC_NAME ? place->symbol : NULL;
}

gboolean tc_place_may_change(const TcNode *place)
{
    while (place->parent && !place->position &&
           (place->parent->kind == TC_ELEMENT || place->parent->kind == TC_MEMBER))
        place = place->parent;
    const TcNode *user = place->parent;
    return user && !place->position &&
           (user->kind == TC_ASSIGN ||
            (user->kind == TC_ADDRESS && !(user->flags & TC_NODE_READ_ONLY)));
}

gboolean tc_node_is_statement(const TcNode *node)
{
    const TcNode *parent = node->parent;
    if (!parent || parent->kind == TC_BLOCK)
        return TRUE;
    if (parent->kind == TC_BINARY && parent->operation == TC_OP_COMMA)
        return !node->position || tc_node_is_statement(parent);
    return (parent->kind == TC_IF && node->position) ||
           (parent->kind == TC_LOOP && node->position != 1);
}

const TcNode *tc_node_statement(const TcNode *node)
{
    while (node->parent && node->parent->kind != TC_BLOCK && node->parent->kind != TC_IF &&
           node->parent->kind != TC_LOOP && node->parent->kind != TC_SWITCH)
        node = node->parent;
    return node;
}

const TcNode *tc_node_following(const TcNode *statement)
{
    const TcNode *block = statement->parent;
    return block && block->kind == TC_BLOCK && statement->position + 1 < block->count
               ? block->children[statement->position + 1]
               : NULL;
}

const TcNode *tc_node_preceding(const TcNode *statement)
{
    const TcNode *block = statement->parent;
    return block && block->kind == TC_BLOCK && statement->position
               ? block->children[statement->position - 1]
               : NULL;
}

const TcNode *tc_node_unwrap(const TcNode *node)
{
    while (node->kind == TC_BLOCK) {
        const TcNode *only = NULL;
        for (guint i = 0; i < node->count; i++) {
            if (node->children[i]->kind == TC_EMPTY)
                continue;
            if (only)
                return node;
            only = node->children[i];
        }
        if (!only)
            break;
        node = only;
    }
    return node;
}

gboolean tc_node_is_annotation(const TcNode *node, const char *kind)
{
    return node->kind == TC_ANNOTATION && g_str_equal(node->text, kind);
}

const TcNode *tc_statements_exit(TcStatements statements, const TcNode *allowed_loop)
{
    TC_STATEMENTS_EACH (node, statements) {
        gboolean jumps = node->kind == TC_GOTO || node->kind == TC_BREAK ||
                         (node->kind == TC_CONTINUE && node->target != allowed_loop);
        if (node->kind == TC_RETURN ||
            (jumps && (!node->target || !tc_statements_hold(statements, node->target))))
            return node;
    }
    return NULL;
}
