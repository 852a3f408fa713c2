#include "lib/source/placement.h"

#include "lib/source/hints.h"
#include "lib/source/loop_heads.h"

#include <string.h>

/* NOLINTBEGIN(bugprone-macro-parentheses): a member has none */
#define ANCHOR(member)                                                                             \
    TC_FIELD(TcPlacement, member.offset, UINT), TC_FIELD(TcPlacement, member.line, UINT),          \
        TC_FIELD(TcPlacement, member.splits_line, BOOLEAN)
/* NOLINTEND(bugprone-macro-parentheses) */

const TcRecordType tc_placement_type = {
    sizeof(TcPlacement),
    (const TcField[]){TC_FIELD(TcPlacement, file, TEXT),
                      TC_FIELD(TcPlacement, indent, TEXT),
                      TC_FIELD(TcPlacement, dialect, UINT),
                      TC_FIELD(TcPlacement, line, UINT),
                      ANCHOR(before),
                      ANCHOR(after),
                      ANCHOR(body),
                      TC_FIELD(TcPlacement, needs_braces, BOOLEAN),
                      TC_FIELD(TcPlacement, is_in_callee, BOOLEAN),
                      TC_FIELD(TcPlacement, id.file, TEXT),
                      TC_FIELD(TcPlacement, id.routine, TEXT),
                      TC_FIELD(TcPlacement, id.ordinal, UINT),
                      TC_FIELD(TcPlacement, depth, UINT),
                      TC_FIELD(TcPlacement, before_it, TEXT),
                      TC_FIELD(TcPlacement, after_it, TEXT),
                      TC_FIELD(TcPlacement, has_iterations, TEXT),
                      TC_FIELD(TcPlacement, simd, TEXT),
                      TC_FIELD(TcPlacement, vectors.may_fit, BOOLEAN),
                      TC_FIELD(TcPlacement, vectors.is_plain, BOOLEAN),
                      TC_FIELD(TcPlacement, vectors.has_constant_count, BOOLEAN),
                      TC_FIELD(TcPlacement, vectors.sets_scalar_in_branch, BOOLEAN),
                      TC_FIELD(TcPlacement, vectors.keeps_task, BOOLEAN),

                      {0}},
    (const TcRecordList[]){TC_LIST(TcPlacement, rewrites, tc_edit_type),
                           TC_LIST(TcPlacement, to_hide_task, tc_edit_type),
                           {0}}};

static gboolean is_jumped_into(const TcRoutine *routine, TcStatements statements)
{
    gboolean has_label = FALSE;
    TC_STATEMENTS_EACH (node, statements)
        has_label |= node->kind == TC_LABEL;
    if (has_label)
        TC_NODE_EACH (node, routine->body)
            if (node->kind == TC_GOTO && node->target && !tc_statements_hold(statements, node) &&
                tc_statements_hold(statements, node->target))
                return TRUE;
    return FALSE;
}

static gboolean hides_declaration(TcStatements statements)
{
    g_autoptr(GHashTable) declared = g_hash_table_new(NULL, NULL);
    TC_STATEMENTS_EACH (node, statements)
        if (node->kind == TC_DECLARE)
            g_hash_table_add(declared, node->symbol);
    for (const TcNode *later = tc_node_following(statements.last);
         later && g_hash_table_size(declared); later = tc_node_following(later))
        TC_NODE_EACH (node, later)
            if (node->kind == TC_NAME && g_hash_table_contains(declared, node->symbol))
                return TRUE;
    return FALSE;
}

TcObstacle tc_statements_obstacle(const TcRoutine *routine, TcStatements statements)
{
    if ((statements.first->flags | statements.last->flags) & TC_NODE_FROM_MACRO ||
        statements.first->extent.text != statements.last->extent.text)
        return TC_OBSTACLE_IN_MACRO;
    if (is_jumped_into(routine, statements))
        return TC_OBSTACLE_JUMP_IN;
    TC_STATEMENTS_EACH (node, statements)
        if (routine->unit->is_for_clang && node->kind == TC_NAME &&
            node->symbol->flags & TC_SYMBOL_BINDING &&
            node->symbol->name_at.start < statements.first->extent.start)
            return TC_OBSTACLE_BINDING;
    return statements.first != statements.last && hides_declaration(statements) ? TC_OBSTACLE_SCOPE
                                                                                : TC_OBSTACLE_NONE;
}

