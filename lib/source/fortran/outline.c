/* Divides a file's statements among its program units, procedures and interfaces. */
#include "lib/source/fortran/parser.h"

enum { DEEPEST_PROCEDURE = 50 };

typedef struct {
    Program *program;
    Input *input;
    guint index, depth;
} Outline;

static gboolean is_keyword_statement(const Statement *statement)
{
    if (statement->kind != TC_FORTRAN_CODE || tc_fortran_statement_assigns(statement, 0))
        return FALSE;
    const char *end = statement->text;
    while (tc_fortran_is_name_character(*end))
        end++;
    return end[0] != ':' || end[1] == ':';
}

static gboolean starts_with(const Statement *statement, const char *keyword)
{
    return g_str_has_prefix(statement->text, keyword) && is_keyword_statement(statement);
}

gboolean tcf_starts_type(const Statement *statement)
{
    return starts_with(statement, "type") && !starts_with(statement, "type(") &&
           !starts_with(statement, "typeis(");
}

static gboolean ends_scope(const Statement *statement, const Scope *scope)
{
    static const char *const ends[] = {"endsubroutine", "endfunction",  "endprogram",
                                       "endmodule",     "endsubmodule", "endprocedure"};
    if (!starts_with(statement, "end"))
        return FALSE;
    for (guint i = 0; i < G_N_ELEMENTS(ends); i++)
        if (g_str_has_prefix(statement->text, ends[i]))
            return TRUE;
    return tcf_is(statement->text, "end") ||
           (scope->kind == SCOPE_BLOCK_DATA && starts_with(statement, "endblockdata"));
}

static void read_binding_label(Parser *p, Scope *scope)
{
    scope->binding_label = scope->name;
    if (tcf_accept(p, ",name=")) {
        guint start = p->at;
        tcf_seek(p, tcf_find(p, ""));
        g_autofree char *label = g_strdup(tcf_text(p, start));
        if (*label == '"' || *label == '\'')
            g_strstrip(g_strdelimit(label, "\"'", ' '));
        scope->binding_label = *label ? g_intern_string(label) : NULL;
    }
    tcf_expect(p, ")");
}

/* From the name on. The names are declared in `p->scope`, which for an ENTRY is its host. */
static void read_signature(Parser *p, Scope *scope, gboolean is_function)
{
    guint start = p->at;
    const char *result = scope->name = tcf_name(p);
    TcExtent result_at = tcf_extent(p, start);
    if (tcf_accept(p, "*"))
        tcf_accept_label(p);
    if (tcf_accept(p, "(") && !tcf_accept(p, ")")) {
        do {
            if (tcf_accept(p, "*"))
                continue;
            Entity *dummy = tcf_local(p);
            dummy->attributes |= IS_DUMMY;
            g_ptr_array_add(scope->dummies, dummy);
        } while (tcf_accept(p, ","));
        tcf_expect(p, ")");
    }
    while (tcf_peek(p)) {
        if (tcf_accept(p, "bind(c")) {
            read_binding_label(p, scope);
            continue;
        }
        tcf_expect(p, "result(");
        start = p->at;
        result = tcf_name(p);
        result_at = tcf_extent(p, start);
        tcf_expect(p, ")");
    }
    scope->kind = is_function ? SCOPE_FUNCTION : SCOPE_SUBROUTINE;
    if (is_function) {
        scope->result = tcf_entity_in(p->program, p->scope, result, result_at);
        scope->result->attributes |= IS_RESULT;
        scope->flags |= TC_ROUTINE_RETURNS_VALUE;
    }
    tcf_report(p, TRUE);
}

/* A typed FUNCTION differs from the declaration of an array by having only names in brackets. */
static gboolean looks_like_function(Parser p)
{
    if (!tcf_accept(&p, "function") || !tcf_accept_name(&p))
        return FALSE;
    if (tcf_accept(&p, "*"))
        tcf_accept_label(&p);
    return tcf_accept(&p, "(") && (tcf_peek(&p) == ')' || g_ascii_isalpha(tcf_peek(&p)));
}

static gboolean read_procedure_header(Parser *p)
{
    Scope *scope = p->scope, header = {0};
    for (;;) {
        Position position = tcf_position(p);
        if (tcf_accept(p, "recursive")) {
            header.flags |= TC_ROUTINE_RECURSIVE;
        } else if (tcf_accept(p, "pure")) {
            header.flags |= TC_ROUTINE_PURE;
        } else if (tcf_accept(p, "elemental")) {
            header.flags |= TC_ROUTINE_PURE;
            header.is_elemental = TRUE;
        } else if (scope->host && tcf_accept(p, "module")) {
            header.is_separate = TRUE;
        } else if (!header.result_type.statement && tcf_skip_type(p)) {
            header.result_type = position;
        } else if (!tcf_accept(p, "impure") && !tcf_accept(p, "non_recursive")) {
            break;
        }
    }
    gboolean is_function = looks_like_function(*p);
    scope->repeats_interface =
        header.is_separate && !scope->is_interface && tcf_accept(p, "procedure");
    if (!scope->repeats_interface && !(is_function && tcf_accept(p, "function")) &&
        (header.result_type.statement || !tcf_accept(p, "subroutine")))
        return FALSE;
    scope->flags = header.flags;
    scope->is_elemental = header.is_elemental;
    scope->is_separate = header.is_separate;
    scope->result_type = header.result_type;
    read_signature(p, scope, is_function);
    return TRUE;
}

