/* ALLOCATE, DEALLOCATE and NULLIFY: each is an assignment to each of its objects. */
#include "lib/source/fortran/parser.h"

/* Each object gets its own nodes for SOURCE= or MOLD=. */
static void add_source(Parser *p, TcNode *call, guint source)
{
    guint resume = p->at;
    tcf_seek(p, source);
    gboolean is_mold = tcf_is(tcf_accept_keyword(p), "mold");
    TcNode *value = tcf_expression(p);
    if (is_mold) {
        value = tcf_wrap(p, TC_INQUIRY, value);
        value->text = g_intern_static_string("shape");
    }
    tc_node_append(call, value);
    tcf_seek(p, resume);
}

static guint find_source(Parser ahead)
{
    do {
        if (tcf_looks_at(&ahead, "source=") || tcf_looks_at(&ahead, "mold="))
            return ahead.at;
        tcf_seek(&ahead, tcf_find(&ahead, ","));
    } while (tcf_accept(&ahead, ","));
    return 0;
}

static TcNode *object(Parser *p, const char *keyword, guint source, Position length)
{
    guint start = p->at;
    gboolean allocates = tcf_is(keyword, "allocate");
    TcNode *place = tcf_variable_before_bounds(p, ",");
    TcNode *value = tcf_library_call(
        p, keyword, TC_NODE_STATELESS | (allocates ? TC_NODE_ALLOCATES : TC_NODE_FREES), start);
    value->type = place->type;
    if (tcf_is(keyword, "nullify")) {
        value->kind = TC_CONSTANT;
        value->flags = TC_NODE_EVALUATED;
        value->text = g_intern_static_string("null");
        value->name = NULL;
    } else if (allocates && tcf_accept(p, "(")) {
        do
            tc_node_append(value, tcf_subscript(p));
        while (tcf_accept(p, ","));
        tcf_expect(p, ")");
    }
    if (tcf_peek(p) == '[')
        tcf_skip(p);
    if (source)
        add_source(p, value, source);
    if (length.statement && !strchr("*:", length.statement->text[length.at])) {
        guint resume = p->at;
        tcf_seek(p, length.at);
        tc_node_append(value, tcf_expression(p));
        tcf_seek(p, resume);
    }
    return tcf_assign(p, place, tcf_close(p, value, start), start);
}

TcNode *tcf_allocation(Parser *p, const char *keyword, guint start)
{
    TcNode *block = tcf_implicit_block(p, start);
    TypeSpec spec = {0};
    tcf_accept_type_prefix(p, &spec);
    guint source = tcf_is(keyword, "allocate") ? find_source(*p) : 0;
    do {
        guint item = p->at;
        const char *option = tcf_accept_keyword(p);
        if (!option) {
            tc_node_append(block, object(p, keyword, source, spec.length));
        } else if (item == source) {
            tcf_seek(p, tcf_find(p, ","));
        } else if (tcf_is(option, "stat")) {
            TcNode *status = tcf_variable(p);
            tc_node_append(block, tcf_assign(p, status, tcf_unknown(p, TC_KIND_INTEGER), item));
        } else {
            tc_node_append(block, tcf_wrap(p, TC_COMPOUND, tcf_address(p, tcf_variable(p), 0)));
        }
    } while (tcf_accept(p, ","));
    tcf_expect(p, ")");
    return tcf_close(p, block->count == 1 ? block->children[0] : block, start);
}
