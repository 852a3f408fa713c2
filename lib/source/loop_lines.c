#include "lib/source/loop_lines.h"

#include "lib/source/pattern.h"

typedef struct {
    const TcSourceLoop *around, *at;
    const TcNode *array_statement;
    const TcParseError *error;
} Line;

struct TcLoopLines {
    const TcSourceText *text;
    GArray *loops;     /* TcSourceLoop, in order of their starts */
    Line *by_number;   /* the first stands for any that the file lacks */
    GHashTable *jumps; /* by label */
    const TcParseError *fatal_error;
    gboolean are_parsed, lack_header;
};

static const char include_expression[] = "(?m)^(?:\\xef\\xbb\\xbf)?[ \\t]*+#[ \\t]*+include"
                                         "[^\\n]*advisor-annotate\\.h";

static Line *line_at(const TcLoopLines *lines, guint number)
{
    return &lines->by_number[number <= lines->text->line_starts->len ? number : 0];
}

static gboolean is_forall(const TcNode *node)
{
    if (!node->loop || node->loop->style != TC_LOOP_IMPLIED || !node->loop->header.text)
        return FALSE;
    g_autofree char *header = tc_extent_copy_text(node->loop->header);
    return g_regex_match_simple("^(\\w+\\s*:\\s*)?forall", header, G_REGEX_CASELESS | G_REGEX_RAW,
                                0);
}

/* Of the loops that one DO CONCURRENT is lowered to, only the outermost has the END DO. */
static gboolean is_loop_statement(const TcNode *node)
{
    return node->loop && (node->loop->style != TC_LOOP_IMPLIED || node->loop->last.text);
}

static void add_array_statement(TcLoopLines *lines, const TcNode *node)
{
    const guint last = tc_extent_last_line(node->extent);
    for (guint number = tc_extent_first_line(node->extent); number <= last; number++)
        if (!line_at(lines, number)->array_statement)
            line_at(lines, number)->array_statement = node;
}

static void add_routine(TcLoopLines *lines, const TcRoutine *routine)
{
    TC_NODE_EACH (node, routine->body) {
        if (node->kind == TC_GOTO && !g_hash_table_contains(lines->jumps, node->target))
            g_hash_table_insert(lines->jumps, node->target, (gpointer)node);
        if (node->extent.text != lines->text)
            continue;
        if (is_forall(node) || (tc_dialect_is_fortran(routine->dialect) &&
                                node->kind == TC_ASSIGN && node->parent->kind == TC_BLOCK)) {
            add_array_statement(lines, node);
        } else if (is_loop_statement(node)) {
            const TcSourceLoop loop = {routine, node, tc_extent_first_line(node->extent)};
            g_array_append_val(lines->loops, loop);
        }
    }
}

static int compare_starts(gconstpointer first, gconstpointer second)
{
    const guint left = ((const TcSourceLoop *)first)->node->extent.start,
                right = ((const TcSourceLoop *)second)->node->extent.start;
    return (left > right) - (left < right);
}

static void add_loop(TcLoopLines *lines, const TcSourceLoop *loop)
{
    const TcLoopSyntax *syntax = loop->node->loop;
    const guint last = tc_extent_last_line(loop->node->extent),
                header_last = tc_extent_last_line(syntax->header);
    /* A line table knows a `do` only by its test. */
    const guint test = syntax->style == TC_LOOP_DO_WHILE
                           ? tc_extent_first_line(loop->node->children[1]->extent)
                           : 0;
    for (guint number = loop->first_line; number <= last; number++) {
        Line *line = line_at(lines, number);
        line->around = loop;
        if (!line->at || (number == loop->first_line && line->at->first_line != number))
            line->at = number <= header_last || number == test ? loop : NULL;
    }
}

static void add_errors(TcLoopLines *lines, const GArray *errors)
{
    for (guint i = errors->len; i--;) {
        const TcParseError *error = &g_array_index(errors, TcParseError, i);
        if (error->is_fatal)
            lines->fatal_error = error;
        else if (g_strcmp0(error->file, lines->text->path) == 0)
            line_at(lines, error->line)->error = error;
    }
}

gboolean tc_text_lacks_header(const TcSourceText *text)
{
    g_autoptr(TcPattern) include = tc_pattern_new(include_expression);
    return !tc_pattern_find(include, text->bytes, text->length, 0);
}

TcLoopLines *tc_loop_lines_new(const TcUnit *unit, const TcSourceText *text)
{
    TcLoopLines *lines = g_new(TcLoopLines, 1);
    *lines = (TcLoopLines){.text = text,
                           .loops = g_array_new(FALSE, FALSE, sizeof(TcSourceLoop)),
                           .by_number = g_new0(Line, text->line_starts->len + 1),
                           .jumps = g_hash_table_new(NULL, NULL),
                           .are_parsed = g_ptr_array_find(unit->texts, text, NULL),
                           .lack_header = tc_text_lacks_header(text)};
    for (guint i = 0; i < unit->routines->len; i++)
        add_routine(lines, unit->routines->pdata[i]);
    g_array_sort(lines->loops, compare_starts);
    /* Each instance of a template has its loops again. */
    const TcSourceLoop *loops = (const TcSourceLoop *)lines->loops->data;
    for (guint i = 0; i < lines->loops->len; i++)
        if (!i || compare_starts(&loops[i - 1], &loops[i]))
            add_loop(lines, &loops[i]);
    add_errors(lines, unit->errors);
    return lines;
}

void tc_loop_lines_free(TcLoopLines *lines)
{
    if (!lines)
        return;
    g_array_unref(lines->loops);
    g_free(lines->by_number);
    g_hash_table_unref(lines->jumps);
    g_free(lines);
}

const TcSourceText *tc_loop_lines_text(const TcLoopLines *lines)
{
    return lines->text;
}

gboolean tc_loop_lines_are_parsed(const TcLoopLines *lines)
{
    return lines->are_parsed;
}

const TcParseError *tc_loop_lines_error(const TcLoopLines *lines, guint line)
{
    return lines->fatal_error ? lines->fatal_error : line_at(lines, line)->error;
}

const TcSourceLoop *tc_loop_lines_around(const TcLoopLines *lines, guint line)
{
    return line_at(lines, line)->around;
}

const TcSourceLoop *tc_loop_lines_at(const TcLoopLines *lines, guint line)
{
    return line_at(lines, line)->at;
}

const TcNode *tc_loop_lines_array_statement(const TcLoopLines *lines, guint line)
{
    return line_at(lines, line)->array_statement;
}

const TcNode *tc_loop_lines_jump_to(const TcLoopLines *lines, const TcNode *label)
{
    return g_hash_table_lookup(lines->jumps, label);
}

gboolean tc_loop_lines_lack_header(const TcLoopLines *lines)
{
    return lines->lack_header;
}
