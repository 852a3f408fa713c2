/* The executable statements that start no construct. */
#include "lib/source/fortran/body.h"

TcNode *tcf_library_call(Parser *p, const char *name, guint flags, guint start)
{
    TcNode *call = tcf_node(p, TC_CALL, start);
    call->text = call->name = g_intern_string(name);
    call->flags |= TC_NODE_LIBRARY | flags;
    return call;
}

TcNode *tcf_implicit_block(Parser *p, guint start)
{
    TcNode *block = tcf_node(p, TC_BLOCK, start);
    block->flags |= TC_NODE_IMPLICIT;
    return block;
}

TcNode *tcf_unknown(Parser *p, TcTypeKind kind)
{
    TcNode *node = tcf_node(p, TC_COMPOUND, p->at);
    node->type = tcf_default_type(p->scope->input, kind);
    return node;
}

TcNode *tcf_assign(Parser *p, TcNode *place, TcNode *value, guint start)
{
    TcNode *node = tcf_node(p, TC_ASSIGN, start);
    node->type = place->type;
    tc_node_append(node, place);
    tc_node_append(node, value);
    return node;
}

static TcNode *pointer_assignment(Parser *p)
{
    guint start = p->at;
    TcNode *place = tcf_variable_before_bounds(p, "="), *bounds = NULL;
    if (tcf_accept(p, "(")) {
        bounds = tcf_node(p, TC_COMPOUND, p->at);
        do
            tc_node_append(bounds, tcf_subscript(p));
        while (tcf_accept(p, ","));
        tcf_expect(p, ")");
    }
    tcf_expect(p, "=>");
    TcNode *target = tcf_expression(p);
    if (target->type.kind != TC_KIND_POINTER)
        target = tcf_address(p, target, 0);
    TcNode *assignment = tcf_assign(p, place, target, start);
    if (!bounds)
        return assignment;
    TcNode *block = tcf_implicit_block(p, start);
    tc_node_append(block, bounds);
    tc_node_append(block, assignment);
    return block;
}

static TcNode *assignment(Parser *p)
{
    guint start = p->at;
    if (g_str_has_prefix(p->statement->text + tcf_find(p, "="), "=>"))
        return pointer_assignment(p);
    TcNode *place = tcf_variable(p);
    tcf_expect(p, "=");
    TcNode *value = tcf_expression(p);
    TcNode *call = tcf_defined_operation(p, "=", place, value, start);
    return call ? call : tcf_assign(p, place, value, start);
}

/* A case for each label of a list. */
static TcNode *jump_table(Parser *p)
{
    TcNode *block = tcf_implicit_block(p, p->at);
    guint start = p->at;
    do {
        tc_node_append(block, tcf_node(p, TC_CASE, p->at));
        tc_node_append(block, tcf_jump(p));
    } while (tcf_accept(p, ","));
    return tcf_close(p, block, start);
}

static TcNode *make_switch(Parser *p, TcNode *selector, TcNode *cases, guint start)
{
    TcNode *node = tcf_node(p, TC_SWITCH, start);
    tc_node_append(node, selector);
    tc_node_append(node, cases);
    return node;
}

static TcNode *go_to(Parser *p, guint start)
{
    if (g_ascii_isdigit(tcf_peek(p)))
        return tcf_close(p, tcf_jump(p), start);
    if (tcf_accept(p, "(")) {
        TcNode *cases = jump_table(p);
        tcf_expect(p, ")");
        tcf_accept(p, ",");
        return make_switch(p, tcf_expression(p), cases, start);
    }
    guint name_start = p->at;
    const char *name = tcf_name(p);
    TcNode *variable =
        tcf_name_node(p, tcf_resolve(p, name, tcf_extent(p, name_start)), name, name_start);
    tcf_accept(p, ",");
    tcf_skip(p);
    TcNode *block = tcf_implicit_block(p, start);
    tc_node_append(block, variable);
    tc_node_append(block, tcf_node(p, TC_GOTO, start));
    return block;
}

