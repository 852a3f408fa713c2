/* The order in which a routine's statements can run. A step is a statement, or one part of the head
 * of an if, a switch or a loop, and is known by the `number` of its node. */
#pragma once

#include "lib/source/expression.h"

typedef struct TcFlow TcFlow;

/* Says whether a call never returns. */
typedef gboolean TcStopTest(const TcNode *call, gpointer data);

TcFlow *tc_flow_new(const TcRoutine *routine, TcStopTest *stops, gpointer data);
void tc_flow_free(TcFlow *flow);

/* The step that stands for returning, which follows all the others. */
guint tc_flow_end(const TcFlow *flow);

/* NULL for that one. A TC_LOOP stands for its first test. */
const TcNode *tc_flow_node(const TcFlow *flow, guint step);

/* Of a condition or a loop's test, the first is taken if it is true and the second if not. */
const guint *tc_flow_successors(const TcFlow *flow, guint step, guint *count);

/* The step that evaluates a node. */
guint tc_flow_step(const TcNode *node);

/* Whether that step can run without it, as in one arm of ?:. */
gboolean tc_flow_may_skip(const TcNode *node);

/* A statement's first step, and the one that follows its end. */
guint tc_flow_entry(const TcNode *statement);
guint tc_flow_after(const TcFlow *flow, const TcNode *statement);

/* A byte for each step of the statements, from the first: 1 where every way on stops the program
 * before it leaves them. The caller frees it. */
guint8 *tc_flow_dead_ends(const TcFlow *flow, TcStatements statements);
