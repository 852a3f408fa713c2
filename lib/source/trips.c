#include "lib/source/trips.h"

static gboolean can_be_repeated(const TcNode *expression, const TcLoopForm *form)
{
    if (!expression || expression->type.kind != TC_KIND_INTEGER ||
        expression->flags & TC_NODE_FROM_MACRO || tc_expression_mentions(expression, form->index))
        return FALSE;
    TC_NODE_EACH (node, expression)
        if (node->kind == TC_ASSIGN ||
            (node->kind == TC_CALL && !(node->flags & TC_NODE_STATELESS)) ||
            (node->kind == TC_NAME && node->symbol->scope == form->loop))
            return FALSE;
    return TRUE;
}

/* The head must do nothing before it sets the index, since that might change the bound. */
static gboolean has_count(const TcLoopForm *form)
{
    return form->index && form->step && can_be_repeated(form->first, form) &&
           can_be_repeated(form->bound, form) &&
           form->start == tc_node_unwrap(form->loop->children[0]);
}

static char *operand(const TcNode *expression, TcDialect dialect)
{
    g_autofree char *text = tc_expression_text(expression, dialect);
    return expression->kind == TC_BINARY || expression->kind == TC_CHOICE ||
                   expression->kind == TC_UNARY
               ? g_strdup_printf("(%s)", text)
               : g_steal_pointer(&text);
}

static gboolean includes_bound(const TcLoopForm *form)
{
    return form->comparison == TC_OP_LESS_EQUAL || form->comparison == TC_OP_GREATER_EQUAL;
}

char *tc_trips_text(const TcRoutine *routine, const TcNode *loop)
{
    TcLoopForm form = tc_loop_form(loop);
    if (!has_count(&form))
        return NULL;
    g_autofree char *high = operand(form.step > 0 ? form.bound : form.first, routine->dialect),
                    *low = operand(form.step > 0 ? form.first : form.bound, routine->dialect);
    if (tc_dialect_is_fortran(routine->dialect))
        return g_strdup_printf("dim(int(%s), int(%s)) / %" G_GINT64_FORMAT " + 1", high, low,
                               ABS(form.step));
    return g_strdup_printf("(long)%s > (long)%s ? ((long)%s - (long)%s) / %" G_GINT64_FORMAT
                           " + %d : 0",
                           high, low, high, low, ABS(form.step), includes_bound(&form));
}

char *tc_trips_exceed(const TcRoutine *routine, const TcNode *loop, guint64 count)
{
    TcLoopForm form = tc_loop_form(loop);
    if (!has_count(&form))
        return NULL;
    const TcNode *high = form.step > 0 ? form.bound : form.first,
                 *low = form.step > 0 ? form.first : form.bound;
    gint64 span = (gint64)count * ABS(form.step) - includes_bound(&form), start;
    g_autofree char *top = operand(high, routine->dialect),
                    *bottom = operand(low, routine->dialect);
    const char *exceeds = tc_dialect_is_fortran(routine->dialect) ? ".gt." : ">";
    return tc_expression_value(low, &start) && start + span >= 0
               ? g_strdup_printf("%s %s %" G_GINT64_FORMAT, top, exceeds, start + span)
               : g_strdup_printf("%s - %s %s %" G_GINT64_FORMAT, top, bottom, exceeds, span);
}

gboolean tc_trips_vary(const TcNode *loop)
{
    TcLoopForm form = tc_loop_form(loop);
    return !tc_loop_form_always_runs(&form);
}

guint tc_trips_varying_depth(const TcNode *loop)
{
    guint deepest = 0;
    for (guint i = 0; i < loop->count; i++) {
        guint depth = tc_trips_varying_depth(loop->children[i]);
        deepest = MAX(deepest, depth);
    }
    return deepest + (loop->kind == TC_LOOP && tc_trips_vary(loop));
}
