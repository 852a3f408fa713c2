#include "lib/source/lines.h"

#include <string.h>

#define IF_THREADED "#ifdef _OPENMP\n"

enum { FIXED_WIDTH = 72, WIDTH = 94, DEEPEST_INDENT = 40 };

/* How a line starts, how it ends if it goes on, and how the next one then starts. */
typedef struct {
    const char *start, *goes_on, *continuation;
} Marks;

typedef enum { DIRECTIVE, CODE, THREADED_CODE, COMMENT } Kind;

static const Marks marks[][4] = {
    [TC_DIALECT_C] = {{"#pragma omp ", " \\", "    "},
                      {"", "", "    "},
                      {"", "", "    "},
                      {"/* ", "", " * "}},
    [TC_DIALECT_FIXED] = {{"!$omp ", "", "!$omp& "},
                          {"      ", "", "     &  "},
                          {"!$    ", "", "!$   &  "},
                          {"! ", "", "! "}},
    [TC_DIALECT_FREE] = {{"!$omp ", " &", "!$omp& "},
                         {"", " &", "  "},
                         {"!$ ", " &", "!$ & "},
                         {"! ", "", "! "}},
};

const char *tc_operator_spelling(TcOperator operation, TcDialect dialect)
{
    static const char *const spellings[TC_OP_MINIMUM + 1][2] = {
        [TC_OP_ADD] = {"+", "+"},
        [TC_OP_MULTIPLY] = {"*", "*"},
        [TC_OP_BIT_AND] = {"&", "iand"},
        [TC_OP_BIT_OR] = {"|", "ior"},
        [TC_OP_BIT_XOR] = {"^", "ieor"},
        [TC_OP_AND] = {"&&", ".and."},
        [TC_OP_OR] = {"||", ".or."},
        [TC_OP_EQUIVALENT] = {NULL, ".eqv."},
        [TC_OP_NOT_EQUIVALENT] = {NULL, ".neqv."},
        [TC_OP_MAXIMUM] = {"max", "max"},
        [TC_OP_MINIMUM] = {"min", "min"}};
    return operation <= TC_OP_MINIMUM ? spellings[operation][tc_dialect_is_fortran(dialect)] : NULL;
}

TcLines tc_lines(TcDialect dialect, const char *indent)
{
    gboolean indents = indent && dialect != TC_DIALECT_FIXED && strlen(indent) <= DEEPEST_INDENT;
    return (TcLines){g_string_new(NULL), dialect == TC_DIALECT_CXX ? TC_DIALECT_C : dialect,
                     indents ? indent : "", FALSE};
}

void tc_lines_clear(TcLines *lines)
{
    g_string_free(lines->text, TRUE);
}

static void set_conditional(TcLines *lines, gboolean wanted)
{
    if (lines->dialect == TC_DIALECT_C && wanted != lines->is_conditional)
        g_string_append(lines->text, wanted ? IF_THREADED : "#endif\n");
    lines->is_conditional = wanted;
}

const char *tc_lines_finish(TcLines *lines)
{
    set_conditional(lines, FALSE);
    return lines->text->str;
}

void tc_lines_append(TcLines *lines, const TcLines *threaded)
{
    const char *text = threaded->text->str;
    if (!*text)
        return;
    set_conditional(lines, TRUE);
    g_string_append(lines->text, text + (lines->dialect == TC_DIALECT_C ? strlen(IF_THREADED) : 0));
}

/* How much of it fits. In fixed form blanks mean nothing, so it can break anywhere. */
static gsize fitting(const char *rest, gsize room, gboolean breaks_anywhere)
{
    gsize length = strlen(rest), end = 0;
    char quote = 0;
    for (gsize i = 0; length > room && i < length && (i <= room || !end); i++) {
        if (rest[i] == quote || (!quote && (rest[i] == '"' || rest[i] == '\'')))
            quote = quote ? 0 : rest[i];
        if (rest[i] == ' ' && !quote)
            end = i;
    }
    end = end ? end : length;
    return breaks_anywhere ? MIN(end, room) : end;
}

G_GNUC_PRINTF(3, 0)
static void add(TcLines *lines, Kind kind, const char *format, va_list arguments)
{
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    Marks mark = marks[lines->dialect][kind];
    gboolean is_fixed = lines->dialect == TC_DIALECT_FIXED;
    const char *indent = kind == DIRECTIVE && lines->dialect == TC_DIALECT_C ? "" : lines->indent;
    if (kind == CODE || kind == THREADED_CODE)
        set_conditional(lines, kind == THREADED_CODE);
    for (const char *rest = text, *start = mark.start;; start = mark.continuation) {
        gsize length = fitting(
            rest, (is_fixed ? FIXED_WIDTH : WIDTH) - strlen(indent) - strlen(start), is_fixed);
        g_string_append_printf(lines->text, "%s%s%.*s", indent, start, (int)length, rest);
        rest += length + (rest[length] == ' ');
        if (!*rest)
            break;
        g_string_append_printf(lines->text, "%s\n", mark.goes_on);
    }
    g_string_append(lines->text,
                    kind == COMMENT && lines->dialect == TC_DIALECT_C ? " */\n" : "\n");
}

#define DEFINE_ADDER(name, kind)                                                                   \
    void name(TcLines *lines, const char *format, ...)                                             \
    {                                                                                              \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        add(lines, kind, format, arguments);                                                       \
        va_end(arguments);                                                                         \
    }

DEFINE_ADDER(tc_lines_directive, DIRECTIVE)
DEFINE_ADDER(tc_lines_code, CODE)
DEFINE_ADDER(tc_lines_threaded_code, THREADED_CODE)
DEFINE_ADDER(tc_lines_comment, COMMENT)
