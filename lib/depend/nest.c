#include "lib/depend/nest.h"

#include "lib/depend/attribution.h"
#include "lib/depend/bounds.h"
#include "lib/depend/paths.h"
#include "lib/depend/scratch.h"
#include "lib/depend/subscripts.h"

/* Past so many uses of one array, comparing all the pairs is not worth it. */
enum { MOST_USES = 256 };

/* The loop that is all of the body but for the task's annotation, or NULL. */
static const TcNode *sole_inner_loop(const TcNode *body, const TcNode **annotation)
{
    const TcNode *loop = NULL;
    for (guint i = 0; i < body->count; i++) {
        const TcNode *statement = tc_node_unwrap(body->children[i]);
        if (tc_node_is_annotation(statement, "iteration_task") && !*annotation)
            *annotation = statement;
        else if (statement->kind == TC_LOOP && !loop)
            loop = statement;
        else if (statement->kind != TC_EMPTY && statement->kind != TC_LABEL)
            return NULL;
    }
    return *annotation ? loop : NULL;
}

static gboolean is_rectangular(const TcSiteContext *context, const TcLoopForm *inner)
{
    const TcFrame *home = context->uses->home;
    return inner->first && inner->bound && inner->step &&
           inner->index->type.kind == TC_KIND_INTEGER &&
           !tc_variance_of(context, (TcTerm){inner->first, home}) &&
           !tc_variance_of(context, (TcTerm){inner->bound, home});
}

/* As in a[i * n + j], where j goes from 0 to n. */
static gboolean is_row_major(const TcSiteContext *context, const TcPath *path,
                             const TcLoopForm *outer, const TcLoopForm *inner)
{
    TcTerm sum = path->rank == 1 && !path->is_uncertain
                     ? tc_term_resolve(context, path->subscripts[0])
                     : (TcTerm){0};
    gint64 first;
    if (!sum.node || sum.frame->caller || sum.node->operation != TC_OP_ADD ||
        inner->comparison != TC_OP_LESS || inner->offset ||
        !tc_expression_value(inner->first, &first) || first < 0)
        return FALSE;
    gboolean is_left = tc_node_names(sum.node->children[0], inner->index);
    const TcNode *row = sum.node->children[is_left];
    if (!tc_node_names(sum.node->children[!is_left], inner->index) ||
        row->operation != TC_OP_MULTIPLY)
        return FALSE;
    gboolean is_first = tc_node_names(row->children[0], outer->index);
    return tc_node_names(row->children[!is_first], outer->index) &&
           tc_expressions_equal(row->children[is_first], inner->bound);
}

static gboolean keeps_apart(const TcSiteContext *deeper, const TcSubject *subject)
{
    const TcLoopForm *forms = (const TcLoopForm *)deeper->construct->forms->data;
    if (subject->is_recast || subject->uses->len > MOST_USES)
        return FALSE;
    TC_EACH (const TcUse, write, subject->writes)
        TC_EACH (const TcUse, use, subject->uses) {
            if (use->is_inquiry || !tc_paths_may_meet(&use->path, &write->path))
                continue;
            if (use->is_lent || write->is_locked || tc_term_is_shared(use->at) ||
                !(tc_paths_keep_apart(deeper, &write->path, &use->path) ||
                  (is_row_major(deeper, &write->path, &forms[0], &forms[1]) &&
                   is_row_major(deeper, &use->path, &forms[0], &forms[1]))))
                return FALSE;
        }
    return TRUE;
}

static gboolean bears_collapse(const TcSiteContext *deeper, const TcSubject *subject)
{
    const TcVariableVerdict *verdict = subject->verdict;
    if (!verdict || !subject->is_written)
        return TRUE;
    if (tc_subject_is_named(subject) && tc_context_loop_of(deeper, subject->symbol))
        return verdict->class == TC_CLASS_INDEX ||
               (verdict->class == TC_CLASS_PRIVATE && !verdict->copies_in);
    switch (verdict->class) {
    case TC_CLASS_SHARED:
        return !subject->whole && keeps_apart(deeper, subject);
    case TC_CLASS_INDEX:
    case TC_CLASS_PRIVATE:
        return tc_subject_is_scalar(subject) && !tc_exposure_of(deeper, subject->uses, FALSE).read;
    default:
        return verdict->class == TC_CLASS_REDUCTION || verdict->class == TC_CLASS_ATOMIC;
    }
}

