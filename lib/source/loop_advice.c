#include "lib/source/loop_advice.h"

#include "lib/source/loop_changes.h"

#include <string.h>

/* In columns. The longest name lets a task's call fit a fixed-form line. */
enum { FIXED_MARGIN = 6, FIXED_WIDTH = 72, FREE_WIDTH = 132, INDENT_STEP = 4 };
enum { LONGEST_FORTRAN_NAME = 29, KEPT_NAME_TAIL = 8, LONGEST_ROUTINE_NAME = 20 };

typedef struct {
    const char *begin, *task, *close, *end; /* the name goes before `close` */
} Spelling;

static const Spelling c_spelling = {"ANNOTATE_SITE_BEGIN(", "ANNOTATE_ITERATION_TASK(", ");",
                                    "ANNOTATE_SITE_END();"};
static const Spelling fixed_spelling = {"CALL ANNOTATE_SITE_BEGIN('",
                                        "CALL ANNOTATE_ITERATION_TASK('", "')",
                                        "CALL ANNOTATE_SITE_END()"};
static const Spelling free_spelling = {"call annotate_site_begin(\"",
                                       "call annotate_iteration_task(\"", "\")",
                                       "call annotate_site_end()"};

/* These bind to the loop that follows, so nothing may come between. */
static const char directive_expression[] =
    "(?i)^(?:\\s*+#\\s*+pragma\\s++(?:omp (?:parallel "
    ")?(?:for|simd)|acc|unroll|nounroll|ivdep|vector|"
    "simd|clang loop|GCC (?:ivdep|unroll|novector))|"
    "(?:\\s*+!|[c*])(?:(?:gcc|dir|dec)\\$|\\$(?:omp|acc)(?!\\s*+end)))";

/* A long name keeps its tail, which tends to be what tells it from its neighbours. */
static char *safe_name(const char *name, TcLanguage language)
{
    GString *safe = g_string_new(NULL);
    for (const char *at = name; *at; at++)
        if (g_ascii_isalnum(*at))
            g_string_append_c(safe, *at);
        else if (safe->len && safe->str[safe->len - 1] != '_')
            g_string_append_c(safe, '_');
    if (safe->len && safe->str[safe->len - 1] == '_')
        g_string_truncate(safe, safe->len - 1);
    if (!g_ascii_isalpha(*safe->str))
        g_string_prepend(safe, safe->len ? "loop_" : "loop");
    if (language != TC_LANGUAGE_C && safe->len > LONGEST_FORTRAN_NAME)
        g_string_erase(safe, LONGEST_FORTRAN_NAME - KEPT_NAME_TAIL,
                       (gssize)safe->len - LONGEST_FORTRAN_NAME);
    return g_string_free(safe, FALSE);
}

char *tc_site_name(const char *routine, guint line)
{
    const char *colon = routine ? strrchr(routine, ':') : NULL;
    g_autofree char *name = g_strdup_printf("%.*s_%u", LONGEST_ROUTINE_NAME,
                                            colon     ? colon + 1
                                            : routine ? routine
                                                      : "loop",
                                            line);
    return safe_name(name, TC_LANGUAGE_C);
}

static char *copy_line(const TcSourceText *file, guint line)
{
    return tc_extent_copy_text((TcExtent){file, tc_source_text_line_start(file, line),
                                          tc_source_text_line_start(file, line + 1)});
}

/* A Fortran label counts as blanks. */
static char *indent_of(const TcSourceText *file, guint line, TcLanguage language)
{
    g_autofree char *text = file ? copy_line(file, line) : NULL;
    if (!text)
        return g_strdup("");
    if (language == TC_LANGUAGE_C)
        return g_strndup(text, strspn(text, " \t"));
    gsize width = 0;
    for (const char *at = text; *at == ' ' || *at == '\t' || g_ascii_isdigit(*at); at++)
        width = *at == '\t' ? MAX(width + INDENT_STEP, FIXED_MARGIN) : width + 1;
    return g_strnfill(width, ' ');
}

static char *indented(const char *indent, const char *statement, TcLanguage language)
{
    if (language == TC_LANGUAGE_C)
        return g_strconcat(indent, statement, NULL);
    const gboolean fixed = language == TC_LANGUAGE_FIXED_FORTRAN;
    const gsize room = (fixed ? FIXED_WIDTH : FREE_WIDTH) - strlen(statement);
    const gsize width = MAX(strlen(indent), fixed ? (gsize)FIXED_MARGIN : 0);
    return g_strdup_printf("%*s%s", (int)MIN(width, room), "", statement);
}

