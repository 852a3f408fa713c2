#include "lib/source/scanner.h"

#include "lib/source/code.h"
#include "lib/source/kind.h"
#include "lib/source/literal.h"
#include "lib/source/pattern.h"
#include "lib/source/text.h"

#include <string.h>

enum { GROUP_KIND = 1, GROUP_MEMBER };

/* After `void` the name is being declared, as in a project's own do-nothing fallback. */
static const char c_expression[] =
    "(?<![\\w$])(?<!\\bvoid )(?:ANNOTATE_([A-Z_]++)|Annotate ?:: ?(\\w++))(?![\\w$])";

/* A call starts a statement, or follows the condition of a logical IF. */
static const char fortran_expression[] = "(?<![^\\n)])callannotate_([a-z_]++)(?=[(\\n])";

/* `first` and `last` are offsets in `code`. */
static void add(GPtrArray *found, const TcKind *kind, const char *name, const char *file,
                const TcCode *code, gsize first, gsize last)
{
    TcAnnotation *annotation =
        tc_annotation_new(kind->name, kind->named ? name : "", file, tc_code_line_at(code, first));
    annotation->last_line = tc_code_line_at(code, last);
    g_ptr_array_add(found, annotation);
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

static char *fortran_name_between(const TcCode *code, gsize open, gsize close)
{
    g_autofree char *argument = text_between(code, open, close);
    gsize keyword = strspn(argument, "abcdefghijklmnopqrstuvwxyz_");
    return tc_fortran_literal_value(argument[keyword] == '=' ? argument + keyword + 1 : argument);
}

static void scan_fortran(GPtrArray *found, const GString *source, gboolean fixed_form,
                         const char *file)
{
    g_autoptr(TcCode) code = tc_code_from_fortran(source, fixed_form);
    g_autoptr(TcPattern) pattern = tc_pattern_new(fortran_expression);
    const char *mask = code->mask->str;

    for (gsize end = 0; tc_pattern_find(pattern, mask, code->mask->len, end);) {
        TcSpan word = tc_pattern_group(pattern, GROUP_KIND);
        gsize start = word.start, open = word.start + word.length;
        while (start && mask[start - 1] != '\n')
            start--;
        for (end = open; mask[end] != '\n';)
            end++;

        const TcKind *kind = tc_kind_by_name(mask + word.start, word.length);
        gsize close = tc_code_closing(code, open, end);
        gboolean is_assignment = close < end && mask[close + 1] == '=';
        if (!kind || kind->c_only || is_assignment)
            continue;
        g_autofree char *name = close < end ? fortran_name_between(code, open, close) : NULL;
        add(found, kind, name, file, code, start, end - 1);
    }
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
