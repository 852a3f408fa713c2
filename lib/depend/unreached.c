#include "lib/depend/unreached.h"

#include "lib/depend/gaps.h"
#include "lib/depend/guards.h"
#include "lib/depend/output.h"
#include "lib/depend/paths.h"
#include "lib/depend/subscripts.h"

/* Whether the run saw a library change its own state in a call on those lines. */
static gboolean changed_state(const GPtrArray *observed, TcExtent extent)
{
    TC_EACH (const TcObserved, one, observed)
        for (guint i = 0;
             one->kind == TC_OBSERVED_LIBRARY && one->use & CHECK_WRITTEN && i < one->chains->len;
             i++) {
            const TcCallChain *user = tc_chain_in_user_code(one->chains->pdata[i]);
            if (user && tc_code_is_on_lines(user->code, extent))
                return TRUE;
        }
    return FALSE;
}

/* Whether some iterations may come to it, and others not. */
static gboolean is_for_some_iterations(const TcSiteContext *context, TcTerm term)
{
    for (; term.frame; term = (TcTerm){term.frame->call, term.frame->caller}) {
        if (tc_flow_may_skip(term.node))
            return TRUE;
        for (const TcNode *node = term.node; node->parent; node = node->parent)
            if ((node->parent->kind == TC_IF || node->parent->kind == TC_SWITCH) &&
                node->position &&
                tc_variance_of(context, (TcTerm){node->parent->children[0], term.frame}))
                return TRUE;
    }
    return FALSE;
}

/* Whether the routine points it at something that the construct writes. */
static gboolean may_point_to_written(const TcSiteContext *context, const TcSymbol *pointer)
{
    TC_EACH (const TcNode, mention,
             tc_analysis_mentions(context->analysis, context->routine, pointer)) {
        const TcNode *setter = mention->kind == TC_DECLARE ? mention : mention->parent;
        if (!setter->count ||
            (setter != mention && (setter->kind != TC_ASSIGN || mention->position ||
                                   pointer->type.kind != TC_KIND_POINTER)))
            continue;
        TcPath target = tc_path_behind(
            context->uses, (TcTerm){setter->children[setter->count - 1], context->uses->home});
        if (target.symbol && target.symbol != pointer && tc_context_writes(context, &target))
            return TRUE;
    }
    return FALSE;
}

static void review_aliases(const TcSiteContext *context)
{
    gboolean has_copies = FALSE;
    TC_EACH (const TcVariableVerdict, variable, context->verdict->variables)
        has_copies |= variable->is_part && variable->class >= TC_CLASS_PRIVATE;
    TC_EACH (const TcSubject, subject, context->subjects) {
        const TcUse *missed = NULL;
        gboolean is_reference = subject->symbol && subject->symbol->flags & TC_SYMBOL_REFERENCE,
                 is_pointer = subject->path[0] == '*' && subject->symbol;
        for (guint i = 0; (is_reference || (is_pointer && !subject->seen_in_conflict)) && !missed &&
                          i < subject->uses->len;
             i++) {
            const TcUse *use = subject->uses->pdata[i];
            gboolean ran = tc_coverage_has(context->coverage, use->at) &&
                           (is_pointer || !tc_flow_may_skip(use->at.node));
            missed = use->is_inquiry || ran ? NULL : use;
        }
        /* An `if` clause would not help: one thread has its copies too. */
        if (missed && may_point_to_written(context, subject->symbol))
            tc_gap_add(
                context, TC_GAP_NEVER_RAN, subject->symbol->name,
                (TcTerm){missed->at.node, has_copies || is_reference ? NULL : missed->at.frame});
    }
}

static void review_calls(const TcSiteContext *context)
{
    const guint harmless = TC_NODE_STATELESS | TC_NODE_ALLOCATES | TC_NODE_FREES | TC_NODE_STOPS;
    g_autoptr(GHashTable) seen_running = g_hash_table_new(NULL, NULL);
    TC_EACH (const TcCall, call, context->uses->calls)
        if (!call->callee && call->at.node->name && tc_coverage_has(context->coverage, call->at))
            g_hash_table_add(seen_running, (gpointer)call->at.node->name);
    TC_EACH (const TcCall, call, context->uses->calls) {
        const TcNode *node = call->at.node;
        if (call->callee || call->is_locked || node->flags & harmless ||
            !tc_context_body_of(context, call->at) || tc_is_output_settled(context, call))
            continue;
        gboolean ran = tc_coverage_has(context->coverage, call->at);
        if ((node->flags & (TC_NODE_INPUT | TC_NODE_OUTPUT) ||
             (changed_state(context->observed, tc_node_statement(node)->extent) &&
              is_for_some_iterations(context, call->at))) &&
            !tc_is_for_one_iteration(context, call->at))
            tc_gap_add(context, ran ? TC_GAP_ONE_TASK : TC_GAP_NEVER_RAN, node->text, call->at);
        else if (!ran && !g_hash_table_contains(seen_running, node->name))
            tc_gap_add(context, TC_GAP_NEVER_RAN, node->text, call->at);
    }
}

void tc_review_unreached(const TcSiteContext *context)
{
    review_aliases(context);
    if (!tc_coverage_has_all_instances(context->coverage, context->routine))
        tc_gap_add(context, TC_GAP_OTHER_INSTANCE, context->routine->name,
                   (TcTerm){context->construct->whole.first, NULL});
    review_calls(context);
    for (guint i = 0; i < context->uses->escaping->len; i++) {
        TcTerm term = g_array_index(context->uses->escaping, TcTerm, i);
        if (term.node->kind == TC_OPAQUE && !tc_coverage_has(context->coverage, term))
            tc_gap_add(context, TC_GAP_NOT_UNDERSTOOD,
                       term.node->text ? term.node->text : "its source", term);
    }
}
