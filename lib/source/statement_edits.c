#include "lib/source/statement_edits.h"

#include "lib/source/lines.h"
#include "lib/source/placement.h"

#include <string.h>

#define FIXED_INDENT "      "

static guint column_of(const TcSourceText *text, guint offset)
{
    return offset - tc_source_text_line_start(text, tc_source_text_line(text, offset));
}

void tc_overwrite(GPtrArray *edits, TcExtent extent, const char *text)
{
    g_autofree char *padded = g_strdup_printf("%-*s", (int)(extent.end - extent.start), text);
    g_ptr_array_add(edits, tc_edit_replace(extent, padded));
}

void tc_add_continue(GPtrArray *edits, const TcSourceText *text, TcAnchor anchor, const char *label,
                     TcEditRank rank)
{
    g_autofree char *line = g_strdup_printf("%5s CONTINUE\n", label);
    g_ptr_array_add(edits, tc_edit_insert(text->path, anchor, line, FIXED_INDENT, rank));
}

/* If every part of a line that grows passes this test, the line still fits. */
static gboolean has_room(const TcRoutine *routine, TcExtent extent, gsize length)
{
    guint line = tc_extent_first_line(extent);
    const char *start = extent.text->bytes + tc_source_text_line_start(extent.text, line);
    gsize width = strcspn(start, "\r\n") + (*start == '\t' ? strlen(FIXED_INDENT) : 0);
    return line == tc_extent_last_line(extent) &&
           width * length <= (gsize)routine->line_width * (extent.end - extent.start);
}

void tc_respell(GPtrArray *edits, const TcRoutine *routine, TcExtent extent, const char *text)
{
    gboolean is_fixed = routine->dialect == TC_DIALECT_FIXED;
    if (!tc_dialect_is_fortran(routine->dialect) || has_room(routine, extent, strlen(text))) {
        g_ptr_array_add(edits, tc_edit_replace(extent, text));
        return;
    }
    if (strlen(text) <= extent.end - extent.start &&
        tc_extent_first_line(extent) == tc_extent_last_line(extent)) {
        tc_overwrite(edits, extent, text);
        return;
    }
    /* What follows stays in its columns, since it may end in a sequence number. */
    g_autofree char *continued =
        is_fixed ? g_strdup_printf("\n     &%s\n%-*s", text,
                                   (int)column_of(extent.text, extent.end), "     &")
                 : g_strdup_printf("&\n&%s&\n&", text);
    g_ptr_array_add(edits, tc_edit_replace(extent, continued));
}

static gboolean is_whole_statement(const TcRoutine *routine, const TcNode *statement)
{
    gboolean is_plain = statement->parent->kind == TC_BLOCK && statement->extent.text &&
                        !(statement->flags & TC_NODE_FROM_MACRO) &&
                        !(routine->flags & TC_ROUTINE_PURE);
    for (const TcNode *outer = statement->parent; is_plain && outer; outer = outer->parent)
        is_plain = outer->kind == TC_LOOP ? outer->loop->style != TC_LOOP_IMPLIED
                   : outer->kind == TC_IF
                       ? !outer->children[0]->type.rank || !tc_dialect_is_fortran(routine->dialect)
                       : outer->kind != TC_COMPOUND;
    return is_plain;
}

/* Empty if it has none. */
static TcExtent label_of(TcExtent statement)
{
    const char *bytes = statement.text->bytes;
    guint start = statement.start - column_of(statement.text, statement.start);
    start += (guint)strspn(bytes + start, " \t");
    guint end = start + (guint)strspn(bytes + start, "0123456789");
    gboolean is_own = end + strspn(bytes + end, " \t") == statement.start;
    return (TcExtent){statement.text, start, is_own ? end : start};
}

static gboolean ends_loop(const TcNode *statement)
{
    const TcNode *loop = statement->parent->parent;
    return loop && loop->kind == TC_LOOP && loop->loop->last.end == statement->extent.end;
}

/* A jump must land before the new lines, and a DO must end after them. */
static gboolean move_labels(GPtrArray *edits, const TcNode *first, const TcNode *last,
                            TcAnchor *before)
{
    TcExtent label = label_of(last->extent);
    if (ends_loop(last)) {
        const TcNode *previous = tc_node_preceding(last);
        if (label.start == label.end || last->kind == TC_LOOP ||
            (previous && previous->kind == TC_LABEL))
            return FALSE;
        g_autofree char *text = tc_extent_copy_text(label);
        tc_overwrite(edits, label, "");
        tc_add_continue(edits, label.text, tc_anchor_after(last->extent, TRUE), text,
                        TC_RANK_END_INNER);
    }
    label = first ? label_of(first->extent) : (TcExtent){0};
    if (label.start == label.end)
        return TRUE;
    *before = tc_anchor_before(label);
    if (first != last || !ends_loop(last)) {
        g_autofree char *text = tc_extent_copy_text(label);
        tc_overwrite(edits, label, "");
        tc_add_continue(edits, label.text, *before, text, TC_RANK_PREPARATION);
    }
    return TRUE;
}

