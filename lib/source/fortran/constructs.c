/* DO, IF, SELECT and the other constructs, which span statements. */
#include "lib/source/fortran/body.h"

void tcf_extend(TcNode *inner, const TcNode *outer, TcExtent end)
{
    for (TcNode *node = inner; node; node = node == outer ? NULL : node->parent)
        if (node->extent.text == end.text)
            node->extent.end = MAX(node->extent.end, end.end);
}

/* It starts where the statement at hand ends, and grows with each that it is given. */
static TcNode *add_block(Parser *p, TcNode *parent)
{
    TcNode *block = tcf_node(p, TC_BLOCK, p->statement->length);
    tc_node_append(parent, block);
    return block;
}

void tcf_concurrent_header(Parser *p, Construct *construct, guint start)
{
    TypeSpec spec = {0};
    TcExtent header = tc_fortran_statement_extent(p->statement, start, p->statement->after[p->at]);
    tcf_expect(p, "(");
    tcf_accept_type_prefix(p, &spec);
    do {
        Parser ahead = *p;
        gboolean is_mask = construct->node && !tcf_accept_keyword(&ahead);
        TcNode *node = tc_node_new(p->unit, is_mask ? TC_IF : TC_LOOP, header);
        if (is_mask) {
            tc_node_append(node, tcf_expression(p));
        } else {
            *node->loop = (TcLoopSyntax){.style = TC_LOOP_IMPLIED, .header = header};
            tcf_loop_control(p, node, tcf_enter_index(p, node, &spec), ":");
            construct->inner = node;
        }
        if (construct->node) {
            construct->block->flags |= TC_NODE_IMPLICIT;
            construct->block->extent = header;
            tc_node_append(construct->block, node);
        } else {
            construct->node = node;
        }
        construct->block = add_block(p, node);
    } while (tcf_accept(p, ","));
    tcf_expect(p, ")");
}

static void start_do(Parser *p, Construct *construct)
{
    guint label_start = p->at;
    construct->end_label = tcf_accept_label(p);
    TcExtent end_label = construct->end_label ? tcf_extent(p, label_start) : (TcExtent){0};
    tcf_accept(p, ",");
    if (tcf_looks_at(p, "concurrent(")) {
        tcf_expect(p, "concurrent");
        tcf_concurrent_header(p, construct, 0);
    } else {
        TcNode *loop = construct->node = construct->inner = tcf_node(p, TC_LOOP, 0);
        if (tcf_peek(p) && !tcf_looks_at(p, "while(")) {
            loop->loop->style = TC_LOOP_DO;
            tcf_loop_control(p, loop, NULL, ",");
        } else {
            loop->loop->style = TC_LOOP_WHILE;
            tc_node_append(loop, tcf_empty(p));
            tc_node_append(loop, tcf_accept(p, "while") ? tcf_bracketed(p) : tcf_empty(p));
            tc_node_append(loop, tcf_empty(p));
        }
        construct->block = add_block(p, loop);
    }
    TcLoopSyntax *syntax = construct->node->loop;
    syntax->header = p->statement->extent;
    syntax->label = p->statement->label_at;
    syntax->end_label = end_label;
    syntax->shares_label =
        construct->end_label && tcf_innermost(p)->end_label == construct->end_label;
}

static void add_condition(Parser *p, Construct *construct)
{
    construct->inner = tcf_wrap(p, TC_IF, tcf_bracketed(p));
    construct->block = add_block(p, construct->inner);
    if (construct->kind == CONSTRUCT_IF)
        tcf_expect(p, "then");
}

