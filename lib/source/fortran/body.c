/* Lowers a routine's executable statements, and joins its jumps to their labels. */
#include "lib/source/fortran/body.h"

enum { LONGEST_KEYWORD = 20 };

/* A label's node is TC_EMPTY until something jumps to it, and has no extent until it is placed. */
static TcNode *label_node(Parser *p, guint label)
{
    TcNode *node = g_hash_table_lookup(p->body->labels, GUINT_TO_POINTER(label));
    if (!node) {
        g_autofree char *text = g_strdup_printf("%u", label);
        node = tc_node_new(p->unit, TC_EMPTY, (TcExtent){0});
        node->text = g_intern_string(text);
        g_hash_table_insert(p->body->labels, GUINT_TO_POINTER(label), node);
    }
    return node;
}

void tcf_keep_label(Parser *p, guint label)
{
    label_node(p, label)->kind = TC_LABEL;
}

TcNode *tcf_jump(Parser *p)
{
    guint start = p->at, label = tcf_accept_label(p);
    TcNode *node = tcf_node(p, TC_GOTO, start);
    if (!label || !p->body) {
        tcf_fail(p, "a label is missing");
        return node;
    }
    tcf_keep_label(p, label);
    node->target = label_node(p, label);
    return node;
}

void tcf_add_side_exit(Parser *p)
{
    TcNode *jump = tcf_jump(p);
    if (!p->failure)
        g_ptr_array_add(p->body->side_exits, jump);
}

static TcNode *possible_jump(Parser *p, TcNode *jump)
{
    TcNode *condition = tcf_unknown(p, TC_KIND_LOGICAL), *branch = tcf_wrap(p, TC_BLOCK, jump);
    condition->extent = jump->extent;
    branch->flags |= TC_NODE_IMPLICIT;
    TcNode *node = tcf_wrap(p, TC_IF, condition);
    tc_node_append(node, branch);
    return node;
}

TcNode *tcf_with_side_exits(Parser *p, TcNode *statement)
{
    GPtrArray *exits = p->body->side_exits;
    if (!exits->len)
        return statement;
    TcNode *block = tcf_wrap(p, TC_BLOCK, statement);
    block->flags |= TC_NODE_IMPLICIT;
    for (guint i = 0; i < exits->len; i++)
        tc_node_append(block, possible_jump(p, exits->pdata[i]));
    g_ptr_array_set_size(exits, 0);
    return block;
}

static void place_label(Parser *p)
{
    if (!p->statement->label)
        return;
    TcNode *node = label_node(p, p->statement->label);
    if (node->parent) {
        tcf_input_error(p->scope->input, p->statement->extent, TRUE, "label %s is defined twice",
                        node->text);
        return;
    }
    node->extent = p->statement->label_at;
    tc_node_append(tcf_innermost(p)->block, node);
}

/* Without blanks a keyword runs into the name after it, so a word's tails count too. */
static TcNode *opaque(const Parser *failed, const Statement *statement)
{
    Parser p = *failed;
    p.statement = statement;
    p.failure = NULL;
    TcNode *node = tc_node_new(p.unit, TC_OPAQUE, statement->extent);
    for (p.at = 0; tcf_peek(&p);) {
        guint start = p.at;
        const char *word = tcf_accept_name(&p);
        if (!word) {
            p.at = strchr("'\"", tcf_peek(&p)) ? statement->after[p.at] : p.at + 1;
            continue;
        }
        guint tails = !start || statement->text[start - 1] == ')' ? LONGEST_KEYWORD : 1;
        for (guint i = 0; i < tails && word[i]; i++) {
            Entity *entity = tcf_lookup(p.scope, word + i);
            if (entity && tcf_is_variable(entity))
                tc_node_append(
                    node,
                    tcf_address(&p, tcf_name_node(&p, entity, g_intern_string(word + i), start + i),
                                0));
        }
    }
    return node;
}

