#include "lib/source/declarations.h"

#include "lib/source/file.h"
#include "lib/source/fortran_statements.h"
#include "lib/source/scanner.h"

#include <string.h>

static GArray *read_statements(const char *path)
{
    g_autoptr(TcSourceFile) file = path ? tc_source_file_open(path, NULL) : NULL;
    if (!file)
        return NULL;
    g_autoptr(TcCode) code = tc_code_from_fortran(
        tc_source_file_text(file), tc_language_of(path) == TC_LANGUAGE_FIXED_FORTRAN);
    return tc_fortran_statements(code);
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
    g_autoptr(GArray) statements = read_statements(path);
    gboolean saved = !statements, in_interface = FALSE;
    for (guint i = 0; statements && i < statements->len; i++) {
        const TcStatement *statement = &g_array_index(statements, TcStatement, i);
        const char *text = statement->text;
        if (g_regex_match_simple("^(end|abstract)?interface\\w*(\\(.*\\))?$", text, G_REGEX_RAW, 0))
            in_interface = text[0] != 'e';
        if (in_interface)
            continue;
        gboolean ends = tc_fortran_ends_procedure(text) || g_str_equal(text, "contains");
        if (ends && statement->last_line >= line)
            break;
        saved = !ends && (saved || saves(text, name));
    }
    return saved;
}

guint tc_source_declaration_end(const char *path, guint line)
{
    if (tc_language_of(path) == TC_LANGUAGE_C) {
        g_autoptr(TcSourceFile) file = tc_source_file_open(path, NULL);
        g_autoptr(TcCode) code = file ? tc_code_from_c(tc_source_file_text(file)) : NULL;
        for (const char *end = code ? code->mask->str : ""; (end = strchr(end, ';')); end++)
            if (tc_code_line_at(code, end - code->mask->str) >= line)
                return tc_code_line_at(code, end - code->mask->str);
        return line;
    }
    g_autoptr(GArray) statements = read_statements(path);
    for (guint i = 0; statements && i < statements->len; i++)
        if (g_array_index(statements, TcStatement, i).last_line >= line)
            return g_array_index(statements, TcStatement, i).last_line;
    return line;
}

GArray *tc_source_common_lines(const char *path, const char *block)
{
    GArray *lines = g_array_new(FALSE, FALSE, sizeof(guint));
    g_autoptr(GArray) statements =
        tc_language_of(path) == TC_LANGUAGE_C ? NULL : read_statements(path);
    g_autofree char *named = g_strdup_printf("/%s/", block);
    guint last = 0;
    for (guint i = 0; statements && i < statements->len; i++) {
        const TcStatement *statement = &g_array_index(statements, TcStatement, i);
        if (g_str_has_prefix(statement->text, "common") && strstr(statement->text, named) &&
            !tc_fortran_is_assignment(statement->text))
            last = statement->last_line;
        if (last && (tc_fortran_ends_procedure(statement->text) || i + 1 == statements->len ||
                     g_str_equal(statement->text, "contains"))) {
            g_array_append_val(lines, last);
            last = 0;
        }
    }
    return lines;
}
