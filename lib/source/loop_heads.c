#include "lib/source/loop_heads.h"

#include "lib/source/lines.h"
#include "lib/source/statement_edits.h"

#include <string.h>

#define FIRST_SUFFIX "_tc_first"

static const char *const signs[TC_OP_OTHER] = {[TC_OP_LESS] = "<",
                                               [TC_OP_LESS_EQUAL] = "<=",
                                               [TC_OP_GREATER] = ">",
                                               [TC_OP_GREATER_EQUAL] = ">=",
                                               [TC_OP_NOT_EQUAL] = "!="};

static gboolean is_plain_integer(const TcNode *node)
{
    return node->type.kind == TC_KIND_INTEGER && !node->type.is_unsigned;
}

/* NULL if no integer expression means the same. */
static char *bound_text(const TcLoopForm *form, TcDialect dialect)
{
    const TcNode *bound = form->bound;
    g_autofree char *text = tc_expression_text(bound, dialect);
    gint64 value;
    if (form->offset && (form->index->type.is_unsigned || !is_plain_integer(bound)))
        return NULL;
    if (bound->type.kind == TC_KIND_REAL && tc_expression_value(bound, &value))
        return g_strdup_printf("%" G_GINT64_FORMAT, value);
    if (bound->type.kind == TC_KIND_REAL)
        return g_strdup_printf(form->comparison == TC_OP_LESS ||
                                       form->comparison == TC_OP_GREATER_EQUAL
                                   ? "(long)__builtin_ceil(%s)"
                                   : "(long)__builtin_floor(%s)",
                               text);
    const char *format = bound->kind == TC_BINARY || bound->kind == TC_CHOICE ? "(%s)" : "%s";
    g_autofree char *operand = g_strdup_printf(format, text);
    return form->offset ? g_strdup_printf("%s %c %" G_GINT64_FORMAT, operand,
                                          form->offset > 0 ? '-' : '+', ABS(form->offset))
                        : g_steal_pointer(&operand);
}

static gboolean has_macro_part(const TcLoopForm *form)
{
    return ((form->start ? form->start->flags : 0) | form->bound->flags | form->advance->flags |
            form->loop->children[1]->flags) &
           TC_NODE_FROM_MACRO;
}

/* `auto` and a template's types have no spelling but the one that starts the head. NULL if that is
 * not the variable's type. */
static char *type_text(const TcLoopForm *form, const TcSymbol *symbol)
{
    if (symbol->scope != form->loop || !symbol->spelling ||
        !g_str_has_prefix(symbol->spelling, "__typeof__"))
        return g_strdup(symbol->spelling);
    TC_NODE_EACH (node, form->loop->children[0]) {
        if (node->kind != TC_DECLARE)
            continue;
        TcExtent type = form->loop->loop->header;
        type.start += (guint)strcspn(type.text->bytes + type.start, "(") + 1;
        type.end = node->symbol->name_at.start;
        return node->symbol->type.kind == symbol->type.kind ? g_strstrip(tc_extent_copy_text(type))
                                                            : NULL;
    }
    return NULL;
}

/* The rest of the first part of the head, which must not involve the index. */
static gboolean hoist(const TcLoopForm *form, const TcNode *part, TcDialect dialect,
                      GString *before_it)
{
    if (part == form->start || part->kind == TC_EMPTY)
        return TRUE;
    if (part->kind == TC_BLOCK || (part->kind == TC_BINARY && part->operation == TC_OP_COMMA)) {
        for (guint i = 0; i < part->count; i++)
            if (!hoist(form, part->children[i], dialect, before_it))
                return FALSE;
        return TRUE;
    }
    gboolean declares = part->kind == TC_DECLARE;
    g_autofree char *type = declares ? type_text(form, part->symbol) : NULL;
    if (tc_expression_mentions(part, form->index) || part->flags & TC_NODE_FROM_MACRO ||
        (declares &&
         (part->symbol->type.rank ||
          part->symbol->flags & (TC_SYMBOL_REFERENCE | TC_SYMBOL_CONST | TC_SYMBOL_VOLATILE) ||
          part->symbol->type.kind == TC_KIND_RECORD || !type)))
        return FALSE;
    g_autofree char *text = !declares || part->count
                                ? tc_expression_text(declares ? part->children[0] : part, dialect)
                                : NULL;
    if (declares)
        g_string_append_printf(before_it, "%s %s%s", type, part->symbol->name, text ? " = " : "");
    g_string_append_printf(before_it, "%s;\n", text ? text : "");
    return TRUE;
}

