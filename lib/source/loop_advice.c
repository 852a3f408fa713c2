#include "lib/source/loop_advice.h"

#include "lib/source/file.h"
#include "lib/source/loop_syntax.h"
#include "lib/source/pattern.h"

#include <string.h>

/* In columns. The longest name lets a task's call fit a fixed-form line. */
enum { FIXED_MARGIN = 6, FIXED_WIDTH = 72, FREE_WIDTH = 132, INDENT_STEP = 4 };
enum { LONGEST_FORTRAN_NAME = 29, KEPT_NAME_TAIL = 8 };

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

static const char include_expression[] = "(?m)^[ \\t]*+#[ \\t]*+include[^\\n]*advisor-annotate\\.h";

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

/* A Fortran label counts as blanks. */
static char *indent_of(const TcSourceFile *file, guint line, TcLanguage language)
{
    g_autofree char *text = file ? tc_source_file_line(file, line) : NULL;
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

static guint above_directives(const TcSourceFile *file, guint line)
{
    g_autoptr(TcPattern) directive = tc_pattern_new(directive_expression);
    for (; line > 1; line--) {
        g_autofree char *text = tc_source_file_line(file, line - 1);
        if (!tc_pattern_find(directive, text, strlen(text), 0))
            break;
    }
    return line;
}

struct TcLoopSource {
    TcLanguage language;
    TcSourceFile *file; /* NULL if it cannot be read, as is the rest */
    TcCode *code;
    TcCLoops *c_loops;
    TcFortranLoops *fortran_loops;
    gboolean lacks_header;
};

TcLoopSource *tc_loop_source_new(const char *path, TcLanguage language)
{
    if (language == TC_LANGUAGE_UNKNOWN)
        return NULL;
    TcLoopSource *source = g_new(TcLoopSource, 1);
    *source = (TcLoopSource){.language = language, .file = tc_source_file_open(path, NULL)};
    if (!source->file)
        return source;
    const GString *text = tc_source_file_text(source->file);
    if (language == TC_LANGUAGE_C) {
        g_autoptr(TcPattern) include = tc_pattern_new(include_expression);
        source->code = tc_code_from_c(text);
        source->c_loops = tc_c_loops_new(source->code);
        source->lacks_header = !tc_pattern_find(include, text->str, text->len, 0);
    } else {
        source->code = tc_code_from_fortran(text, language == TC_LANGUAGE_FIXED_FORTRAN);
        source->fortran_loops = tc_fortran_loops_new(source->code);
    }
    return source;
}

void tc_loop_source_free(TcLoopSource *source)
{
    if (!source)
        return;
    g_clear_pointer(&source->c_loops, tc_c_loops_free);
    g_clear_pointer(&source->fortran_loops, tc_fortran_loops_free);
    tc_code_free(source->code);
    tc_source_file_free(source->file);
    g_free(source);
}

TcLoopAdvice *tc_loop_advice_new(const TcLoopSource *source, guint line, const char *name)
{
    const TcLanguage language = source->language;
    const TcSourceFile *file = source->file;
    GPtrArray *changes = g_ptr_array_new();
    TcLoopShape shape = {0};
    if (source->c_loops)
        shape = tc_c_loop_shape(source->c_loops, line, changes);
    else if (source->fortran_loops)
        shape = tc_fortran_loop_shape(source->fortran_loops, line, changes);
    if (source->lacks_header)
        tc_changes_add(changes, "Add `#include <advisor-annotate.h>` at the top of the file.");
    g_ptr_array_add(changes, NULL);

    TcLoopAdvice *advice = g_new(TcLoopAdvice, 1);
    *advice =
        (TcLoopAdvice){.begin_before = shape.first ? above_directives(file, shape.first) : line,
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