static void lower_directive(Parser *p)
{
    if (tcf_threadprivate(p))
        return;
    TcNode *node = tc_node_new(p->unit, TC_DIRECTIVE, p->statement->extent);
    node->text = g_intern_string(p->statement->text);
    tc_node_append(tcf_innermost(p)->block, node);
}

/* A call of an ENTRY is one of its host, which may jump here at its start. */
static void lower_entry(Parser *p)
{
    TcNode *body = p->scope->routine->body,
           *label = tc_node_new(p->unit, TC_LABEL, p->statement->extent);
    label->text = tcf_name(p);
    tc_node_append(tcf_innermost(p)->block, label);
    TcNode *jump = tc_node_new(
        p->unit, TC_GOTO, (TcExtent){body->extent.text, body->extent.start, body->extent.start});
    jump->target = label;
    TcNode *choice = possible_jump(p, jump);
    tc_node_append(body, choice);
    memmove(body->children + 1, body->children, (body->count - 1) * sizeof(TcNode *));
    body->children[0] = choice;
}

/* NULL unless it is an action that does something. */
static TcNode *lower_code(Parser *p)
{
    if (!tc_fortran_statement_assigns(p->statement, 0)) {
        if (tcf_start_construct(p) || tcf_continue_construct(p) || tcf_end_construct(p))
            return NULL;
        gboolean is_entry = tcf_accept(p, "entry");
        if (is_entry)
            lower_entry(p);
        if (is_entry || tcf_accept(p, "format(")) {
            tcf_seek(p, p->statement->length);
            return NULL;
        }
        if ((tcf_looks_at(p, "data") || tcf_looks_at(p, "namelist")) && tcf_storage_statement(p))
            return NULL;
    }
    return tcf_action(p);
}

static void lower_statement(Parser *p)
{
    const Statement *statement = p->statement;
    /* A jump to END IF or the like lands after it; one to END DO goes on with the loop. */
    gboolean ends_choice = tcf_looks_at(p, "endif") || tcf_looks_at(p, "endselect");
    ends_choice &= !tc_fortran_statement_assigns(statement, 0);
    if (!ends_choice)
        place_label(p);
    TcNode *block = tcf_innermost(p)->block;
    guint count = block->count;
    TcNode *node = lower_code(p);
    tcf_expect_end(p);
    tcf_report(p, FALSE);
    g_ptr_array_set_size(p->body->side_exits, 0);
    if (p->failure)
        node = opaque(p, statement);
    if (node)
        tc_node_append(tcf_innermost(p)->block, node);
    if (block->count > count && block == tcf_innermost(p)->block)
        tcf_extend(block, block, statement->extent);
    if (ends_choice)
        place_label(p);
    tcf_end_labelled_loops(p);
}

/* Drops the labels that nothing jumps to. */
static void settle_labels(Parser *p)
{
    g_autoptr(GHashTable) blocks = g_hash_table_new(NULL, NULL);
    GHashTableIter iterator;
    gpointer value;
    g_hash_table_iter_init(&iterator, p->body->labels);
    while (g_hash_table_iter_next(&iterator, NULL, &value)) {
        TcNode *block = ((TcNode *)value)->parent;
        if (!block || !g_hash_table_add(blocks, block))
            continue;
        guint kept = 0;
        for (guint i = 0; i < block->count; i++)
            if (block->children[i]->kind != TC_EMPTY)
                block->children[kept++] = block->children[i];
        block->count = kept;
    }
}

static void check_jumps(Scope *scope)
{
    TC_NODE_EACH (node, scope->routine->body) {
        if (node->kind == TC_GOTO && node->target && !node->target->parent) {
            tcf_input_error(scope->input, node->extent, FALSE, "label %s is not defined",
                            node->target->text);
            ((TcNode *)node)->target = NULL;
        }
    }
}