static TcNode *assign_label(Parser *p, guint start)
{
    guint label_start = p->at;
    tcf_keep_label(p, tcf_accept_label(p));
    TcNode *label = tcf_node(p, TC_CONSTANT, label_start);
    label->text = tcf_text(p, label_start);
    label->type = tcf_default_type(p->scope->input, TC_KIND_INTEGER);
    tcf_expect(p, "to");
    return tcf_assign(p, tcf_variable(p), label, start);
}

static void add_action(Parser *p, TcNode *block)
{
    guint start = p->at;
    TcNode *action = tcf_action(p);
    if (action)
        tc_node_append(block, action);
    tcf_close(p, block, start);
}

/* Also WHERE, whose mask decides for each element. */
static TcNode *conditional(Parser *p, guint start)
{
    TcNode *condition = tcf_bracketed(p);
    if (g_ascii_isdigit(tcf_peek(p))) {
        TcNode *cases = jump_table(p);
        cases->children[cases->count - 2]->flags |= TC_NODE_DEFAULT;
        return make_switch(p, condition, cases, start);
    }
    TcNode *node = tcf_wrap(p, TC_IF, condition), *branch = tcf_implicit_block(p, p->at);
    tc_node_append(node, branch);
    add_action(p, branch);
    return tcf_close(p, node, start);
}

static TcNode *forall(Parser *p, guint start)
{
    Scope *outer = p->scope;
    Construct loops = {0};
    tcf_concurrent_header(p, &loops, start);
    loops.block->flags |= TC_NODE_IMPLICIT;
    add_action(p, loops.block);
    tcf_extend(loops.block, loops.node, tcf_extent(p, start));
    p->scope = outer;
    return loops.node;
}

static TcNode *with_operands(Parser *p, TcNode *node, guint start)
{
    while (tcf_peek(p)) {
        tcf_accept(p, ",quiet=");
        tc_node_append(node, tcf_expression(p));
    }
    return tcf_close(p, node, start);
}

static TcNode *keyword_action(Parser *p)
{
    static const char *const allocations[] = {"allocate", "deallocate", "nullify"};
    guint start = p->at;
    if (tcf_accept(p, "call"))
        return tcf_close(p, tcf_call_target(p), start);
    if (tcf_accept(p, "if") || tcf_accept(p, "where"))
        return conditional(p, start);
    if (tcf_accept(p, "goto"))
        return go_to(p, start);
    if (tcf_accept(p, "continue"))
        return NULL;
    if (tcf_accept(p, "return"))
        return with_operands(p, tcf_node(p, TC_RETURN, start), start);
    if (tcf_accept(p, "stop") || tcf_accept(p, "errorstop"))
        return with_operands(p, tcf_library_call(p, "stop", TC_NODE_STOPS, start), start);
    if (tcf_accept(p, "pause"))
        return with_operands(p, tcf_library_call(p, "pause", TC_NODE_INPUT | TC_NODE_OUTPUT, start),
                             start);
    if (tcf_accept(p, "exit"))
        return tcf_close(p, tcf_leave(p, TC_BREAK), start);
    if (tcf_accept(p, "cycle"))
        return tcf_close(p, tcf_leave(p, TC_CONTINUE), start);
    if (tcf_accept(p, "assign"))
        return assign_label(p, start);
    if (tcf_accept(p, "forall"))
        return forall(p, start);
    for (guint i = 0; i < G_N_ELEMENTS(allocations); i++)
        if (tcf_accept(p, allocations[i]) && tcf_accept(p, "("))
            return tcf_allocation(p, allocations[i], start);
    TcNode *node = tcf_accept_io(p);
    if (!node)
        tcf_fail(p, "this statement is not known");
    return node;
}

TcNode *tcf_action(Parser *p)
{
    /* The deepest is IF (...) FORALL (...) WHERE (...) with its assignment. */
    if (p->depth > 4) {
        tcf_fail(p, "this statement is nested too deeply");
        return NULL;
    }
    p->depth++;
    TcNode *node =
        tc_fortran_statement_assigns(p->statement, p->at) ? assignment(p) : keyword_action(p);
    p->depth--;
    return node ? tcf_with_side_exits(p, node) : NULL;
}