/* Reads "name => selector", where the selector is in the scope outside the construct. */
static Entity *bind_name(Parser *p, const Construct *construct)
{
    guint start = p->at;
    Entity *entity = tcf_local(p);
    tcf_expect(p, "=>");
    Scope *inner = p->scope;
    p->scope = construct->outer;
    Argument selector = tcf_argument(p);
    p->scope = inner;
    const TypeSpec *record = tcf_record_of(p, selector.value);
    entity->attributes = IS_BINDING;
    entity->spec = record ? *record : (TypeSpec){.type = selector.value->type, .spelling = ""};
    entity->rank = selector.value->type.rank;
    entity->spec.type.rank = 0;
    tcf_note_declaration(p, entity);
    TcNode *declaration = tcf_close(p, tcf_wrap(p, TC_DECLARE, tcf_pass(p, &selector, 0)), start);
    declaration->symbol = tcf_symbol(entity);
    tc_node_append(construct->node, declaration);
    return entity;
}

static void start_scope(Parser *p, Construct *construct)
{
    construct->node = construct->block = tcf_node(p, TC_BLOCK, 0);
    tcf_enter_construct(p, construct->node);
}

static void start_switch(Parser *p, Construct *construct, TcNode *selector)
{
    construct->inner = tcf_close(p, tcf_wrap(p, TC_SWITCH, selector), 0);
    construct->block = add_block(p, construct->inner);
    if (construct->node)
        tc_node_append(construct->node, construct->inner);
    else
        construct->node = construct->inner;
}

static void start_select_type(Parser *p, Construct *construct)
{
    guint start = p->at;
    Parser ahead = *p;
    const char *name = construct->selector_name = tcf_name(&ahead);
    if (tcf_looks_at(&ahead, "=>")) {
        start_scope(p, construct);
        construct->selector = bind_name(p, construct);
    } else {
        tcf_name(p);
        construct->selector = tcf_resolve(p, name, tcf_extent(p, start));
    }
    TcNode *inquiry = tcf_wrap(p, TC_INQUIRY, tcf_name_node(p, construct->selector, name, start));
    inquiry->text = g_intern_static_string("same_type_as");
    tcf_expect(p, ")");
    start_switch(p, construct, inquiry);
}

static gboolean follows_bracket(const Parser *p, const char *keyword, const char *rest)
{
    return tcf_looks_at(p, keyword) &&
           tcf_is(p->statement->text + p->statement->after[p->at + strlen(keyword) - 1], rest);
}

static gboolean read_header(Parser *p, Construct *construct)
{
    if (follows_bracket(p, "if(", "then") || follows_bracket(p, "where(", "")) {
        construct->kind = tcf_is(tcf_name(p), "if") ? CONSTRUCT_IF : CONSTRUCT_WHERE;
        add_condition(p, construct);
        construct->node = construct->inner;
    } else if (follows_bracket(p, "forall(", "")) {
        construct->kind = CONSTRUCT_FORALL;
        tcf_name(p);
        tcf_concurrent_header(p, construct, 0);
    } else if (tcf_accept(p, "selectcase")) {
        construct->kind = CONSTRUCT_SELECT;
        start_switch(p, construct, tcf_bracketed(p));
    } else if (tcf_accept(p, "selecttype(") || tcf_accept(p, "selectrank(")) {
        construct->kind = CONSTRUCT_SELECT;
        start_select_type(p, construct);
    } else if (tcf_accept(p, "associate(")) {
        construct->kind = CONSTRUCT_ASSOCIATE;
        start_scope(p, construct);
        do
            bind_name(p, construct);
        while (tcf_accept(p, ","));
        tcf_expect(p, ")");
    } else if (tcf_accept(p, "block")) {
        construct->kind = CONSTRUCT_BLOCK;
        start_scope(p, construct);
    } else if (!tcf_looks_at(p, "double") || p->statement->text[tcf_find(p, "=:")] == '=') {
        construct->kind = CONSTRUCT_DO;
        if (!tcf_accept(p, "do"))
            return FALSE;
        start_do(p, construct);
    }
    return construct->node != NULL;
}

