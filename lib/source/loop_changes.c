#include "lib/source/loop_changes.h"

#include "lib/source/expression.h"

#include <string.h>

G_GNUC_PRINTF(2, 3) static void add(GPtrArray *changes, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *sentence = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (!changes->len || !g_str_equal(changes->pdata[changes->len - 1], sentence))
        g_ptr_array_add(changes, g_steal_pointer(&sentence));
}

static guint line_of(const TcNode *node)
{
    return tc_extent_first_line(node->extent);
}

static const TcNode *body_of(const TcNode *loop)
{
    return loop->children[loop->count - 1];
}

static gboolean is_written(TcExtent extent, const char *expression)
{
    g_autofree char *text = tc_extent_copy_text(extent);
    return g_regex_match_simple(expression, text, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

/* What the line has before an extent, and after it. */
static TcExtent line_before(TcExtent extent)
{
    return (TcExtent){extent.text,
                      tc_source_text_line_start(extent.text, tc_extent_first_line(extent)),
                      extent.start};
}

static TcExtent line_after(TcExtent extent)
{
    return (TcExtent){extent.text, extent.end,
                      tc_source_text_line_start(extent.text, tc_extent_last_line(extent) + 1)};
}

static gboolean has_braces(const TcNode *loop)
{
    const TcExtent body = body_of(loop)->extent;
    return body.text == loop->extent.text && body.text->bytes[body.start] == '{';
}

static TcLoopShape shape_of(const TcNode *loop, gboolean is_fortran)
{
    TcExtent header = loop->loop->header;
    if (!is_fortran && has_braces(loop))
        header.end = body_of(loop)->extent.start + 1;
    const guint last = tc_extent_last_line(loop->extent);
    TcLoopShape shape = {line_of(loop), tc_extent_last_line(header), last, last};
    TC_NODE_EACH (node, body_of(loop)) {
        if (node->kind != TC_BLOCK && node->kind != TC_LABEL && node->extent.text == header.text &&
            node->extent.start >= header.end && node->extent.end > node->extent.start) {
            shape.body_first = line_of(node);
            break;
        }
    }
    return shape;
}

static void add_crowding(GPtrArray *changes, const TcNode *loop, TcLoopShape shape,
                         gboolean is_fortran)
{
    if (is_written(line_before(loop->extent), is_fortran ? ";" : "^\\s*+(?!/\\*.*\\*/\\s*$)\\S"))
        add(changes, "Other code precedes the loop on line %u: start a new line at the loop.",
            shape.first);
    if (shape.body_first == shape.header_last)
        add(changes,
            "The loop's header and body share line %u: start a new line at the body, so that the "
            "task line can go between them.",
            shape.header_last);
    if (is_written(line_after(loop->extent), is_fortran ? "^\\s*;\\s*+[^!]" : "^\\s*+(?!/[/*])\\S"))
        add(changes, "Other code follows the loop on line %u: move it below the site end.",
            shape.last);
}

static const char *governing_keyword(const TcNode *block)
{
    const TcNode *governor = block->parent;
    if (!(block->flags & TC_NODE_IMPLICIT) || !governor)
        return NULL;
    if (governor->kind == TC_IF)
        return block->position == 1 ? "`if`" : "`else` of the `if`";
    if (!governor->loop)
        return governor->kind == TC_SWITCH ? "`switch`" : NULL;
    return governor->loop->style == TC_LOOP_WHILE      ? "`while`"
           : governor->loop->style == TC_LOOP_DO_WHILE ? "`do`"
                                                       : "`for`";
}

static void add_braces(GPtrArray *changes, const TcNode *loop)
{
    const char *keyword = governing_keyword(loop->parent);
    if (keyword)
        add(changes,
            "The loop is the whole body of the %s on line %u: put braces around the site begin, "
            "the loop and the site end.",
            keyword, line_of(loop->parent->parent));
    if (!has_braces(loop))
        add(changes, "The loop's body has no braces: put them around the task line and the body.");
}

static gboolean is_concurrent(const TcNode *node)
{
    return node->loop && node->loop->style == TC_LOOP_IMPLIED && node->loop->last.text;
}

static void add_purity(GPtrArray *changes, const TcSourceLoop *loop)
{
    if (is_concurrent(loop->node))
        add(changes, "DO CONCURRENT allows no such calls inside it: rewrite it as a plain DO.");
    for (const TcNode *outer = loop->node->parent; outer; outer = outer->parent)
        if (is_concurrent(outer))
            add(changes,
                "The DO CONCURRENT on line %u allows no such calls inside it: rewrite it as a "
                "plain DO.",
                line_of(outer));
    const TcExtent routine = loop->routine->extent;
    if (!(loop->routine->flags & TC_ROUTINE_PURE) || !routine.text)
        return;
    const TcExtent heading = line_after((TcExtent){routine.text, routine.start, routine.start});
    if (is_written(heading, "\\bimpure"))
        return;
    add(changes,
        "The procedure on line %u is %s, which allows no such calls: make it IMPURE while it is "
        "annotated, or annotate a loop in its caller.",
        tc_extent_first_line(routine), is_written(heading, "\\belemental") ? "ELEMENTAL" : "PURE");
}

/* The outermost other DO that ends on the same statement, or NULL. */
static const TcNode *find_sharer(const TcNode *loop)
{
    const TcNode *outermost = loop;
    while (outermost->loop->shares_label) {
        do
            outermost = outermost->parent;
        while (!outermost->loop || !outermost->loop->last.text);
    }
    if (outermost != loop)
        return outermost;
    TC_NODE_EACH (node, body_of(loop))
        if (node->loop && node->loop->shares_label &&
            node->loop->last.start == loop->loop->last.start)
            return node;
    return NULL;
}

static void add_ending(GPtrArray *changes, const TcNode *loop)
{
    if (!loop->loop->end_label.text)
        return;
    g_autofree char *label = tc_extent_copy_text(loop->loop->end_label);
    const TcNode *sharer = find_sharer(loop);
    if (sharer)
        add(changes,
            "The DO on line %u also ends at label %s: give each loop a CONTINUE with a label of "
            "its own, and put the site end after this loop's.",
            line_of(sharer), label);
    else if (!is_written(loop->loop->last, "^[\\d\\s]*(continue|end\\s*do[\\s\\w]*)$"))
        add(changes,
            "The loop ends on the statement labelled %s on line %u: end it on a CONTINUE after "
            "that statement, and put the site end after the CONTINUE.",
            label, tc_extent_first_line(loop->loop->last));
}

static void add_entry(GPtrArray *changes, const TcLoopLines *lines, const TcNode *loop)
{
    const TcNode *label = loop->loop->label.text ? tc_node_preceding(loop) : NULL;
    const TcNode *jump = label && label->extent.start == loop->loop->label.start
                             ? tc_loop_lines_jump_to(lines, label)
                             : NULL;
    if (jump)
        add(changes,
            "Line %u jumps to label %s on the DO, past the site begin: move the label to the site "
            "begin.",
            line_of(jump), label->text);
}

static const char *fortran_jump_name(const TcNode *jump)
{
    static const struct {
        const char *before, *name;
    } forms[] = {{"end\\s*=\\s*$", "END="},
                 {"err\\s*=\\s*$", "ERR="},
                 {"eor\\s*=\\s*$", "EOR="},
                 {"[*&]\\s*$", "alternate return"},
                 {"\\)[\\s\\d,]*$", "arithmetic IF"}};
    for (gsize i = 0; i < G_N_ELEMENTS(forms) && is_written(jump->extent, "^\\d"); i++)
        if (is_written(line_before(jump->extent), forms[i].before))
            return forms[i].name;
    return "GO TO";
}

static gboolean is_tried_in(const TcNode *loop, const TcNode *node)
{
    for (; node != loop; node = node->parent)
        if (node->parent->kind == TC_TRY && node->position == 0)
            return TRUE;
    return FALSE;
}

/* What to call `node` if it leaves the loop without passing its end; otherwise NULL. */
static const char *exit_name(const TcNode *loop, const TcNode *node, gboolean is_fortran)
{
    static const char *const long_jumps[] = {"longjmp", "siglongjmp", NULL};
    const gboolean lands_outside = node->target && !tc_node_holds(loop, node->target);
    switch (node->kind) {
    case TC_RETURN:
        return is_fortran ? "RETURN" : "return";
    case TC_GOTO:
        return !lands_outside ? NULL : is_fortran ? fortran_jump_name(node) : "goto";
    case TC_BREAK:
        return lands_outside ? "EXIT" : NULL;
    case TC_CONTINUE:
        return lands_outside ? "CYCLE" : NULL;
    case TC_THROW:
        return is_tried_in(loop, node) ? NULL : "throw";
    case TC_CALL:
        if (is_fortran && node->flags & TC_NODE_STOPS && g_strcmp0(node->text, "stop") == 0)
            return is_written(node->extent, "^e") ? "ERROR STOP" : "STOP";
        return node->text && g_strv_contains(long_jumps, node->text) ? node->text : NULL;
    default:
        return NULL;
    }
}

static void add_exits(GPtrArray *changes, const TcNode *loop, gboolean is_fortran)
{
    TC_NODE_EACH (node, body_of(loop)) {
        const char *name = exit_name(loop, node, is_fortran);
        if (name)
            add(changes,
                "The %s on line %u leaves the loop: put the site end before it too, under the "
                "same condition.",
                name, line_of(node));
    }
}

static void explain_absence(GPtrArray *changes, const TcLoopLines *lines, guint line)
{
    const TcNode *statement = tc_loop_lines_array_statement(lines, line);
    const TcParseError *error = tc_loop_lines_error(lines, line);
    if (statement)
        add(changes,
            "Line %u has no DO. If its loop is %s, which has no place for a call, rewrite it as a "
            "DO loop.",
            line, statement->loop ? "a FORALL" : "array syntax");
    else if (error)
        add(changes,
            "This loop is known only from the machine code, so check where it starts and ends: %s.",
            error->message);
}

TcLoopShape tc_loop_changes(const TcLoopLines *lines, guint line, GPtrArray *changes)
{
    const TcSourceLoop *found = tc_loop_lines_at(lines, line);
    if (!found) {
        explain_absence(changes, lines, line);
        return (TcLoopShape){0};
    }
    const TcNode *loop = found->node;
    const gboolean is_fortran = tc_dialect_is_fortran(found->routine->dialect);
    if (!is_fortran && body_of(loop)->extent.start == loop->extent.start) {
        add(changes, "The loop on line %u is inside a macro: write it out, or annotate the macro.",
            found->first_line);
        return (TcLoopShape){0};
    }
    const TcLoopShape shape = shape_of(loop, is_fortran);
    if (is_fortran)
        add_purity(changes, found);
    else
        add_braces(changes, loop);
    add_crowding(changes, loop, shape, is_fortran);
    add_ending(changes, loop);
    add_entry(changes, lines, loop);
    add_exits(changes, loop, is_fortran);
    return shape;
}
