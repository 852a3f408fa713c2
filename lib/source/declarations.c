#include "lib/source/declarations.h"

#include "lib/source/file.h"
#include "lib/source/fortran_statements.h"

#include <string.h>

GArray *tc_source_statements(const char *path)
{
    g_autoptr(TcSourceFile) file = path ? tc_source_file_open(path, NULL) : NULL;
    if (!file)
        return NULL;
    g_autoptr(TcCode) code = tc_code_from_fortran(
        tc_source_file_text(file), tc_source_file_language(file) == TC_LANGUAGE_FIXED_FORTRAN);
    return tc_fortran_statements(code);
}

static gboolean ends_body(const TcStatement *statement)
{
    return tc_fortran_ends_procedure(statement->text) || g_str_equal(statement->text, "contains");
}

static gboolean saves(const char *statement, const char *name)
{
    g_autofree char *quoted = g_regex_escape_string(name, -1);
    g_autofree char *expression =
        g_strdup_printf("^save$|^include['\"]|^(save|data)(.*\\W)?%s\\b|,save\\b.*::(.*\\W)?%s\\b|"
                        "::(.*,)?%s(\\([^=]*\\))?=|%s(\\([^/]*\\))?/[^/]+/",
                        quoted, quoted, quoted, quoted);
    return g_regex_match_simple(expression, statement, G_REGEX_RAW, 0) &&
           (strstr(statement, "::") || !tc_fortran_is_assignment(statement));
}

gboolean tc_source_may_save(const char *path, guint line, const char *name)
{
    g_autoptr(GArray) statements = tc_source_statements(path);
    gboolean saved = !statements, in_interface = FALSE;
    for (guint i = 0; statements && i < statements->len; i++) {
        const TcStatement *statement = tc_statement_at(statements, i);
        const char *text = statement->text;
        if (g_regex_match_simple("^(end|abstract)?interface\\w*(\\(.*\\))?$", text, G_REGEX_RAW, 0))
            in_interface = text[0] != 'e';
        if (in_interface)
            continue;
        gboolean ends = ends_body(statement);
        if (ends && statement->last_line >= line)
            break;
        saved = !ends && (saved || saves(text, name));
    }
    return saved;
}

guint tc_source_declaration_end(const char *path, guint line)
{
    g_autoptr(TcSourceFile) file = tc_source_file_open(path, NULL);
    if (file && tc_source_file_language(file) == TC_LANGUAGE_C) {
        g_autoptr(TcCode) code = tc_code_from_c(tc_source_file_text(file));
        for (const char *end = code->mask->str; (end = strchr(end, ';')); end++)
            if (tc_code_line_at(code, end - code->mask->str) >= line)
                return tc_code_line_at(code, end - code->mask->str);
        return line;
    }
    g_autoptr(GArray) statements = tc_source_statements(path);
    guint index = statements ? tc_statement_from(statements, line) : 0;
    return statements && index < statements->len ? tc_statement_at(statements, index)->last_line
                                                 : line;
}

GArray *tc_source_common_lines(const char *path, const char *block)
{
    GArray *lines = g_array_new(FALSE, FALSE, sizeof(guint));
    g_autoptr(GArray) statements =
        tc_language_of(path) == TC_LANGUAGE_C ? NULL : tc_source_statements(path);
    g_autofree char *named = g_strdup_printf("/%s/", block);
    guint last = 0;
    for (guint i = 0; statements && i < statements->len; i++) {
        const TcStatement *statement = tc_statement_at(statements, i);
        if (g_str_has_prefix(statement->text, "common") && strstr(statement->text, named) &&
            !tc_fortran_is_assignment(statement->text))
            last = statement->last_line;
        if (last && (ends_body(statement) || i + 1 == statements->len)) {
            g_array_append_val(lines, last);
            last = 0;
        }
    }
    return lines;
}

static gboolean matches(const TcStatement *statement, const char *before, const char *name,
                        const char *after)
{
    if (!strstr(statement->text, name))
        return FALSE;
    g_autofree char *expression = g_strdup_printf("%s\\Q%s\\E%s", before, name, after);
    return g_regex_match_simple(expression, statement->text, G_REGEX_RAW, 0);
}

/* With its blanks gone, a statement may have a keyword right against a name. */
static gboolean mentions(const TcStatement *statement, const char *name)
{
    return g_str_has_prefix(statement->text, "include") ||
           matches(statement,
                   "\\b(do\\d*|print|read|(error)?stop|return|goto|rewind|backspace|endfile|flush|"
                   "call|assign\\d+to)?",
                   name, "\\b");
}

static gboolean counts_with(const TcStatement *statement, const char *name)
{
    return statement->is_do && matches(statement, "^do\\d*,?", name, "=");
}

gboolean tc_source_has_inner_do(const GArray *statements, guint line, const char *name)
{
    guint outer = tc_statement_from(statements, line);
    for (guint i = outer + 1; i < statements->len && i < tc_statement_at(statements, outer)->end;
         i++)
        if (counts_with(tc_statement_at(statements, i), name))
            return TRUE;
    return FALSE;
}

gboolean tc_source_starts_with(const GArray *statements, guint line, const char *start)
{
    guint index = tc_statement_from(statements, line);
    return index < statements->len &&
           g_str_has_prefix(tc_statement_at(statements, index)->text, start);
}

gboolean tc_source_mentions(const GArray *statements, guint first, guint last, const char *name)
{
    for (guint i = tc_statement_from(statements, first);
         i < statements->len && tc_statement_at(statements, i)->first_line <= last; i++)
        if (mentions(tc_statement_at(statements, i), name))
            return TRUE;
    return FALSE;
}

gboolean tc_source_do_mentions(const GArray *statements, guint line, const char *name)
{
    guint index = tc_statement_from(statements, line);
    const TcStatement *loop = index < statements->len ? tc_statement_at(statements, index) : NULL;
    return !loop || !loop->end ||
           tc_source_mentions(statements, line, tc_statement_at(statements, loop->end)->last_line,
                              name);
}

static guint start_of_body(const GArray *statements, guint line)
{
    guint start = tc_statement_from(statements, line);
    while (start && !ends_body(tc_statement_at(statements, start - 1)))
        start--;
    return start;
}

gboolean tc_source_only_counts(const GArray *statements, guint line, const char *name)
{
    gboolean has_inner = FALSE, in_interface = FALSE, just_ended = FALSE;
    for (guint i = start_of_body(statements, line); i < statements->len; i++) {
        const TcStatement *statement = tc_statement_at(statements, i);
        const char *text = statement->text;
        gboolean is_keyword = !tc_fortran_is_assignment(text),
                 ends = !in_interface && tc_fortran_ends_procedure(text);
        if (ends && (!has_inner || just_ended))
            break;
        just_ended = ends;
        has_inner |= g_str_equal(text, "contains");
        if (is_keyword && strstr(text, "interface"))
            in_interface = !g_str_has_prefix(text, "end");
        if (statement->end && counts_with(statement, name) &&
            !matches(statement, "=.*\\b", name, "\\b"))
            i = statement->end;
        else if (mentions(statement, name) && !(is_keyword && g_str_has_prefix(text, "integer")))
            return FALSE;
    }
    return TRUE;
}

gboolean tc_source_in_namelist(const GArray *statements, guint line, const char *name)
{
    for (guint i = tc_statement_from(statements, line); i < statements->len; i++) {
        const TcStatement *statement = tc_statement_at(statements, i);
        if (g_str_has_prefix(statement->text, "namelist/") && mentions(statement, name))
            return TRUE;
        if (statement->is_do || ends_body(statement))
            break;
    }
    return FALSE;
}
