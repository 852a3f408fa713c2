#include "lib/source/vector_loop.h"

#include "lib/source/edit.h"
#include "lib/source/lines.h"

static gboolean sets(const TcNode *node, const TcSymbol *symbol)
{
    return node->kind == TC_DECLARE ? node->symbol == symbol && node->count
                                    : (node->kind == TC_ASSIGN || node->kind == TC_ADDRESS) &&
                                          tc_node_names(node->children[0], symbol);
}

/* The compiler also knows a local that is set once, to a constant. */
static gboolean is_set_once(const TcRoutine *routine, const TcSymbol *symbol)
{
    guint constants = 0, others = 0;
    TC_NODE_EACH (node, routine->body)
        if (sets(node, symbol)) {
            gboolean is_plain = node->kind == TC_DECLARE ||
                                (node->kind == TC_ASSIGN && node->operation == TC_OP_NONE);
            if (is_plain && tc_expression_value(node->children[node->count - 1], &(gint64){0}))
                constants++;
            else
                others++;
        }
    return constants == 1 && !others && !(symbol->flags & TC_SYMBOL_PARAMETER) &&
           symbol->owner == routine;
}

static gboolean is_constant(const TcRoutine *routine, const TcNode *expression)
{
    if (!expression)
        return FALSE;
    if (tc_expression_value(expression, &(gint64){0}))
        return TRUE;
    if (expression->kind == TC_BINARY)
        return is_constant(routine, expression->children[0]) &&
               is_constant(routine, expression->children[1]);
    return expression->kind == TC_NAME && is_set_once(routine, expression->symbol);
}

/* A range that is larger than a container's handle holds its elements itself. */
static gboolean has_constant_count(const TcRoutine *routine, const TcLoopForm *form)
{
    enum { LARGEST_HANDLE = 128 };
    if (form->loop->loop->style == TC_LOOP_RANGE) {
        const TcSymbol *range =
            tc_place_root(form->bound->kind == TC_ADDRESS ? form->bound->children[0] : form->bound);
        return range && range->bytes > LARGEST_HANDLE;
    }
    return form->index && form->step && is_constant(routine, form->first) &&
           is_constant(routine, form->bound);
}

/* Whether a subscript is loaded from another array. */
static gboolean gathers(const TcLoopForm *form, const TcNode *element)
{
    for (guint i = 1; form->index && i < element->count; i++)
        TC_NODE_EACH (node, element->children[i])
            if (node->kind == TC_ELEMENT && tc_expression_mentions(node, form->index))
                return TRUE;
    return FALSE;
}

static gboolean fits_a_vector(const TcRoutine *routine, const TcLoopForm *form, const TcNode *node)
{
    switch (node->kind) {
    case TC_SWITCH:
    case TC_RETURN:
    case TC_TRY:
    case TC_THROW:
    case TC_DIRECTIVE:
    case TC_OPAQUE:
    case TC_SECTION:
    case TC_CLOSURE:
        return FALSE;
    case TC_ANNOTATION:
        return tc_node_is_annotation(node, "iteration_task");
    case TC_LOOP: {
        TcLoopForm inner = tc_loop_form(node);
        return has_constant_count(routine, &inner);
    }
    case TC_ELEMENT:
        return !gathers(form, node);
    case TC_ASSIGN:
        return !node->children[0]->type.rank;
    default:
        return TRUE;
    }
}

/* Whether only some iterations set a variable from outside the loop. */
static gboolean sets_scalar_in_branch(const TcRoutine *routine, const TcNode *loop)
{
    gboolean may_be_skipped = FALSE;
    TC_NODE_EACH (node, loop->children[3]) {
        may_be_skipped |= node->kind == TC_GOTO || node->kind == TC_CONTINUE;
        const TcNode *place = node->kind == TC_ASSIGN ? node->children[0] : NULL;
        if (!place || place->kind == TC_ELEMENT ||
            (place->kind == TC_NAME && place->symbol->owner == routine && place->symbol->scope &&
             tc_node_holds(loop, place->symbol->scope)))
            continue;
        for (const TcNode *around = node; around != loop; around = around->parent)
            if (may_be_skipped || around->kind == TC_IF || around->kind == TC_CHOICE)
                return TRUE;
    }
    return FALSE;
}

TcVectorFacts tc_loop_vector_facts(const TcRoutine *routine, const TcLoopForm *form)
{
    TcVectorFacts facts = {.may_fit = !routine->unit->is_for_clang && form->bound && form->step,
                           .is_plain = TRUE};
    TC_NODE_EACH (node, form->loop->children[3]) {
        facts.may_fit = facts.may_fit && fits_a_vector(routine, form, node);
        facts.is_plain &= node->kind != TC_CALL && node->kind != TC_LOOP;
    }
    facts.has_constant_count = facts.may_fit && has_constant_count(routine, form);
    facts.sets_scalar_in_branch = facts.may_fit && sets_scalar_in_branch(routine, form->loop);
    return facts;
}

/* A macro of the user's may hold more than the annotation. */
static gboolean shares_text(const TcNode *body, guint position, TcExtent extent)
{
    for (guint i = 0; i < body->count; i++) {
        const TcNode *other = body->children[i];
        if (i != position && other->kind != TC_EMPTY && other->extent.start < extent.end &&
            extent.start < other->extent.end)
            return TRUE;
    }
    return FALSE;
}

/* A name that is worked out at run time may have an effect, or be a variable's only use. */
gboolean tc_hide_task_annotation(const TcRoutine *routine, const TcNode *body, GPtrArray *edits)
{
    gboolean is_fortran = tc_dialect_is_fortran(routine->dialect);
    for (guint i = 0; i < body->count; i++) {
        const TcNode *task = tc_node_unwrap(body->children[i]);
        if (!tc_node_is_annotation(task, "iteration_task"))
            continue;
        TcAnchor before = tc_anchor_before(task->extent),
                 after = tc_anchor_after(task->extent, is_fortran);
        if (!task->name || shares_text(body, i, task->extent) ||
            (i && body->children[i - 1]->kind == TC_LABEL) ||
            (is_fortran && (before.splits_line || after.splits_line)))
            return FALSE;
        g_autofree char *indent = tc_extent_indent(task->extent);
        g_auto(TcLines) start = tc_lines(routine->dialect, indent),
                        end = tc_lines(routine->dialect, indent);
        tc_lines_threaded_code(&start, "if (.false.) then");
        tc_lines_threaded_code(&end, "end if");
        const char *file = task->extent.text->path;
        g_ptr_array_add(edits,
                        tc_edit_insert(file, before,
                                       is_fortran ? tc_lines_finish(&start) : "#ifndef _OPENMP\n",
                                       indent, TC_RANK_START_STATEMENT));
        g_ptr_array_add(edits,
                        tc_edit_insert(file, after, is_fortran ? tc_lines_finish(&end) : "#endif\n",
                                       indent, TC_RANK_END_STATEMENT));
    }
    return TRUE;
}
