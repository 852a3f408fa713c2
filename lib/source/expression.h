/* Questions about the expressions and statements of one routine. */
#pragma once

#include "lib/source/routine.h"

static inline gboolean tc_node_is_place(const TcNode *node)
{
    return node->kind >= TC_NAME && node->kind <= TC_POINTEE;
}

static inline gboolean tc_node_names(const TcNode *node, const TcSymbol *symbol)
{
    return node->kind == TC_NAME && node->symbol == symbol;
}

/* Whether they are written alike, over the same variables. */
gboolean tc_expressions_equal(const TcNode *first, const TcNode *second);

gboolean tc_expression_mentions(const TcNode *expression, const TcSymbol *symbol);

/* Sets `value` if it is a whole number that is known without running the program. */
gboolean tc_expression_value(const TcNode *expression, gint64 *value);

/* As it is written, on one line. The caller frees it. */
char *tc_expression_text(const TcNode *expression, TcDialect dialect);

/* The variable from which a place is reached, through pointers too; or NULL. */
const TcSymbol *tc_place_root(const TcNode *place);

/* Whether the statement at hand can change this place, or the part of it that it goes on to name.
 */
gboolean tc_place_may_change(const TcNode *place);

/* Whether nothing takes its value. */
gboolean tc_node_is_statement(const TcNode *node);

/* The statement, or the part of an if's or a loop's head, that holds it. */
const TcNode *tc_node_statement(const TcNode *node);

/* The statement after it in its block, or before it; NULL if there is none. */
const TcNode *tc_node_following(const TcNode *statement);
const TcNode *tc_node_preceding(const TcNode *statement);

/* What a block of one statement holds, at any depth; any other node as it is. */
const TcNode *tc_node_unwrap(const TcNode *node);

gboolean tc_node_is_annotation(const TcNode *node, const char *kind);

/* Statements that follow each other in one block. */
typedef struct {
    const TcNode *first, *last;
} TcStatements;

static inline gboolean tc_statements_hold(TcStatements statements, const TcNode *node)
{
    return statements.first->number <= node->number && node->number <= statements.last->last;
}

#define TC_STATEMENTS_EACH(node, statements)                                                       \
    for (const TcNode *(node) = (statements).first;                                                \
         (node) && tc_statements_hold(statements, node);                                           \
         (node) = tc_node_next(node, (statements).first->parent ? (statements).first->parent       \
                                                                : (statements).first))

/* A return or a jump that goes from these statements to any other, or NULL. */
const TcNode *tc_statements_exit(TcStatements statements, const TcNode *allowed_loop);