static guint64 constant_count(const TcNode *loop)
{
    TcLoopForm form = tc_loop_form(loop);
    gint64 first, bound;
    if (!tc_loop_form_always_runs(&form) || !tc_expression_value(form.first, &first) ||
        !tc_expression_value(form.bound, &bound))
        return 0;
    gboolean reaches =
        form.comparison == TC_OP_LESS_EQUAL || form.comparison == TC_OP_GREATER_EQUAL;
    return (guint64)((ABS(bound - first) - !reaches) / ABS(form.step) + 1);
}

/* Nothing may stand between the two heads. */
static gboolean remove_annotation(GPtrArray *edits, const TcRoutine *routine,
                                  const TcNode *annotation)
{
    gboolean is_fortran = tc_dialect_is_fortran(routine->dialect);
    TcExtent extent = annotation->extent;
    TcAnchor before = tc_anchor_before(extent), after = tc_anchor_after(extent, is_fortran);
    if (before.splits_line || after.splits_line)
        return FALSE;
    g_ptr_array_add(edits,
                    tc_edit_replace((TcExtent){extent.text, before.offset, after.offset}, ""));
    return TRUE;
}

void tc_find_deeper_nest(const TcSiteContext *context)
{
    TcVerdict *verdict = context->verdict;
    if (context->construct->forms->len != 1 ||
        tc_verdict_outcome(verdict) > TC_OUTCOME_NEEDS_CLAUSES || verdict->obstacle ||
        verdict->gaps->len || verdict->has_locks ||
        tc_verdict_variable(verdict, TC_CLASS_ORDERED) ||
        ((const TcPlacement *)verdict->loops->pdata[0])->simd)
        return;
    const TcNode *outer = context->construct->whole.first, *annotation = NULL,
                 *loop = sole_inner_loop(outer->children[3], &annotation);
    TcLoopForm inner = loop ? tc_loop_form(loop) : (TcLoopForm){0};
    if (!inner.index || outer->loop->style == TC_LOOP_RANGE || !is_rectangular(context, &inner) ||
        tc_loop_has_jump(loop))
        return;
    g_autoptr(GArray) forms = g_array_copy(context->construct->forms),
                      bodies = g_array_new(FALSE, FALSE, sizeof(TcStatements)),
                      alone = g_array_new(FALSE, FALSE, sizeof inner);
    g_array_append_val(forms, inner);
    g_array_append_val(alone, inner);
    g_array_append_val(bodies, ((TcStatements){loop->children[3], loop->children[3]}));
    TcObstacle obstacle = TC_OBSTACLE_NONE;
    TcPlacement *placement = tc_place_loop(context->routine, alone, FALSE, &obstacle);
    gboolean is_plain = !obstacle && (!placement->rewrites->len || loop->loop->shares_label) &&
                        !placement->before_it && !placement->simd;
    tc_record_free(placement);
    TcSiteContext deeper = {context->analysis,
                            context->routine,
                            &(TcConstruct){context->construct->whole, forms, bodies},
                            context->site,
                            context->home,
                            context->coverage,
                            context->observed,
                            .verdict = verdict};
    tc_site_context_gather(&deeper);
    TC_EACH (TcSubject, subject, deeper.subjects) {
        TC_EACH (const TcSubject, known, context->subjects)
            if (known->symbol == subject->symbol && known->path == subject->path && !known->whole &&
                !known->is_container)
                subject->verdict = known->verdict;
        is_plain = is_plain &&
                   (subject->verdict || !subject->is_written || subject->symbol == inner.index) &&
                   bears_collapse(&deeper, subject);
    }
    TC_EACH (const TcCall, call, deeper.uses->calls)
        is_plain &= call->callee || call->at.node->flags & TC_NODE_STATELESS;
    tc_site_context_clear(&deeper);
    if (!is_plain || tc_may_overlap_another(context) ||
        !remove_annotation(verdict->to_collapse, context->routine, annotation))
        return;
    verdict->nest_depth = 2;
    verdict->outer_count = constant_count(outer);
    verdict->inner_count = constant_count(loop);
}