static void read_on_entry(Parser *p, TcNode *block, Position position)
{
    if (!position.statement)
        return;
    Parser reader = tcf_parser(p->program, p->scope, position);
    reader.unit = p->unit;
    gint64 value;
    while (!strchr(":*)", tcf_peek(&reader))) {
        TcNode *bound = tcf_expression(&reader);
        if (!reader.failure && !tcf_fold(bound, &value))
            tc_node_append(block, tcf_wrap(p, TC_COMPOUND, bound));
        if (!tcf_accept(&reader, ":") && !tcf_accept(&reader, ","))
            break;
    }
}

/* A BLOCK evaluates the bounds of its arrays each time that it is entered. */
static void declare_block(Parser *p, TcNode *block)
{
    Body *body = p->body;
    body->next = tcf_specification_part(p->program, p->scope, body->scope->statements, body->next);
    for (guint i = 0; i < p->scope->entities->len; i++) {
        const Entity *entity = p->scope->entities->pdata[i];
        read_on_entry(p, block, entity->bounds);
        if (entity->spec.length.statement &&
            !g_ascii_isdigit(entity->spec.length.statement->text[entity->spec.length.at]))
            read_on_entry(p, block, entity->spec.length);
    }
}

gboolean tcf_start_construct(Parser *p)
{
    Construct construct = {.outer = p->scope, .name = tcf_accept_name(p)};
    if (tcf_looks_at(p, "::") || !tcf_accept(p, ":")) {
        construct.name = NULL;
        tcf_seek(p, 0);
    }
    if (!read_header(p, &construct)) {
        tcf_seek(p, 0);
        return FALSE;
    }
    tc_node_append(tcf_innermost(p)->block, tcf_close(p, construct.node, 0));
    g_array_append_val(p->body->constructs, construct);
    if (construct.kind == CONSTRUCT_BLOCK)
        declare_block(p, construct.node);
    return TRUE;
}

static gboolean is_in(Parser *p, ConstructKind kind)
{
    if (tcf_innermost(p)->kind != kind)
        tcf_fail(p, "this statement does not belong to the construct that is open");
    return !p->failure;
}

static void add_branch(Parser *p, ConstructKind kind, gboolean has_condition)
{
    Construct *construct = tcf_innermost(p);
    if (!is_in(p, kind))
        return;
    TcNode *earlier = construct->inner;
    if (earlier->count > 2) {
        tcf_fail(p, "a branch follows the last one");
        return;
    }
    TcNode *otherwise = construct->block = add_block(p, earlier);
    if (has_condition) {
        add_condition(p, construct);
        otherwise->flags |= TC_NODE_IMPLICIT;
        otherwise->extent = p->statement->extent;
        tc_node_append(otherwise, tcf_close(p, construct->inner, 0));
    }
    tcf_accept_name(p);
}

/* Within a guard the name stands for the same variable, with another type or rank. */
static Entity *narrow_selector(Parser *p, const Construct *construct)
{
    p->scope = construct->node == construct->inner ? construct->outer : construct->selector->scope;
    tcf_enter_construct(p, construct->block);
    Entity *narrowed = tcf_allocate(p->program, sizeof *narrowed);
    tcf_symbol(construct->selector);
    *narrowed = *construct->selector;
    g_hash_table_insert(p->scope->names, (gpointer)construct->selector_name, narrowed);
    return narrowed;
}

static void add_case(Parser *p, const char *keyword)
{
    Construct *construct = tcf_innermost(p);
    if (!is_in(p, CONSTRUCT_SELECT))
        return;
    if (construct->block->count) {
        TcExtent before = construct->block->extent;
        TcNode *leave =
            tc_node_new(p->unit, TC_BREAK, (TcExtent){before.text, before.end, before.end});
        leave->target = construct->inner;
        tc_node_append(construct->block, leave);
    }
    TcNode *mark = tc_node_new(p->unit, TC_CASE, p->statement->extent);
    tc_node_append(construct->block, mark);
    Entity *selector = construct->selector ? narrow_selector(p, construct) : NULL;
    gint64 rank;
    if (tcf_accept(p, "default")) {
        mark->flags |= TC_NODE_DEFAULT;
    } else if (selector && !tcf_looks_at(p, "(*") && tcf_accept(p, "(")) {
        if (tcf_is(keyword, "rank")) {
            selector->rank = tcf_constant_expression(p, &rank) ? rank : 1;
        } else {
            tcf_type_or_name(p, &selector->spec);
            selector->spec.is_polymorphic = tcf_is(keyword, "classis");
        }
        tcf_expect(p, ")");
    } else {
        tcf_skip(p);
    }
    tcf_accept_name(p);
}

