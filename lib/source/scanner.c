#include "lib/source/scanner.h"

#include "lib/source/code.h"
#include "lib/source/conditionals.h"
#include "lib/source/fortran/reader.h"
#include "lib/source/kind.h"
#include "lib/source/literal.h"
#include "lib/source/pattern.h"
#include "lib/source/text.h"

#include <string.h>

enum { GROUP_KIND = 1, GROUP_MEMBER };

/* In columns, of fixed form. */
enum { CONTINUATION_COLUMN = 5, FIXED_WIDTH = 72 };

/* After `void` the name is being declared, as in a project's own do-nothing fallback. */
static const char c_expression[] =
    "(?<![\\w$])(?<!\\bvoid )(?:ANNOTATE_([A-Z_]++)|Annotate ?:: ?(\\w++))(?![\\w$])";

static void add_lines(GPtrArray *found, const TcKind *kind, const char *name, const char *file,
                      guint first, guint last)
{
    TcAnnotation *annotation = tc_annotation_new(kind->name, kind->named ? name : "", file, first);
    annotation->last_line = last;
    g_ptr_array_add(found, annotation);
}

/* `first` and `last` are offsets in `code`. */
static void add(GPtrArray *found, const TcKind *kind, const char *name, const char *file,
                const TcCode *code, gsize first, gsize last)
{
    add_lines(found, kind, name, file, tc_code_line_at(code, first), tc_code_line_at(code, last));
}

static char *text_between(const TcCode *code, gsize open, gsize close)
{
    return g_strstrip(g_strndup(code->text->str + open + 1, close - open - 1));
}

typedef struct {
    const TcKind *kind; /* NULL after the last one */
    gboolean is_member;
    gsize start, end; /* of the macro's or member's name */
} Use;

static Use find_use(TcPattern *pattern, const TcCode *code, gsize from)
{
    const char *mask = code->mask->str;
    while (tc_pattern_find(pattern, mask, code->mask->len, from)) {
        TcSpan whole = tc_pattern_group(pattern, 0);
        TcSpan macro = tc_pattern_group(pattern, GROUP_KIND);
        TcSpan member = tc_pattern_group(pattern, GROUP_MEMBER);
        const TcKind *kind = member.length ? tc_kind_by_member(mask + member.start, member.length)
                                           : tc_kind_by_name(mask + macro.start, macro.length);
        from = whole.start + whole.length;
        if (kind)
            return (Use){kind, member.length > 0, whole.start, from};
    }
    return (Use){.start = code->mask->len};
}

static void add_use(GPtrArray *found, const TcCode *code, Use use, gsize limit, const char *file)
{
    if (use.kind->bare && !use.is_member) {
        add(found, use.kind, NULL, file, code, use.start, use.end - 1);
        return;
    }
    gsize open = use.end + (code->mask->str[use.end] == ' ');
    if (code->mask->str[open] != '(')
        return;
    gsize close = tc_code_closing(code, open, limit);
    if (close == limit) {
        add(found, use.kind, NULL, file, code, use.start, open);
        return;
    }
    g_autofree char *argument = text_between(code, open, close);
    g_autofree char *name =
        use.is_member ? tc_c_literal_value(argument) : tc_annotation_name_from_macro(argument);
    add(found, use.kind, name, file, code, use.start, close);
}

static void scan_c(GPtrArray *found, const GString *source, const char *file)
{
    g_autoptr(TcCode) code = tc_code_from_c(source);
    g_autoptr(TcPattern) pattern = tc_pattern_new(c_expression);
    for (Use use = find_use(pattern, code, 0), next; use.kind; use = next) {
        /* Stopping at the next use keeps unclosed parentheses from costing quadratic time. */
        next = find_use(pattern, code, use.end);
        add_use(found, code, use, next.start, file);
    }
}

/* With no macros known, it leaves out only the branches that no build can take. */
static GPtrArray *read_fortran(const TcSourceText *text, gboolean is_fixed)
{
    g_autoptr(TcConditionals) conditionals = tc_conditionals_new();
    TcFortranReader *reader = tc_fortran_reader_new((TcFortranForm){
        .is_fixed = is_fixed, .width = is_fixed ? FIXED_WIDTH : 0, .is_guessed = TRUE});
    gboolean directive_continues = FALSE;
    for (guint number = 1; number <= text->line_starts->len; number++) {
        const TcFortranLine line = tc_fortran_line(text, number);
        guint first = strspn(line.characters, " \t"), end = line.length;
        while (end > first && g_ascii_isspace(line.characters[end - 1]))
            end--;
        if (directive_continues ||
            (line.characters[first] == '#' && !(is_fixed && first == CONTINUATION_COLUMN))) {
            if (!directive_continues)
                tc_conditionals_read(conditionals, line.characters + first, end - first);
            directive_continues = end > first && line.characters[end - 1] == '\\';
        } else if (!tc_conditionals_exclude(conditionals)) {
            tc_fortran_reader_add(reader, &line);
        }
    }
    return tc_fortran_reader_finish(reader);
}

static char *fortran_name(const TcFortranStatement *statement, guint open)
{
    const guint close = statement->after[open] - 1;
    if (statement->text[open] != '(' || statement->text[close] != ')')
        return NULL;
    g_autofree char *argument = g_strndup(statement->text + open + 1, close - open - 1);
    gsize keyword = strspn(argument, "abcdefghijklmnopqrstuvwxyz_");
    return tc_fortran_literal_value(argument[keyword] == '=' ? argument + keyword + 1 : argument);
}

/* A call starts a statement, or follows the condition of a logical IF. */
static void add_call(GPtrArray *found, const TcFortranStatement *statement, const char *file)
{
    static const char lead[] = "callannotate_";
    const char *text = statement->text;
    const guint call = g_str_has_prefix(text, "if(") ? statement->after[strlen("if")] : 0;
    if (statement->kind != TC_FORTRAN_CODE || !g_str_has_prefix(text + call, lead) ||
        tc_fortran_statement_assigns(statement, call))
        return;
    const guint word = call + strlen(lead), length = strcspn(text + word, "(");
    const TcKind *kind = tc_kind_by_name(text + word, length);
    if (!kind || kind->c_only)
        return;
    g_autofree char *name = fortran_name(statement, word + length);
    add_lines(found, kind, name, file, tc_extent_first_line(statement->extent),
              tc_extent_last_line(statement->extent));
}

static void scan_fortran(GPtrArray *found, const GString *source, gboolean is_fixed,
                         const char *file)
{
    g_autoptr(TcSourceText) text = tc_source_text_new(file, source->str, source->len);
    g_autoptr(GPtrArray) statements = read_fortran(text, is_fixed);
    for (guint i = 0; i < statements->len; i++)
        add_call(found, statements->pdata[i], file);
}

GPtrArray *tc_scan_text(const char *text, gsize length, TcLanguage language, const char *file)
{
    GPtrArray *found = tc_annotation_list_new();
    if (language == TC_LANGUAGE_UNKNOWN)
        return found;
    g_autoptr(GString) source = tc_text_normalize(text, length);
    if (language == TC_LANGUAGE_C)
        scan_c(found, source, file);
    else
        scan_fortran(found, source, language == TC_LANGUAGE_FIXED_FORTRAN, file);
    return found;
}