static gboolean is_parenthesized(const TcNode *part)
{
    guint at = part->extent.start;
    while (at && g_ascii_isspace(part->extent.text->bytes[at - 1]))
        at--;
    return at && part->extent.text->bytes[at - 1] == '(';
}

/* As opposed to `int i{0}` and `int i(0)`. */
static gboolean starts_with_equals(const TcLoopForm *form)
{
    TcExtent name = form->index->name_at;
    if (form->start->kind != TC_DECLARE || form->start->flags & TC_NODE_FROM_MACRO)
        return TRUE;
    const char *rest = name.text->bytes + name.end;
    return !strchr("({", rest[strspn(rest, " \t\r\n")]);
}

static gboolean has_effects(const TcNode *expression)
{
    TC_NODE_EACH (node, expression)
        if (node->kind == TC_ASSIGN ||
            (node->kind == TC_CALL && !(node->flags & TC_NODE_STATELESS)))
            return TRUE;
    return FALSE;
}

/* Each thread evaluates the first value, and after OpenMP has taken over the index. */
static gboolean is_repeatable(const TcLoopForm *form)
{
    return form->first && !has_effects(form->first) &&
           !tc_expression_mentions(form->first, form->index);
}

/* As in `i != (unsigned)-1`, which is not `i > (unsigned)-1`. */
static gboolean may_wrap(const TcLoopForm *form)
{
    gint64 bound;
    return form->comparison == TC_OP_NOT_EQUAL && form->index->type.is_unsigned && form->step < 0 &&
           !(tc_expression_value(form->bound, &bound) && bound >= 0 && bound < G_MAXINT8);
}

static gboolean fits(const TcLoopForm *form)
{
    const TcNode *loop = form->loop;
    return form->start && starts_with_equals(form) && is_repeatable(form) &&
           form->start == tc_node_unwrap(loop->children[0]) && form->advance == loop->children[2] &&
           !form->offset && form->comparison != TC_OP_NOT_EQUAL &&
           form->bound->type.kind != TC_KIND_REAL &&
           (loop->children[1]->flags & TC_NODE_FROM_MACRO || !is_parenthesized(loop->children[1]) ||
            loop->children[1]->extent.text->bytes[loop->children[1]->extent.end] == ';');
}

static void remove_statement(TcPlacement *placement, const TcNode *statement)
{
    TcExtent extent = statement->extent;
    TcAnchor before = tc_anchor_before(extent), after = tc_anchor_after(extent, FALSE);
    if (!before.splits_line && !after.splits_line)
        extent = (TcExtent){extent.text, before.offset, after.offset};
    g_ptr_array_add(placement->rewrites, tc_edit_replace(extent, ""));
}

/* The other steps of `i++, k += 2` go to the end of the body, which nothing may then skip. */
static gboolean move_steps(TcPlacement *placement, const TcRoutine *routine, const TcLoopForm *form,
                           const TcNode *part)
{
    if (part == form->advance || part->kind == TC_EMPTY)
        return TRUE;
    if (part->kind == TC_BINARY && part->operation == TC_OP_COMMA)
        return move_steps(placement, routine, form, part->children[0]) &&
               move_steps(placement, routine, form, part->children[1]);
    const TcNode *body = form->loop->children[3], *amount;
    if (!tc_statement_steps(part, &amount, &(int){0}) || part->flags & TC_NODE_FROM_MACRO ||
        body->flags & (TC_NODE_IMPLICIT | TC_NODE_FROM_MACRO) ||
        !tc_node_holds(form->loop->children[2], form->advance))
        return FALSE;
    TC_NODE_EACH (node, body)
        if ((node->kind == TC_CONTINUE && node->target == form->loop) ||
            (node->kind == TC_DECLARE && node->symbol->name == part->children[0]->symbol->name))
            return FALSE;
    g_autofree char *text = tc_expression_text(part, routine->dialect),
                    *indent = tc_extent_indent(body->children[0]->extent);
    g_auto(TcLines) lines = tc_lines(routine->dialect, indent);
    tc_lines_code(&lines, "%s;", text);
    TcExtent brace = {body->extent.text, body->extent.end - 1, body->extent.end};
    g_ptr_array_add(placement->rewrites, tc_edit_insert(placement->file, tc_anchor_before(brace),
                                                        tc_lines_finish(&lines), placement->indent,
                                                        TC_RANK_PREPARATION));
    return TRUE;
}