gboolean tcf_continue_construct(Parser *p)
{
    static const char *const guards[] = {"case", "typeis", "classis", "rank"};
    if (tcf_looks_at(p, "elseif(") && tcf_accept(p, "elseif")) {
        add_branch(p, CONSTRUCT_IF, TRUE);
    } else if (tcf_innermost(p)->kind == CONSTRUCT_WHERE && tcf_accept(p, "elsewhere")) {
        add_branch(p, CONSTRUCT_WHERE, tcf_peek(p) == '(');
    } else if (tcf_accept(p, "else")) {
        add_branch(p, CONSTRUCT_IF, FALSE);
    } else if (tcf_looks_at(p, "classdefault") && tcf_accept(p, "class")) {
        add_case(p, "class");
    } else {
        guint i = 0;
        while (i < G_N_ELEMENTS(guards) && !tcf_accept(p, guards[i]))
            i++;
        if (i == G_N_ELEMENTS(guards))
            return FALSE;
        add_case(p, guards[i]);
    }
    return TRUE;
}

void tcf_close_construct(Parser *p)
{
    const Construct construct = *tcf_innermost(p);
    TcExtent last = p->statement->extent;
    tcf_extend(construct.inner ? construct.inner : construct.node, construct.node, last);
    if (p->statement->label)
        last.start = p->statement->label_at.start;
    if (construct.node->loop)
        construct.node->loop->last = last;
    p->scope = construct.outer;
    g_array_set_size(p->body->constructs, p->body->constructs->len - 1);
    tcf_extend(tcf_innermost(p)->block, tcf_innermost(p)->block, last);
}

gboolean tcf_end_construct(Parser *p)
{
    static const char *const ends[] = {[CONSTRUCT_DO] = "enddo",
                                       [CONSTRUCT_FORALL] = "endforall",
                                       [CONSTRUCT_IF] = "endif",
                                       [CONSTRUCT_WHERE] = "endwhere",
                                       [CONSTRUCT_SELECT] = "endselect",
                                       [CONSTRUCT_BLOCK] = "endblock",
                                       [CONSTRUCT_ASSOCIATE] = "endassociate"};
    for (ConstructKind kind = CONSTRUCT_DO; kind <= CONSTRUCT_ASSOCIATE; kind++) {
        if (tcf_accept(p, ends[kind])) {
            tcf_accept_name(p);
            if (is_in(p, kind))
                tcf_close_construct(p);
            return TRUE;
        }
    }
    return FALSE;
}

void tcf_end_labelled_loops(Parser *p)
{
    while (p->statement->label && tcf_innermost(p)->end_label == p->statement->label)
        tcf_close_construct(p);
}

TcNode *tcf_leave(Parser *p, TcNodeKind kind)
{
    const char *name = tcf_accept_name(p);
    TcNode *node = tcf_node(p, kind, p->at);
    for (guint i = p->body->constructs->len; !node->target && i--;) {
        const Construct *construct = &g_array_index(p->body->constructs, Construct, i);
        gboolean is_loop = construct->kind == CONSTRUCT_DO;
        if (name ? tcf_is(name, construct->name) && (is_loop || kind == TC_BREAK) : is_loop)
            node->target = kind == TC_BREAK ? construct->node : construct->inner;
    }
    if (!node->target)
        tcf_fail(p, "there is no such construct to leave");
    return node;
}
