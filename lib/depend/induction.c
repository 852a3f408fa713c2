#include "lib/depend/induction.h"

#include "lib/depend/bounds.h"
#include "lib/depend/subscripts.h"

/* The amount of `x += amount` in any spelling, or NULL. */
static const TcNode *amount_of(const TcNode *target, gint64 *sign)
{
    const TcNode *assignment = target->parent;
    if (assignment->kind != TC_ASSIGN || assignment->flags & TC_NODE_ATOMIC ||
        (target->type.kind != TC_KIND_POINTER &&
         (target->type.kind != TC_KIND_INTEGER || target->type.bytes < sizeof(int))))
        return NULL;
    const TcNode *amount = assignment->children[1];
    TcOperator operation = assignment->operation;
    if (!operation && amount->kind == TC_BINARY) {
        operation = amount->operation;
        gboolean is_right =
            operation == TC_OP_ADD && tc_expressions_equal(amount->children[1], target);
        amount = tc_expressions_equal(amount->children[is_right], target)
                     ? amount->children[!is_right]
                     : NULL;
    }
    *sign = operation == TC_OP_SUBTRACT ? -1 : 1;
    return operation == TC_OP_ADD || operation == TC_OP_SUBTRACT ? amount : NULL;
}

static gboolean is_jumped_over(const TcNode *body, const TcNode *step)
{
    TC_NODE_EACH (node, body)
        if ((node->kind == TC_GOTO &&
             (!node->target ||
              (node->number < step->number) != (node->target->number < step->number))) ||
            (node->kind == TC_CONTINUE && node->target == body->parent &&
             node->number < step->number) ||
            (node->kind == TC_RETURN && node->number < step->number))
            return TRUE;
    return FALSE;
}

/* Multiplies the sum by the iterations of the loops around a step. FALSE unless every task takes
 * that step so many times. */
static gboolean repeat(const TcSiteContext *context, TcSum *sum, TcTerm step)
{
    const TcNode *loop = g_array_index(context->construct->bodies, TcStatements, 0).first->parent;
    for (const TcNode *node = step.node; node->parent != loop; node = node->parent) {
        const TcNode *parent = node->parent;
        if (!parent)
            return step.frame->caller && !is_jumped_over(node, step.node) &&
                   !(step.frame->call->flags & TC_NODE_INDIRECT) &&
                   step.frame->call->kind == TC_CALL &&
                   repeat(context, sum, (TcTerm){step.frame->call, step.frame->caller});
        if ((parent->kind == TC_IF || parent->kind == TC_SWITCH || parent->kind == TC_CHOICE ||
             parent->kind == TC_TRY || parent->operation == TC_OP_AND ||
             parent->operation == TC_OP_OR) &&
            node->position)
            return FALSE;
        if (parent->kind != TC_LOOP || !node->position)
            continue;
        g_autofree char *count = node->position > 1
                                     ? tc_trip_count(context, (TcTerm){parent, step.frame})
                                     : NULL,
                        *each = tc_sum_text(sum),
                        *all = count ? g_strdup_printf(g_str_equal(each, "1") ? "%s" : "%s * (%s)",
                                                       count, each)
                                     : NULL;
        if (!all)
            return FALSE;
        tc_sum_clear(sum);
        *sum = tc_sum_new();
        tc_sum_add_text(sum, all, 1);
    }
    return !tc_context_body_of(context, step) || !is_jumped_over(loop->children[3], step.node);
}

char *tc_linear_step(const TcSiteContext *context, const TcSubject *subject)
{
    g_auto(TcSum) total = tc_sum_new();
    if (tc_context_has_tasks(context) || !tc_subject_is_scalar(subject))
        return NULL;
    TC_EACH (const TcUse, use, subject->uses) {
        if (!use->writes)
            continue;
        gint64 sign;
        TcTerm amount = {amount_of(use->at.node, &sign), use->at.frame};
        g_auto(TcSum) one = tc_sum_new();
        if (!amount.node || tc_term_is_shared(use->at) || tc_variance_of(context, amount) ||
            !tc_sum_add_greatest(context, &one, amount, sign) || one.is_loose ||
            !repeat(context, &one, (TcTerm){use->at.node->parent, use->at.frame}))
            return NULL;
        tc_sum_add(&total, &one, 1);
    }
    return total.terms->len || total.constant ? tc_sum_text(&total) : NULL;
}
