/* All that starts with a name: variables and their parts, constants and function references. */
#include "lib/source/fortran/parser.h"

#include "lib/source/expression.h"

typedef enum { AS_VALUE, AS_VARIABLE, AS_SUBROUTINE } Use;

TcNode *tcf_address(Parser *p, TcNode *node, guint flags)
{
    if (!tc_node_is_place(node))
        return node;
    TcNode *address = tcf_wrap(p, TC_ADDRESS, node);
    address->flags |= flags;
    address->type.kind = TC_KIND_POINTER;
    return address;
}

TcNode *tcf_bare(TcNode *place)
{
    return place->kind == TC_POINTEE ? place->children[0] : place;
}

static TcNode *typed_place(Parser *p, TcNode *place, const Entity *entity, guint outer_rank)
{
    if (entity->attributes & (IS_POINTER | IS_PROCEDURE))
        place->type = (TcType){.kind = TC_KIND_POINTER};
    if (entity->attributes & IS_PROCEDURE)
        return place;
    if (entity->attributes & IS_POINTER)
        place = tcf_wrap(p, TC_POINTEE, place);
    tcf_set_type(p, place, tcf_spec_of(entity), MAX(entity->rank, outer_rank));
    return place;
}

TcNode *tcf_name_node(Parser *p, Entity *entity, const char *name, guint start)
{
    TcNode *node = tcf_node(p, TC_NAME, start);
    node->text = name;
    node->symbol = tcf_symbol(entity);
    if (!tcf_is_variable(entity))
        tcf_fail(p, "a variable is expected");
    return typed_place(p, node, entity, 0);
}

static TcNode *optional_bound(Parser *p)
{
    return strchr(":,)]", tcf_peek(p)) || tcf_accept(p, "*") ? tcf_empty(p) : tcf_expression(p);
}

TcNode *tcf_subscript(Parser *p)
{
    guint start = p->at;
    TcNode *low = tcf_peek(p) == ':' ? tcf_empty(p) : tcf_expression(p);
    if (!tcf_accept(p, ":"))
        return low;
    TcNode *section = tcf_wrap(p, TC_SECTION, low);
    tc_node_append(section, optional_bound(p));
    tc_node_append(section, tcf_accept(p, ":") ? tcf_expression(p) : tcf_empty(p));
    section->type = tcf_default_type(p->scope->input, TC_KIND_INTEGER);
    section->type.rank = 1;
    return tcf_close(p, section, start);
}

/* A part of a constant is no place. */
static TcNode *part_of(Parser *p, TcNodeKind kind, TcNode *whole)
{
    return tcf_wrap(p, tc_node_is_place(whole) ? kind : TC_COMPOUND, whole);
}

/* `outer_rank` is what it has from the parts before this one. */
static TcNode *element(Parser *p, TcNode *array, gboolean is_substring, guint outer_rank,
                       guint start)
{
    TcNode *node = part_of(p, TC_ELEMENT, array);
    guint rank = 0;
    tcf_expect(p, "(");
    do {
        TcNode *subscript = tcf_subscript(p);
        rank += subscript->type.rank > 0;
        tc_node_append(node, subscript);
    } while (tcf_accept(p, ","));
    tcf_expect(p, ")");
    const TypeSpec *record = tcf_record_of(p, array);
    if (record)
        tcf_set_type(p, node, record, 0);
    node->type = array->type;
    if (!is_substring)
        node->type.rank = MAX(rank, outer_rank);
    return tcf_close(p, node, start);
}

static gboolean is_at_bracket(const Parser *p)
{
    return tcf_peek(p) == '(' && p->at != p->bounds_at;
}

static gboolean is_at_range(const Parser *p)
{
    return is_at_bracket(p) &&
           p->statement->text[tc_fortran_statement_find(p->statement, p->at + 1, ":")] == ':';
}

static TcNode *subscripted(Parser *p, TcNode *node, gboolean is_array, guint outer_rank,
                           guint start)
{
    if (is_array && is_at_bracket(p))
        node = element(p, node, FALSE, outer_rank, start);
    if (tcf_peek(p) == '[' && p->bounds_at)
        tcf_skip(p);
    if (is_at_range(p))
        node = element(p, node, TRUE, 0, start);
    return node;
}

/* %re and %im, or %kind and %len. */
static TcNode *intrinsic_part(Parser *p, TcNode *whole, const char *name)
{
    gboolean is_inquiry = tcf_is(name, "kind") || tcf_is(name, "len");
    TcNode *node = is_inquiry ? tcf_wrap(p, TC_INQUIRY, whole) : part_of(p, TC_MEMBER, whole);
    node->type = is_inquiry ? tcf_default_type(p->scope->input, TC_KIND_INTEGER)
                            : (TcType){.kind = TC_KIND_REAL,
                                       .rank = whole->type.rank,
                                       .bytes = whole->type.bytes / 2};
    node->text = name;
    return node;
}