TcPlacement *tc_place_statements(const TcRoutine *routine, TcStatements statements,
                                 TcObstacle *obstacle)
{
    TcExtent first = statements.first->extent;
    gboolean is_fortran = tc_dialect_is_fortran(routine->dialect);
    TcPlacement *placement = tc_record_new(&tc_placement_type);
    placement->file = g_strdup(first.text->path);
    placement->indent = tc_extent_indent(first);
    if (routine->dialect == TC_DIALECT_FIXED && !strchr(placement->indent, '\t') &&
        strlen(placement->indent) < 6) {
        g_free(placement->indent);
        placement->indent = g_strdup("      ");
    }
    placement->dialect = routine->dialect;
    placement->line = tc_extent_first_line(first);
    placement->before = tc_anchor_before(first);
    placement->after = tc_anchor_after(statements.last->extent, is_fortran);
    const TcNode *before = tc_node_preceding(statements.first);
    placement->needs_braces =
        !is_fortran && (statements.first->parent->flags & TC_NODE_IMPLICIT ||
                        (before && (before->kind == TC_LABEL || before->kind == TC_CASE)));
    *obstacle = *obstacle ? *obstacle : tc_statements_obstacle(routine, statements);
    return placement;
}

static void remove_lines(TcPlacement *placement, TcExtent extent)
{
    const TcSourceText *text = extent.text;
    TcEdit *edit = tc_edit_replace(
        (TcExtent){text, tc_source_text_line_start(text, tc_extent_first_line(extent)),
                   tc_source_text_line_start(text, tc_extent_last_line(extent) + 1)},
        "");
    g_ptr_array_add(placement->rewrites, edit);
}

static gboolean is_directive(const TcNode *node, const char *pattern)
{
    return node && node->kind == TC_DIRECTIVE &&
           g_regex_match_simple(pattern, node->text, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

/* The parse skips one under `#ifdef _OPENMP`, which the threaded build would not. */
static gboolean has_hidden_directive(const TcNode *before, const TcNode *loop)
{
    if (!before || before->extent.text != loop->extent.text ||
        before->extent.end > loop->extent.start)
        return FALSE;
    g_autofree char *between =
        tc_extent_copy_text((TcExtent){loop->extent.text, before->extent.end, loop->extent.start});
    return g_regex_match_simple("\\b_OPENMP\\b.*(pragma\\s+|\\$)omp\\b", between,
                                G_REGEX_CASELESS | G_REGEX_DOTALL | G_REGEX_RAW, 0);
}

static void take_over_directive(TcPlacement *placement, const TcNode *loop, TcObstacle *obstacle)
{
    const TcNode *before = tc_node_preceding(loop), *after = tc_node_following(loop);
    if (is_directive(before, "^\\s*simd(?!.*\\b(collapse|if)\\b)") && placement->depth == 1) {
        placement->simd =
            g_strstrip(g_strdup(before->text + strspn(before->text, " \t") + strlen("simd")));
        remove_lines(placement, before->extent);
        if (is_directive(after, "^\\s*end\\s*simd"))
            remove_lines(placement, after->extent);
    } else if (has_hidden_directive(before, loop) ||
               is_directive(
                   before,
                   "^\\s*(simd|parallel|for|do|taskloop|loop|target|teams|distribute)\\b")) {
        *obstacle = TC_OBSTACLE_ALREADY_THREADED;
    }
}

TcPlacement *tc_place_loop(const TcRoutine *routine, const GArray *forms, gboolean keeps_index,
                           TcObstacle *obstacle)
{
    const TcNode *loop = g_array_index(forms, TcLoopForm, 0).loop,
                 *body = g_array_index(forms, TcLoopForm, forms->len - 1).loop->children[3];
    TcPlacement *placement = tc_place_statements(routine, (TcStatements){loop, loop}, obstacle);
    placement->id = tc_loop_id(routine, loop);
    placement->depth = forms->len;
    placement->body = tc_anchor_before(body->count ? body->children[0]->extent : body->extent);
    take_over_directive(placement, loop, obstacle);
    tc_set_hints_aside(routine, loop, placement->rewrites);
    if (forms->len == 1 && !placement->simd)
        placement->vectors = tc_loop_vector_facts(routine, &g_array_index(forms, TcLoopForm, 0));
    placement->vectors.keeps_task =
        !tc_hide_task_annotation(routine, body, placement->to_hide_task);
    g_autoptr(GString) before_it = g_string_new(NULL);
    for (guint i = 0; i < forms->len && !*obstacle; i++) {
        const TcLoopForm *form = &g_array_index(forms, TcLoopForm, i);
        *obstacle = tc_dialect_is_fortran(routine->dialect)
                        ? tc_mend_do(placement, routine, form)
                        : tc_mend_for(placement, routine, form, before_it);
    }
    if (keeps_index && !*obstacle)
        *obstacle =
            tc_keep_index(placement, routine, &g_array_index(forms, TcLoopForm, 0), before_it);
    placement->has_iterations =
        *obstacle ? NULL : tc_first_test(routine, &g_array_index(forms, TcLoopForm, 0));
    placement->before_it = before_it->len ? g_strdup(before_it->str) : NULL;
    return placement;
}
