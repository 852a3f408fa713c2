/* Moves through the characters of a statement, and makes nodes for what it has passed. */
#include "lib/source/fortran/parser.h"

Parser tcf_parser(Program *program, Scope *scope, Position position)
{
    return (Parser){.program = program,
                    .scope = scope,
                    .unit = program->scratch,
                    .statement = position.statement,
                    .at = position.at};
}

void tcf_fail(Parser *p, const char *message)
{
    if (!p->failure)
        p->failure = message;
    p->at = p->statement->length;
}

void tcf_seek(Parser *p, guint at)
{
    p->at = p->failure ? p->statement->length : MIN(at, p->statement->length);
}

gboolean tcf_looks_at(const Parser *p, const char *text)
{
    return tcf_peek(p) == *text && !strncmp(p->statement->text + p->at, text, strlen(text));
}

gboolean tcf_accept(Parser *p, const char *text)
{
    if (!tcf_looks_at(p, text))
        return FALSE;
    p->at += strlen(text);
    return TRUE;
}

void tcf_expect(Parser *p, const char *text)
{
    if (!tcf_accept(p, text))
        tcf_fail(p, "cannot parse this statement");
}

void tcf_expect_end(Parser *p)
{
    if (tcf_peek(p) || p->statement->is_malformed)
        tcf_fail(p, "cannot parse this statement");
}

const char *tcf_text(const Parser *p, guint start)
{
    g_autofree char *text = g_strndup(p->statement->text + start, MAX(p->at, start) - start);
    return g_intern_string(text);
}

const char *tcf_accept_name(Parser *p)
{
    guint start = p->at;
    if (!g_ascii_isalpha(tcf_peek(p)))
        return NULL;
    while (tc_fortran_is_name_character(tcf_peek(p)))
        p->at++;
    return tcf_text(p, start);
}

const char *tcf_name(Parser *p)
{
    const char *name = tcf_accept_name(p);
    if (!name)
        tcf_fail(p, "a name is missing");
    return name ? name : "";
}

const char *tcf_accept_keyword(Parser *p)
{
    const char *text = p->statement->text;
    guint end = p->at;
    while (tc_fortran_is_name_character(text[end]))
        end++;
    if (text[end] != '=' || text[end + 1] == '=' || text[end + 1] == '>')
        return NULL;
    const char *name = tcf_accept_name(p);
    p->at += name != NULL;
    return name;
}

const char *tcf_generic_name(Parser *p)
{
    static const char *const synonyms[][2] = {
        {"operator(.eq.)", "operator(==)"}, {"operator(.ne.)", "operator(/=)"},
        {"operator(.lt.)", "operator(<)"},  {"operator(.le.)", "operator(<=)"},
        {"operator(.gt.)", "operator(>)"},  {"operator(.ge.)", "operator(>=)"}};
    guint start = p->at;
    const char *name = tcf_name(p);
    if (tcf_peek(p) != '(')
        return name;
    tcf_skip(p);
    p->program->has_defined_operators = TRUE;
    name = tcf_text(p, start);
    for (guint i = 0; i < G_N_ELEMENTS(synonyms); i++)
        if (tcf_is(name, synonyms[i][0]))
            return g_intern_static_string(synonyms[i][1]);
    return name;
}

guint tcf_accept_label(Parser *p)
{
    guint label = 0;
    for (; g_ascii_isdigit(tcf_peek(p)); p->at++)
        label = 10 * label + (tcf_peek(p) - '0');
    return label;
}

void tcf_skip(Parser *p)
{
    p->at = p->statement->after[p->at];
}

guint tcf_find(const Parser *p, const char *wanted)
{
    return tc_fortran_statement_find(p->statement, p->at, wanted);
}

TcExtent tcf_extent(const Parser *p, guint start)
{
    return tc_fortran_statement_extent(p->statement, start, p->at);
}

TcNode *tcf_close(Parser *p, TcNode *node, guint start)
{
    const TcFortranOrigin *origins = p->statement->origins;
    node->extent = tcf_extent(p, start);
    if (start < p->at && (origins[start].is_from_macro || origins[p->at - 1].is_from_macro))
        node->flags |= TC_NODE_FROM_MACRO;
    return node;
}

TcNode *tcf_node(Parser *p, TcNodeKind kind, guint start)
{
    return tcf_close(p, tc_node_new(p->unit, kind, (TcExtent){0}), start);
}

TcNode *tcf_empty(Parser *p)
{
    return tcf_node(p, TC_EMPTY, p->at);
}

TcNode *tcf_wrap(Parser *p, TcNodeKind kind, TcNode *child)
{
    TcNode *node = tc_node_new(p->unit, kind, child->extent);
    node->flags = child->flags & TC_NODE_FROM_MACRO;
    tc_node_append(node, child);
    return node;
}

void tcf_report(Parser *p, gboolean is_fatal)
{
    if (p->failure)
        tcf_input_error(p->scope->input, p->statement->extent, is_fatal, "%s", p->failure);
}