TcObstacle tc_mend_for(TcPlacement *placement, const TcRoutine *routine, const TcLoopForm *form,
                       GString *before_it)
{
    const TcNode *loop = form->loop;
    if (loop->loop->style == TC_LOOP_RANGE)
        return !(loop->flags & TC_NODE_RANDOM_ACCESS) ? TC_OBSTACLE_IRREGULAR_HEAD
               : routine->unit->openmp < 50           ? TC_OBSTACLE_OLD_OPENMP
                                                      : TC_OBSTACLE_NONE;
    if (!tc_loop_form_counts(form) || form->index->flags & TC_SYMBOL_ENUMERATION || may_wrap(form))
        return TC_OBSTACLE_IRREGULAR_HEAD;
    if (fits(form))
        return TC_OBSTACLE_NONE;
    if (has_macro_part(form))
        return TC_OBSTACLE_IN_MACRO;
    g_autofree char *bound = bound_text(form, routine->dialect),
                    *advance = tc_expression_text(form->advance, routine->dialect),
                    *first = form->first ? tc_expression_text(form->first, routine->dialect) : NULL;
    g_autofree char *type = type_text(form, form->index);
    const char *index = form->advance->children[0]->text;
    gboolean declares = form->start && form->start->kind == TC_DECLARE;
    if (!bound || !type || !move_steps(placement, routine, form, loop->children[2]) ||
        !hoist(form, loop->children[0], routine->dialect, before_it))
        return TC_OBSTACLE_IRREGULAR_HEAD;
    if (!is_repeatable(form)) {
        g_autofree char *value = first ? first : g_strdup(index);
        first = g_strconcat(form->index->name, FIRST_SUFFIX, NULL);
        g_string_append_printf(before_it, "%s const %s = %s;\n", type, first, value);
    }
    placement->needs_braces |= before_it->len > 0;
    if (g_str_has_suffix(advance, ";"))
        advance[strlen(advance) - 1] = 0;
    g_autofree char *head =
        g_strdup_printf("for (%s%s%s = %s; %s %s %s; %s)", declares ? type : "",
                        declares ? " " : "", index, first, index,
                        form->comparison != TC_OP_NOT_EQUAL ? signs[form->comparison]
                        : form->step > 0                    ? "<"
                                                            : ">",
                        bound, advance);
    g_ptr_array_add(placement->rewrites, tc_edit_replace(loop->loop->header, head));
    if (loop->children[2]->kind == TC_EMPTY)
        remove_statement(placement, form->advance);
    return TC_OBSTACLE_NONE;
}

/* A number that is nowhere in the routine, as short as can be; it differs for each loop. */
static guint unused_label(const TcRoutine *routine, const TcNode *loop)
{
    g_autoptr(GHashTable) used = g_hash_table_new(NULL, NULL);
    const char *bytes = routine->extent.text->bytes;
    for (guint at = routine->extent.start, number = 0; at <= routine->extent.end; at++) {
        if (g_ascii_isdigit(bytes[at]))
            number = number % 100000 * 10 + (guint)(bytes[at] - '0');
        else
            g_hash_table_add(used, GUINT_TO_POINTER(number)), number = 0;
    }
    guint label = 0;
    for (guint left = loop->loop->ordinal; left;
         left -= !g_hash_table_contains(used, GUINT_TO_POINTER(label)))
        label++;
    return label;
}

/* A jump to the DO must land before the directive. */
static void move_label(TcPlacement *placement, TcExtent label)
{
    g_autofree char *text = tc_extent_copy_text(label);
    placement->before = tc_anchor_before(label);
    tc_add_continue(placement->rewrites, label.text, placement->before, text, TC_RANK_PREPARATION);
    tc_overwrite(placement->rewrites, label, "");
}

