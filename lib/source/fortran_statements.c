#include "lib/source/fortran_statements.h"

#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"
#define NAME_BYTES "abcdefghijklmnopqrstuvwxyz_$" DIGITS

/* The first `wanted` outside parentheses, or NULL. */
static const char *find_outside(const char *text, char wanted)
{
    for (int depth = 0; *text; text++) {
        depth += (*text == '(' || *text == '[') - (*text == ')' || *text == ']');
        if (!depth && *text == wanted)
            return text;
    }
    return NULL;
}

gboolean tc_fortran_is_assignment(const char *text)
{
    return find_outside(text, '=') && !find_outside(text, ',') && !find_outside(text, ':');
}

gboolean tc_fortran_ends_procedure(const char *text)
{
    return g_str_equal(text, "end") ||
           (!strchr(text, '=') &&
            (g_str_has_prefix(text, "endsubroutine") || g_str_has_prefix(text, "endfunction") ||
             g_str_has_prefix(text, "endprogram") || g_str_has_prefix(text, "endprocedure")));
}

static guint read_label(const char *text)
{
    return g_ascii_isdigit(*text) ? (guint)strtoul(text, NULL, 10) : 0;
}

/* Blanks mean nothing, so only a comma tells DO 10 I = 1,5 from the assignment DO10I = 1.5. */
static void read_do(TcStatement *statement)
{
    if (!g_str_has_prefix(statement->text, "do"))
        return;
    const char *control = statement->text + strlen("do");
    const guint end_label = read_label(control);
    control += strspn(control, DIGITS);
    control += *control == ',';
    const char *equals = find_outside(control, '=');
    statement->is_concurrent = !equals && g_str_has_prefix(control, "concurrent(");
    statement->is_do =
        equals ? find_outside(equals, ',') && !find_outside(control, ':')
               : !*control || statement->is_concurrent || g_str_has_prefix(control, "while(");
    statement->end_label = statement->is_do ? end_label : 0;
}

static TcStatement read_statement(const TcCode *code, gsize start, gsize end)
{
    const char *text = code->mask->str + start;
    const gsize word = strspn(text, NAME_BYTES);
    const gsize skipped = word && text[word] == ':' && text[word + 1] != ':' ? word + 1 : 0;
    TcStatement statement = {
        .text = g_strndup(text + skipped, end - start - skipped),
        .name = skipped ? g_strndup(text, word) : NULL,
        .label = GPOINTER_TO_UINT(g_hash_table_lookup(code->labels, GSIZE_TO_POINTER(start))),
        .first_line = tc_code_line_at(code, start),
        .last_line = tc_code_line_at(code, end - 1),
    };
    const char *close =
        g_str_has_prefix(statement.text, "if(") ? find_outside(statement.text, ')') : NULL;
    statement.action = close ? close + 1 : statement.text;
    read_do(&statement);
    return statement;
}

static void clear_statement(gpointer data)
{
    TcStatement *statement = data;
    g_free(statement->text);
    g_free(statement->name);
}

static void match_ends(GArray *statements)
{
    g_autoptr(GPtrArray) open = g_ptr_array_new();
    for (guint i = 0; i < statements->len; i++) {
        TcStatement *statement = &g_array_index(statements, TcStatement, i);
        gboolean is_end_do =
            g_str_has_prefix(statement->text, "enddo") && !strchr(statement->text, '=');
        while (open->len) {
            TcStatement *loop = open->pdata[open->len - 1];
            if (loop->end_label ? loop->end_label != statement->label : !is_end_do)
                break;
            loop->end = i;
            is_end_do = FALSE;
            g_ptr_array_remove_index(open, open->len - 1);
        }
        if (statement->is_do)
            g_ptr_array_add(open, statement);
        else if (tc_fortran_ends_procedure(statement->text))
            g_ptr_array_set_size(open, 0);
    }
}

GArray *tc_fortran_statements(const TcCode *code)
{
    GArray *statements = g_array_new(FALSE, FALSE, sizeof(TcStatement));
    g_array_set_clear_func(statements, clear_statement);
    for (gsize start = 0, at = 0; at < code->mask->len; at++) {
        if (code->mask->str[at] != '\n')
            continue;
        if (at > start) {
            TcStatement statement = read_statement(code, start, at);
            g_array_append_val(statements, statement);
        }
        start = at + 1;
    }
    match_ends(statements);
    return statements;
}

guint tc_statement_from(const GArray *statements, guint line)
{
    guint low = 0, high = statements->len;
    while (low < high) {
        guint middle = (low + high) / 2;
        if (tc_statement_at(statements, middle)->last_line < line)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void add_jump(GArray *jumps, const char *kind, const char *text)
{
    const TcJump jump = {kind, read_label(text)};
    if (jump.label)
        g_array_append_val(jumps, jump);
}

static void add_jump_list(GArray *jumps, const char *kind, const char *list)
{
    for (; g_ascii_isdigit(*list); list += *list == ',') {
        add_jump(jumps, kind, list);
        list += strspn(list, DIGITS);
    }
}

/* For the label after each `key` in a list of arguments. */
static void add_keyed_jumps(GArray *jumps, const char *kind, const char *text, const char *key)
{
    for (const char *at = strchr(text, '('); at; at = strpbrk(at + 1, "(,"))
        if (strncmp(at + 1, key, strlen(key)) == 0)
            add_jump(jumps, kind, at + 1 + strlen(key));
}

static gboolean is_input_or_output(const char *action)
{
    static const char *const starts[] = {"read(",    "write(",  "open(",  "close(",
                                         "inquire(", "rewind(", "flush(", "backspace(",
                                         "endfile(", "wait(",   NULL};
    for (const char *const *start = starts; *start; start++)
        if (g_str_has_prefix(action, *start))
            return TRUE;
    return FALSE;
}

GArray *tc_fortran_jumps(const TcStatement *statement)
{
    GArray *jumps = g_array_new(FALSE, FALSE, sizeof(TcJump));
    const char *action = statement->action;
    if (tc_fortran_is_assignment(action))
        return jumps;
    if (g_str_has_prefix(action, "goto")) {
        const char *target = action + strlen("goto");
        add_jump_list(jumps, "GOTO", target + (*target == '('));
    } else if (g_ascii_isdigit(*action)) {
        add_jump_list(jumps, "arithmetic IF", action);
    } else if (g_str_has_prefix(action, "call")) {
        add_keyed_jumps(jumps, "alternate return", action, "*");
    } else if (is_input_or_output(action)) {
        add_keyed_jumps(jumps, "ERR=", action, "err=");
        add_keyed_jumps(jumps, "END=", action, "end=");
        add_keyed_jumps(jumps, "EOR=", action, "eor=");
    }
    return jumps;
}