static void write_lines(TcLoopAdvice *advice, TcLanguage language, const char *name,
                        const char *outer, const char *inner)
{
    const Spelling *spelling = language == TC_LANGUAGE_C               ? &c_spelling
                               : language == TC_LANGUAGE_FIXED_FORTRAN ? &fixed_spelling
                                                                       : &free_spelling;
    g_autofree char *safe = safe_name(name, language);
    g_autofree char *begin = g_strconcat(spelling->begin, safe, spelling->close, NULL);
    g_autofree char *task = g_strconcat(spelling->task, safe, "_task", spelling->close, NULL);
    advice->site_begin = indented(outer, begin, language);
    advice->task = indented(inner, task, language);
    advice->site_end = indented(outer, spelling->end, language);
}

static gboolean line_matches(const TcSourceText *file, guint line, const char *expression)
{
    g_autofree char *text = copy_line(file, line);
    return g_regex_match_simple(expression, text, G_REGEX_RAW, 0);
}

guint tc_line_above_directives(const TcSourceText *file, guint line)
{
    for (guint above = line - 1; line > 1 && above; above--) {
        if (above > 1 && line_matches(file, above - 1, "\\\\\\s*$"))
            continue; /* it continues the line before */
        if (line_matches(file, above, directive_expression))
            line = above;
        else if (!line_matches(file, above, "^\\s*$"))
            break;
    }
    return line;
}

guint tc_line_below_end_directive(const TcSourceText *file, guint line)
{
    for (guint below = line; below <= file->line_starts->len; below++) {
        if (line_matches(
                file, below,
                "(?i)^(?:\\s*!|[c*])\\$(?:omp|acc)\\s*end\\s*(?:parallel\\s*)?(?:do|simd|loop)"))
            return below + 1;
        if (!line_matches(file, below, "^\\s*$"))
            break;
    }
    return line;
}

guint tc_opening_comments_end(const TcSourceText *file, guint start)
{
    guint end = start;
    for (const char *at = file->bytes + start; at && *at;) {
        if (g_str_has_prefix(at, "/*")) {
            at = strstr(at + 2, "*/");
            at = at ? at + 2 : NULL;
        } else if (g_str_has_prefix(at, "//")) {
            at += strcspn(at, "\r\n");
            at = at[-1] == '\\' ? NULL : at;
        } else if (g_ascii_isspace(*at)) {
            end = *at++ == '\n' ? (guint)(at - file->bytes) : end;
        } else {
            break;
        }
    }
    return end;
}

TcLoopAdvice *tc_loop_advice_new(const TcLoopLines *lines, TcLanguage language, guint line,
                                 const char *name)
{
    if (language == TC_LANGUAGE_UNKNOWN)
        return NULL;
    const TcSourceText *file = lines ? tc_loop_lines_text(lines) : NULL;
    GPtrArray *changes = g_ptr_array_new();
    const TcLoopShape shape = lines ? tc_loop_changes(lines, line, changes) : (TcLoopShape){0};
    if (lines && !shape.first && !changes->len && tc_loop_lines_are_parsed(lines))
        g_ptr_array_add(
            changes,
            g_strdup_printf(language == TC_LANGUAGE_C
                                ? "Line %u has no loop statement. If a goto or a recursion "
                                  "makes the loop, rewrite it as a `for`."
                                : "Line %u has no DO. If a GO TO makes the loop, "
                                  "rewrite it as a DO loop.",
                            line));
    if (lines && language == TC_LANGUAGE_C && tc_loop_lines_lack_header(lines))
        g_ptr_array_add(changes,
                        g_strdup("Add `#include <advisor-annotate.h>` at the top of the file."));
    g_ptr_array_add(changes, NULL);

    TcLoopAdvice *advice = g_new(TcLoopAdvice, 1);
    *advice = (TcLoopAdvice){.begin_before =
                                 shape.first ? tc_line_above_directives(file, shape.first) : line,
                             .task_after = shape.header_last,
                             .end_after = shape.last,
                             .changes = (GStrv)g_ptr_array_free(changes, FALSE)};
    g_autofree char *outer = indent_of(file, shape.first ? shape.first : line, language);
    g_autofree char *inner = shape.body_first > shape.header_last
                                 ? indent_of(file, shape.body_first, language)
                                 : g_strdup_printf("%s%*s", outer, INDENT_STEP, "");
    write_lines(advice, language, name, outer, inner);
    return advice;
}

void tc_loop_advice_free(TcLoopAdvice *advice)
{
    if (!advice)
        return;
    g_free(advice->site_begin);
    g_free(advice->task);
    g_free(advice->site_end);
    g_strfreev(advice->changes);
    g_free(advice);
}