static void lower_statements(Parser *p, Scope *scope)
{
    Body *body = p->body;
    for (guint i = 0; i < scope->first_executable; i++)
        if (g_hash_table_contains(p->program->misread, scope->statements->pdata[i]))
            tc_node_append(scope->routine->body, opaque(p, scope->statements->pdata[i]));
    for (body->next = scope->first_executable; body->next < scope->statements->len;) {
        p->statement = scope->statements->pdata[body->next++];
        p->at = 0;
        p->failure = NULL;
        if (p->statement->kind == TC_FORTRAN_DIRECTIVE)
            lower_directive(p);
        else if (p->statement->kind == TC_FORTRAN_CODE)
            lower_statement(p);
    }
    while (body->constructs->len > 1) {
        tcf_input_error(scope->input, tcf_innermost(p)->node->extent, TRUE,
                        "this construct does not end");
        tcf_close_construct(p);
    }
    p->statement = scope->end;
    if (scope->end)
        place_label(p);
}

static TcNode *own_variable(Parser *p, Entity *entity)
{
    return tcf_name_node(p, entity, entity->name, 0);
}

static void lower_formula(Parser *p, Scope *scope)
{
    TcNode *result = own_variable(p, scope->result);
    tcf_seek(p, scope->formula.at);
    TcNode *node = tcf_assign(p, result, tcf_expression(p), 0);
    tcf_expect_end(p);
    tcf_report(p, FALSE);
    tc_node_append(scope->routine->body, p->failure ? opaque(p, p->statement) : node);
}

static void call_host(Parser *p, Scope *entry)
{
    const TcRoutine *host = entry->host->routine;
    tcf_seek(p, p->statement->length);
    TcNode *call = tcf_node(p, TC_CALL, 0);
    call->text = host->name;
    call->name = host->key;
    call->callee = (TcRoutine *)host;
    for (guint i = 0; i < host->parameters->len; i++) {
        Entity *dummy =
            g_hash_table_lookup(entry->names, ((TcSymbol *)host->parameters->pdata[i])->name);
        tc_node_append(call,
                       dummy ? tcf_address(p, tcf_bare(own_variable(p, dummy)), 0) : tcf_empty(p));
    }
    if (entry->result) {
        tcf_set_type(p, call, tcf_spec_of(entry->result), entry->result->rank);
        call = tcf_assign(p, own_variable(p, entry->result), call, 0);
    }
    tc_node_append(entry->routine->body, call);
}

/* Those that only its ENTRYs have come after its own. */
static void list_parameters(Scope *scope)
{
    GPtrArray *parameters = scope->routine->parameters;
    g_autoptr(GHashTable) listed = g_hash_table_new(NULL, NULL);
    for (guint pass = 0; pass < 2; pass++) {
        const GPtrArray *entities = pass ? scope->entities : scope->dummies;
        for (guint i = 0; i < entities->len; i++) {
            Entity *entity = entities->pdata[i];
            if (entity->attributes & IS_DUMMY && g_hash_table_add(listed, entity))
                g_ptr_array_add(parameters, tcf_symbol(entity));
        }
    }
}

void tcf_lower(Program *program, Scope *scope)
{
    TcRoutine *routine = scope->routine;
    routine->body = tc_node_new(scope->input->unit, TC_BLOCK, routine->extent);
    list_parameters(scope);

    g_autoptr(GArray) constructs = g_array_new(FALSE, FALSE, sizeof(Construct));
    g_autoptr(GHashTable) labels = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) side_exits = g_ptr_array_new();
    Construct outermost = {.node = routine->body, .block = routine->body};
    g_array_append_val(constructs, outermost);
    Body body = {
        .constructs = constructs, .labels = labels, .side_exits = side_exits, .scope = scope};
    Parser p = tcf_parser(program, scope, (Position){scope->header, 0});
    p.unit = scope->input->unit;
    p.body = &body;
    if (scope->is_entry)
        call_host(&p, scope);
    else if (scope->kind == SCOPE_STATEMENT_FUNCTION)
        lower_formula(&p, scope);
    else
        lower_statements(&p, scope);
    settle_labels(&p);
    tc_routine_number(routine);
    check_jumps(scope);
}
