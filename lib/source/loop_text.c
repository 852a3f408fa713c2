#include "lib/source/loop_text.h"

#include "lib/source/c_statements.h"
#include "lib/source/declarations.h"
#include "lib/source/file.h"
#include "lib/source/fortran_statements.h"

/* What lies between the parentheses at `open`, with each inner bracketed group as one `@`. */
static GString *flattened(const TcCText *text, gsize open)
{
    GString *head = g_string_new(NULL);
    for (gsize at = open + 1; at < text->partners[open]; at++) {
        gboolean is_group = text->mask[at] == '(' || text->mask[at] == '[';
        g_string_append_c(head, is_group ? '@' : text->mask[at]);
        at = is_group ? text->partners[at] : at;
    }
    return head;
}

static gboolean is_canonical(const char *head)
{
    static const char form[] =
        "^[^;]*[^:]:[^:;][^;]*$|" /* over a range */
        "^ ?(?:[^;,=]*[ *&])?(\\w+) ?=[^;,]*; ?(?![^;]*(?:&&|\\|\\||\\?|,))"
        "(?:(?:\\1 ?!=[^;]*|[^;]*!= ?\\1 ?);(?= ?(?:\\1 ?[-+]= ?1|\\1 ?= ?\\1 ?[-+] ?1|[^=]*) ?$)|"
        "(?:\\1 ?(?:<(?!<)|>(?!>))[^;]*|[^;]*[^-][<>]=? ?\\1 ?); ?)"
        " ?(?:(?:\\+\\+|--) ?\\1|\\1 ?(?:\\+\\+|--)|\\1 ?[-+]=[^,]*|\\1 ?= ?\\1 ?[-+][^,]*|"
        "\\1 ?=[^,]*\\+ ?\\1) ?$";
    return g_regex_match_simple(form, head, G_REGEX_RAW, 0);
}

static TcLoopText c_form(const TcSourceFile *file, guint line, guint skipped)
{
    g_autoptr(TcCode) code = tc_code_from_c(tc_source_file_text(file));
    g_auto(TcCText) text = tc_c_text(code);
    for (gsize at = 0; at < text.length; at++) {
        if (!tc_c_is_word(&text, at, "for") || tc_code_line_at(code, at) != line || skipped--)
            continue;
        gsize open = tc_c_next(&text, at), before = tc_c_previous(&text, at);
        g_autoptr(GString) head = text.mask[open] == '(' ? flattened(&text, open) : NULL;
        if (!head || !is_canonical(head->str))
            break;
        return before < text.length && tc_code_line_at(code, before) == line ? TC_LOOP_IS_CROWDED
                                                                             : TC_LOOP_FITS;
    }
    return TC_LOOP_IS_IRREGULAR;
}

static TcLoopText fortran_form(const char *path, guint line, guint skipped)
{
    g_autoptr(GArray) statements = tc_source_statements(path);
    for (guint i = 0; statements && i < statements->len; i++) {
        const TcStatement *statement = &g_array_index(statements, TcStatement, i);
        if (!statement->is_do || statement->first_line != line || skipped--)
            continue;
        if (!g_regex_match_simple("^do\\d*,?\\w+=", statement->text, G_REGEX_RAW, 0))
            break;
        return statement->label || (i && statement[-1].last_line == line) ? TC_LOOP_IS_CROWDED
                                                                          : TC_LOOP_FITS;
    }
    return TC_LOOP_IS_IRREGULAR;
}

TcLoopText tc_source_loop_form(const char *path, guint line, guint skipped)
{
    g_autoptr(TcSourceFile) file = tc_source_file_open(path, NULL);
    return file && tc_source_file_language(file) == TC_LANGUAGE_C
               ? c_form(file, line, skipped)
               : fortran_form(path, line, skipped);
}