/* The loops around it get the new label, since jumps to the old one belong to the innermost. */
static void split_end(TcPlacement *placement, const TcRoutine *routine, const TcNode *loop)
{
    g_autofree char *label = g_strdup_printf("%u", unused_label(routine, loop));
    for (const TcNode *outer = loop; outer->loop->shares_label;) {
        do
            outer = outer->parent;
        while (outer->kind != TC_LOOP);
        tc_overwrite(placement->rewrites, outer->loop->end_label, label);
    }
    tc_add_continue(placement->rewrites, loop->extent.text, placement->after, label,
                    TC_RANK_END_OUTER);
}

TcObstacle tc_mend_do(TcPlacement *placement, const TcRoutine *routine, const TcLoopForm *form)
{
    const TcLoopSyntax *syntax = form->loop->loop;
    gboolean is_outermost = syntax->ordinal == placement->id.ordinal;
    if (is_outermost && syntax->label.end > syntax->label.start)
        move_label(placement, syntax->label);
    if (is_outermost && syntax->shares_label)
        split_end(placement, routine, form->loop);
    return syntax->style == TC_LOOP_DO ? TC_OBSTACLE_NONE : TC_OBSTACLE_IRREGULAR_HEAD;
}

TcObstacle tc_keep_index(TcPlacement *placement, const TcRoutine *routine, const TcLoopForm *form,
                         GString *before_it)
{
    if (!form->first || form->start->kind != TC_ASSIGN)
        return TC_OBSTACLE_NONE;
    const char *index = form->start->children[0]->text;
    g_autofree char *first = tc_expression_text(form->first, routine->dialect);
    if (!tc_dialect_is_fortran(routine->dialect)) {
        gboolean is_hoisted = !is_repeatable(form);
        g_string_append_printf(before_it, "%s = %s%s;\n", index,
                               is_hoisted ? form->index->name : first,
                               is_hoisted ? FIRST_SUFFIX : "");
        return TC_OBSTACLE_NONE;
    }
    if (tc_loop_form_always_runs(form))
        return TC_OBSTACLE_NONE;
    if (tc_expression_mentions(form->first, form->index) ||
        tc_expression_mentions(form->bound, form->index))
        return TC_OBSTACLE_IRREGULAR_HEAD;
    /* gfortran stores to it all the same, so setting it beforehand will not do. */
    g_autofree char *last = tc_expression_text(form->bound, routine->dialect),
                    *stride =
                        form->step ? NULL : tc_expression_text(form->stride, routine->dialect);
    placement->after_it =
        stride ? g_strdup_printf("if ((%s - (%s) + (%s)) / (%s) .le. 0) %s = %s", last, first,
                                 stride, stride, index, first)
               : g_strdup_printf("if (%s %s %s) %s = %s", last, form->step > 0 ? ".lt." : ".gt.",
                                 first, index, first);
    return TC_OBSTACLE_NONE;
}

char *tc_first_test(const TcRoutine *routine, const TcLoopForm *form)
{
    if (!form->first || !form->bound || tc_loop_form_always_runs(form) || !is_repeatable(form) ||
        (form->first->flags | form->bound->flags) & TC_NODE_FROM_MACRO)
        return NULL;
    g_autofree char *first = tc_expression_text(form->first, routine->dialect),
                    *bound = bound_text(form, routine->dialect);
    if (tc_dialect_is_fortran(routine->dialect)) {
        g_autofree char *last = tc_expression_text(form->bound, routine->dialect);
        return form->step && !has_effects(form->bound) &&
                       form->bound->type.kind == TC_KIND_INTEGER &&
                       form->first->type.kind == TC_KIND_INTEGER
                   ? g_strdup_printf("%s %s %s", last, form->step > 0 ? ".ge." : ".le.", first)
                   : NULL;
    }
    TcType given = form->first->type, own = form->index->type;
    gint64 value;
    gboolean is_same =
        (given.kind == own.kind && given.is_unsigned == own.is_unsigned &&
         given.bytes <= own.bytes) ||
        (tc_expression_value(form->first, &value) && value >= 0 && value <= G_MAXINT8);
    const char *format = form->first->kind == TC_BINARY || form->first->kind == TC_CHOICE
                             ? "(%s) %s %s"
                             : "%s %s %s";
    return is_same && bound ? g_strdup_printf(format, first, signs[form->comparison], bound) : NULL;
}
