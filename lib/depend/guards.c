#include "lib/depend/guards.h"

#include "lib/depend/spelling.h"
#include "lib/depend/subscripts.h"

static gboolean is_flag(const TcNode *node)
{
    return tc_node_is_place(node) || (node->operation == TC_OP_NOT && is_flag(node->children[0]));
}

/* Of several conditions that must all hold, the run does not show which was off: only a flag is
 * taken. */
static char *invariant_part(const TcSiteContext *context, TcTerm condition, gboolean holds,
                            gboolean is_whole)
{
    const TcNode *node = condition.node;
    char *whole = (is_whole || is_flag(node)) && !tc_variance_of(context, condition)
                      ? tc_spell_safely(context, condition)
                      : NULL;
    if (whole && !holds) {
        g_autofree char *opposite = whole;
        return g_strdup_printf("%s(%s)", tc_context_is_fortran(context) ? ".not. " : "!", opposite);
    }
    if (whole)
        return whole;
    char *part = NULL;
    for (guint i = 0; !part && node->kind == TC_BINARY &&
                      node->operation == (holds ? TC_OP_AND : TC_OP_OR) && i < 2;
         i++)
        part = invariant_part(context, (TcTerm){node->children[i], condition.frame}, holds, FALSE);
    return part;
}

static gboolean was_taken(const TcSiteContext *context, TcTerm branch)
{
    const TcNode *first = branch.node;
    while (first->kind == TC_BLOCK && first->count)
        first = first->children[0];
    return tc_coverage_has(
        context->coverage,
        (TcTerm){first->kind == TC_IF || first->kind == TC_LOOP ? first->children[0] : first,
                 branch.frame});
}

/* As in `if (!verbose) return;`. */
static gboolean only_leaves(const TcNode *statement)
{
    const TcNode *action = statement->kind == TC_IF && statement->count == 2
                               ? tc_node_unwrap(statement->children[1])
                               : NULL;
    return action && (action->kind == TC_RETURN || action->kind == TC_CONTINUE);
}

/* A test that the run never came to may always hold, and the loop would then never have threads. */
static char *guard_from(const TcSiteContext *context, TcTerm test, gboolean holds,
                        gboolean must_have_run)
{
    if (must_have_run ? !tc_coverage_has(context->coverage, test) : test.frame->caller != NULL)
        return NULL;
    return invariant_part(context, test, holds, must_have_run);
}

static char *guard_around(const TcSiteContext *context, TcTerm term, gboolean must_have_run)
{
    const TcNode *node = term.node;
    const TcFrame *frame = term.frame;
    const TcNode *parent = node->parent;
    if (parent->kind == TC_IF && node->position && !was_taken(context, (TcTerm){node, frame}))
        return guard_from(context, (TcTerm){parent->children[0], frame}, node->position == 1,
                          must_have_run);
    for (const TcNode *next = node, *before;
         (before = tc_node_preceding(next)) && before->kind != TC_LABEL && before->kind != TC_CASE;
         next = before) {
        char *guard =
            only_leaves(before) && !was_taken(context, (TcTerm){next, frame})
                ? guard_from(context, (TcTerm){before->children[0], frame}, FALSE, must_have_run)
                : NULL;
        if (guard)
            return guard;
    }
    return NULL;
}

/* A frame that stands for several calls may be reached under other conditions. */
static char *innermost_guard(const TcSiteContext *context, TcTerm term, gboolean must_have_run)
{
    const TcStatements *body = tc_context_body_of(context, term);
    for (; body && term.frame && term.frame->callers->len <= 1;
         term = (TcTerm){term.frame->call, term.frame->caller}) {
        for (const TcNode *node = term.node;
             node->parent && (term.frame->caller || node->number > body->first->number);
             node = node->parent) {
            char *guard = guard_around(context, (TcTerm){node, term.frame}, must_have_run);
            if (guard)
                return guard;
        }
    }
    return NULL;
}

char *tc_guard_of(const TcSiteContext *context, TcTerm term)
{
    char *guard = innermost_guard(context, term, TRUE);
    return guard ? guard : innermost_guard(context, term, FALSE);
}

/* Whether all of it, or one of the conditions that it joins, is the same in every iteration. */
static gboolean has_switch(const TcSiteContext *context, TcTerm condition)
{
    const TcNode *node = condition.node;
    for (guint i = 0;
         i < node->count && (node->operation == TC_OP_AND || node->operation == TC_OP_OR ||
                             node->operation == TC_OP_NOT);
         i++)
        if (has_switch(context, tc_term_child(condition, i)))
            return TRUE;
    return !tc_variance_of(context, condition);
}

static gboolean jumps(const TcNode *statement)
{
    TC_NODE_EACH (node, statement)
        if (node->kind == TC_GOTO || node->kind == TC_CONTINUE || node->kind == TC_RETURN)
            return TRUE;
    return FALSE;
}

gboolean tc_is_switched(const TcSiteContext *context, TcTerm term)
{
    for (; term.frame; term = (TcTerm){term.frame->call, term.frame->caller})
        for (const TcNode *node = term.node;
             node->parent && (term.frame->caller || node != context->construct->whole.first);
             node = node->parent) {
            const TcNode *parent = node->parent;
            if ((parent->kind == TC_IF || parent->kind == TC_SWITCH || parent->kind == TC_CHOICE ||
                 parent->operation == TC_OP_AND || parent->operation == TC_OP_OR) &&
                node->position && has_switch(context, (TcTerm){parent->children[0], term.frame}))
                return TRUE;
            for (const TcNode *before = node; (before = tc_node_preceding(before));)
                if (before->kind == TC_IF && jumps(before) &&
                    has_switch(context, (TcTerm){before->children[0], term.frame}))
                    return TRUE;
        }
    return FALSE;
}

gboolean tc_is_for_one_iteration(const TcSiteContext *context, TcTerm term)
{
    for (; term.frame; term = (TcTerm){term.frame->call, term.frame->caller}) {
        for (const TcNode *node = term.node; node->parent; node = node->parent) {
            const TcNode *test = node->parent->children[0];
            if (node->parent->kind != TC_IF || node->position != 1 ||
                test->operation != TC_OP_EQUAL)
                continue;
            guint left = tc_variance_of(context, (TcTerm){test->children[0], term.frame}),
                  right = tc_variance_of(context, (TcTerm){test->children[1], term.frame});
            if ((left | right) == TC_VARIES_WITH_INDEX && !(left && right))
                return context->construct->forms->len == 1;
        }
    }
    return FALSE;
}