static gboolean read_unit_header(Parser *p)
{
    Scope *scope = p->scope;
    if (tcf_accept(p, "submodule(")) {
        scope->ancestor = tcf_name(p);
        scope->parent = tcf_accept(p, ":") ? tcf_name(p) : NULL;
        tcf_expect(p, ")");
        scope->kind = SCOPE_MODULE;
    } else if (tcf_accept(p, "module")) {
        scope->kind = SCOPE_MODULE;
    } else if (tcf_accept(p, "blockdata")) {
        scope->kind = SCOPE_BLOCK_DATA;
    } else if (!tcf_accept(p, "program")) {
        return FALSE;
    }
    const char *name = tcf_accept_name(p);
    scope->name = name ? name : "";
    return TRUE;
}

static const Statement *current(const Outline *outline)
{
    const GPtrArray *statements = outline->input->statements;
    return outline->index < statements->len ? statements->pdata[outline->index] : NULL;
}

static void read_entry(Outline *outline, Scope *host)
{
    Scope *entry = tcf_scope_new(outline->program, host->kind, outline->input, host);
    entry->header = entry->end = current(outline);
    entry->is_entry = TRUE;
    entry->flags = host->flags |= TC_ROUTINE_HAS_ENTRY;
    Parser p = tcf_parser(outline->program, host, (Position){entry->header, strlen("entry")});
    read_signature(&p, entry, host->kind == SCOPE_FUNCTION);
    g_ptr_array_add(host->children, entry);
}

static Scope *read_scope(Outline *outline, Scope *host, gboolean is_interface);

static void read_contents(Outline *outline, Scope *scope)
{
    gboolean is_in_type = FALSE, is_in_interface = FALSE, has_contains = FALSE;
    for (const Statement *statement; (statement = current(outline));) {
        if (ends_scope(statement, scope)) {
            scope->end = statement;
            outline->index++;
            return;
        }
        Scope *inner =
            has_contains || is_in_interface ? read_scope(outline, scope, is_in_interface) : NULL;
        if (inner && is_in_interface) {
            g_hash_table_insert(outline->program->interfaces, (gpointer)statement, inner);
            g_ptr_array_add(scope->statements, (gpointer)statement);
        } else if (inner) {
            g_ptr_array_add(scope->children, inner);
        }
        if (inner)
            continue;

        if (starts_with(statement, "interface") || starts_with(statement, "abstractinterface"))
            is_in_interface = TRUE;
        else if (starts_with(statement, "endinterface"))
            is_in_interface = FALSE;
        else if (tcf_starts_type(statement) || starts_with(statement, "endtype"))
            is_in_type = statement->text[0] == 't';
        else if (starts_with(statement, "entry") && scope->kind >= SCOPE_SUBROUTINE)
            read_entry(outline, scope);
        if (!is_in_type && tcf_is(statement->text, "contains"))
            has_contains = TRUE;
        else if (!has_contains)
            g_ptr_array_add(scope->statements, (gpointer)statement);
        else if (statement->kind == TC_FORTRAN_CODE)
            tcf_input_error(outline->input, statement->extent, TRUE,
                            "a procedure should start here");
        outline->index++;
    }
    const GPtrArray *all = outline->input->statements;
    tcf_input_error(outline->input, ((Statement *)all->pdata[all->len - 1])->extent, TRUE,
                    "an END is missing");
}

/* NULL if no procedure starts here; but outside any, a main program needs no header. */
static Scope *read_scope(Outline *outline, Scope *host, gboolean is_interface)
{
    const Statement *statement = current(outline);
    if (statement->kind != TC_FORTRAN_CODE || outline->depth > DEEPEST_PROCEDURE)
        return NULL;
    Scope *scope =
        tcf_scope_new(outline->program, SCOPE_PROGRAM, outline->input, is_interface ? NULL : host);
    scope->host = host;
    scope->is_interface = is_interface;
    Parser p = tcf_parser(outline->program, scope, (Position){statement, 0});
    if (is_keyword_statement(statement) &&
        ((!host && read_unit_header(&p)) || read_procedure_header(&p))) {
        scope->header = statement;
        outline->index++;
    } else if (host) {
        return NULL;
    }
    outline->depth++;
    read_contents(outline, scope);
    outline->depth--;
    return scope;
}

void tcf_outline(Program *program, Input *input, GPtrArray *units)
{
    Outline outline = {.program = program, .input = input};
    while (current(&outline)) {
        Scope *unit = read_scope(&outline, NULL, FALSE);
        if (unit)
            g_ptr_array_add(units, unit);
        else
            outline.index++;
    }
}