/* The action of a one-line IF becomes a block. */
static gboolean open_logical_if(GPtrArray *edits, const TcRoutine *routine, const TcNode *action,
                                TcLines *before, TcLines *after)
{
    const TcNode *choice = action->parent->parent;
    if (choice->kind != TC_IF || action->parent->count != 1 ||
        !move_labels(edits, NULL, choice, NULL))
        return FALSE;
    gboolean is_fixed = routine->dialect == TC_DIALECT_FIXED;
    TcExtent at = {action->extent.text, action->extent.start, action->extent.start};
    guint column = column_of(at.text, at.start);
    g_autofree char *opening = g_strdup_printf(
        "%sthen\n%s%*s",
        column + strlen("then") <= routine->line_width ? ""
        : is_fixed                                     ? "\n     &"
                                                       : "&\n",
        tc_lines_finish(before),
        (int)(is_fixed ? MAX(column, strlen(FIXED_INDENT)) : strlen(before->indent) + 2), "");
    TcEdit *edit = tc_edit_replace(at, opening);
    edit->rank = TC_RANK_START_STATEMENT;
    g_ptr_array_add(edits, edit);
    g_string_truncate(before->text, 0);
    tc_lines_code(after, "end if");
    return TRUE;
}

static gboolean surround(GPtrArray *edits, const TcRoutine *routine, TcStatements statements,
                         TcLines *before, TcLines *after)
{
    const TcNode *first = statements.first;
    gboolean is_fortran = tc_dialect_is_fortran(routine->dialect);
    TcAnchor start = tc_anchor_before(first->extent);
    if (is_fortran &&
        (first->parent->flags & TC_NODE_IMPLICIT
             ? !open_logical_if(edits, routine, first, before, after)
             : !move_labels(edits, before->text->len ? first : NULL, statements.last, &start)))
        return FALSE;
    const char *path = first->extent.text->path,
               *indent = routine->dialect == TC_DIALECT_FIXED ? FIXED_INDENT : before->indent;
    if (before->text->len)
        g_ptr_array_add(edits, tc_edit_insert(path, start, tc_lines_finish(before), indent,
                                              TC_RANK_START_STATEMENT));
    if (after->text->len)
        g_ptr_array_add(edits,
                        tc_edit_insert(path, tc_anchor_after(statements.last->extent, is_fortran),
                                       tc_lines_finish(after), indent, TC_RANK_END_STATEMENT));
    return TRUE;
}

gboolean tc_enclose_statements(GPtrArray *edits, const TcRoutine *routine, TcStatements statements,
                               const char *construct)
{
    if (!is_whole_statement(routine, statements.first) ||
        tc_statements_obstacle(routine, statements) || tc_statements_exit(statements, NULL))
        return FALSE;
    g_autofree char *indent = tc_extent_indent(statements.first->extent);
    g_auto(TcLines) before = tc_lines(routine->dialect, indent),
                    after = tc_lines(routine->dialect, indent);
    tc_lines_directive(&before, "%s", construct);
    if (tc_dialect_is_fortran(routine->dialect) && !g_str_has_prefix(construct, "atomic")) {
        tc_lines_directive(&after, "end %s", construct);
    } else if (statements.first != statements.last) {
        tc_lines_code(&before, "{");
        tc_lines_code(&after, "}");
    }
    return surround(edits, routine, statements, &before, &after);
}

gboolean tc_follow_statement(GPtrArray *edits, const TcRoutine *routine, const TcNode *statement,
                             const char *code)
{
    if (!is_whole_statement(routine, statement))
        return FALSE;
    g_autofree char *indent = tc_extent_indent(statement->extent);
    g_auto(TcLines) before = tc_lines(routine->dialect, indent),
                    after = tc_lines(routine->dialect, indent);
    gboolean is_fortran = tc_dialect_is_fortran(routine->dialect),
             needs_braces = !is_fortran && statement->parent->flags & TC_NODE_IMPLICIT;
    tc_lines_threaded_code(&after, "%s%s", code, is_fortran ? "" : ";");
    if (needs_braces) {
        tc_lines_code(&before, "{");
        tc_lines_code(&after, "}");
    }
    return surround(edits, routine, (TcStatements){statement, statement}, &before, &after);
}