static TcNode *member(Parser *p, TcNode *whole, Use use, guint start)
{
    const char *name = tcf_name(p);
    if (whole->type.kind && whole->type.kind < TC_KIND_POINTER)
        return tcf_close(p, intrinsic_part(p, whole, name), start);
    const TypeSpec *spec = tcf_record_of(p, whole);
    Entity *component = spec ? tcf_component(spec->record, name) : NULL;
    if (component && !tcf_is_variable(component))
        return tcf_bound_call(p, whole, component, start);

    gboolean is_last = !p->statement->text[is_at_bracket(p) ? p->statement->after[p->at] : p->at];
    /* In a type whose source is not known, anything could be a procedure. */
    Entity unknown = {.name = name, .scope = p->scope, .attributes = IS_PROCEDURE};
    if (!component && ((use == AS_SUBROUTINE && is_last) ||
                       (use == AS_VALUE && is_at_bracket(p) && !is_at_range(p))))
        return tcf_bound_call(p, whole, &unknown, start);
    if (component && component->attributes & IS_PROCEDURE &&
        (use == AS_SUBROUTINE || is_at_bracket(p)))
        return tcf_bound_call(p, whole, component, start);

    TcNode *node = tcf_close(p, part_of(p, TC_MEMBER, whole), start);
    node->text = name;
    if (component)
        node = typed_place(p, node, component, whole->type.rank);
    return subscripted(p, node, !component || component->rank, whole->type.rank, start);
}

static TcNode *named_constant(Parser *p, const Entity *entity, const char *name, guint start)
{
    TcNode *node = tcf_node(p, TC_CONSTANT, start);
    node->text = name;
    tcf_set_type(p, node, tcf_spec_of(entity), entity->rank);
    if (entity->attributes & IS_EVALUATED) {
        node->value = entity->value;
        node->flags |= TC_NODE_EVALUATED;
    }
    return node;
}

static TcNode *first_part(Parser *p, Use use)
{
    guint start = p->at;
    const char *name = tcf_name(p);
    if (p->failure)
        return tcf_empty(p);
    Entity *entity = tcf_resolve(p, name, tcf_extent(p, start));
    guint attributes = entity->attributes;
    if (use == AS_SUBROUTINE && !p->statement->text[tcf_find(p, "%")])
        return tcf_call(p, entity, name, start, FALSE);
    gboolean is_array = entity->rank ||
                        (attributes & IS_FOREIGN && (use != AS_VALUE || is_at_range(p))) ||
                        (attributes & IS_BINDING && !entity->spec.type.kind);
    if (use == AS_VALUE && is_at_bracket(p) &&
        (attributes & (IS_PROCEDURE | IS_TYPE) || (!is_array && !is_at_range(p))))
        return tcf_call(p, entity, name, start, TRUE);
    if (use == AS_VALUE && attributes & IS_CONSTANT)
        return subscripted(p, named_constant(p, entity, name, start), is_array, 0, start);
    if (use == AS_VALUE && !tcf_is_variable(entity))
        return tcf_closure(p, entity, name, start);
    return subscripted(p, tcf_name_node(p, entity, name, start), is_array, 0, start);
}

static TcNode *designator(Parser *p, Use use)
{
    guint start = p->at;
    TcNode *node = first_part(p, use);
    while (tcf_accept(p, "%"))
        node = member(p, node, use, start);
    return node;
}

TcNode *tcf_designator(Parser *p)
{
    guint start = p->at;
    TcNode *literal = tcf_accept_literal(p);
    return literal ? subscripted(p, literal, FALSE, 0, start) : designator(p, AS_VALUE);
}

TcNode *tcf_variable(Parser *p)
{
    TcNode *node = designator(p, AS_VARIABLE);
    if (!tc_node_is_place(node))
        tcf_fail(p, "a variable is expected");
    return node;
}

TcNode *tcf_variable_before_bounds(Parser *p, const char *ends)
{
    const Statement *statement = p->statement;
    guint end = tcf_find(p, ends);
    p->bounds_at = end;
    for (guint at = p->at; at < end; at = statement->after[at])
        if (statement->text[at] == '(' || statement->text[at] == '%')
            p->bounds_at = statement->text[at] == '(' ? at : end;
    TcNode *place = tcf_variable(p);
    p->bounds_at = 0;
    return tcf_bare(place);
}

TcNode *tcf_call_target(Parser *p)
{
    TcNode *node = designator(p, AS_SUBROUTINE);
    if (node->kind != TC_CALL && node->kind != TC_ANNOTATION)
        tcf_fail(p, "a subroutine is expected");
    return node;
}
