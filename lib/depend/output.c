#include "lib/depend/output.h"

#include "lib/depend/attribution.h"
#include "lib/depend/guards.h"
#include "lib/depend/paths.h"
#include "lib/source/statement_edits.h"

/* The first of a chain such as `out << a << b`. */
static TcTerm stream_of(const TcCall *call)
{
    const TcNode *node = call->at.node;
    if (!node->count || !node->name || !g_str_has_prefix(node->name, "_Z"))
        return (TcTerm){0};
    while (node->count && (node->kind == TC_CALL ||
                           (node->kind != TC_NAME && node->children[0]->kind == TC_CALL) ||
                           (node->kind == TC_ADDRESS && node->children[0]->kind == TC_POINTEE &&
                            node->children[0]->children[0]->kind == TC_CALL)))
        node = node->children[0];
    return (TcTerm){node, call->at.frame};
}

gboolean tc_has_own_stream(const TcSiteContext *context, const TcCall *call)
{
    TcTerm stream = stream_of(call);
    TcPath path = stream.node ? tc_path_behind(context->uses, stream) : (TcPath){0};
    return path.symbol && path.is_local && tc_coverage_has(context->coverage, call->at);
}

/* The libraries lock the stream for each call, and messages are no results. */
static gboolean is_unseen_message(const TcSiteContext *context, const TcCall *call)
{
    if (!(call->at.node->flags & TC_NODE_OUTPUT) || tc_coverage_has(context->coverage, call->at))
        return FALSE;
    g_autofree char *text = tc_extent_copy_text(call->at.node->extent);
    return g_regex_match_simple(tc_dialect_is_fortran(call->at.frame->routine->dialect)
                                    ? "(?i)^write\\s*\\(\\s*(unit\\s*=\\s*)?(0|error_unit)\\s*,"
                                    : "^(\\w*fprintf\\s*\\(\\s*stderr\\b|perror\\b|f\\w+\\s*\\(.*"
                                      "\\bstderr\\s*\\)|(std::)?c(err|log)\\b)",
                                text, G_REGEX_RAW, 0);
}

static gboolean is_switched_off(const TcSiteContext *context, const TcCall *call)
{
    g_autofree char *guard =
        tc_coverage_has(context->coverage, call->at) ? NULL : tc_guard_of(context, call->at);
    return guard != NULL;
}

static gboolean needs_order(const TcSiteContext *context, const TcCall *call)
{
    return !call->callee &&
           (call->at.node->flags & (TC_NODE_OUTPUT | TC_NODE_INPUT)) == TC_NODE_OUTPUT &&
           !call->is_locked && tc_context_body_of(context, call->at) &&
           !tc_has_own_stream(context, call) && !is_unseen_message(context, call) &&
           !is_switched_off(context, call);
}

gboolean tc_is_output_settled(const TcSiteContext *context, const TcCall *call)
{
    if (!(call->at.node->flags & (TC_NODE_INPUT | TC_NODE_OUTPUT)))
        return FALSE;
    if (needs_order(context, call)) {
        TC_EACH (const TcVariableVerdict, variable, context->verdict->variables)
            if (variable->class == TC_CLASS_ORDERED && variable->loop == context->loop)
                return TRUE;
        return FALSE;
    }
    return tc_has_own_stream(context, call) ||
           (is_unseen_message(context, call) && !is_switched_off(context, call));
}

static const TcNode *child_holding(const TcNode *parent, const TcNode *node)
{
    while (node->parent != parent)
        node = node->parent;
    return node;
}

/* The fewest statements that hold both, and that an iteration runs once at most. */
static TcStatements block_around(const TcNode *block, const TcNode *first, const TcNode *last)
{
    TcStatements found = {child_holding(block, first), child_holding(block, last)};
    const TcNode *only = found.first == found.last ? found.first : NULL,
                 *branch = only && only->kind == TC_IF ? child_holding(only, first) : only;
    return branch && branch->kind == TC_BLOCK && tc_node_holds(branch, last)
               ? block_around(branch, first, last)
               : found;
}

static gboolean can_repeat(const TcNode *body, TcStatements block)
{
    TC_NODE_EACH (node, body)
        if (node->kind == TC_GOTO && node->number > block.last->last &&
            (!node->target || node->target->number < block.first->number))
            return TRUE;
    return FALSE;
}

static gboolean is_by_output(const TcSiteContext *context, const GPtrArray *calls,
                             const TcRun *piece)
{
    for (const TcHistory *link = piece->history; link; link = link->rest) {
        gboolean is_known = !link->chain;
        for (guint i = 0; !is_known && i < calls->len; i++)
            is_known = tc_chain_comes_by(context, tc_chain_in_user_source(link->chain),
                                         ((const TcCall *)calls->pdata[i])->at);
        if (!is_known)
            return FALSE;
    }
    return TRUE;
}

/* A C++ stream, which nothing but those calls uses. */
static gboolean is_stream(const TcSubject *subject, const GPtrArray *calls)
{
    TC_EACH (const TcUse, use, subject->uses) {
        gboolean is_known = FALSE;
        TC_EACH (const TcCall, call, calls)
            is_known |= use->is_lent && use->at.node->parent == call->at.node &&
                        use->at.frame == call->at.frame;
        if (!is_known)
            return FALSE;
    }
    return TRUE;
}

/* Returns whether there were any. */
static gboolean explain_conflicts(const TcSiteContext *context, const GPtrArray *calls)
{
    gboolean was_seen = FALSE;
    TC_EACH (const TcSubject, subject, context->subjects)
        if (subject->verdict && subject->verdict->class == TC_CLASS_CARRIED &&
            is_stream(subject, calls)) {
            subject->verdict->class = TC_CLASS_SAFE;
            was_seen = TRUE;
        }
    TC_EACH (const TcObserved, observed, context->observed)
        for (guint i = 0;
             (observed->kind == TC_OBSERVED_OUTPUT || observed->kind == TC_OBSERVED_FILE) &&
             i < observed->pieces->len;
             i++) {
            TcRun *piece = observed->pieces->pdata[i];
            if (piece->use & CHECK_CONFLICT && is_by_output(context, calls, piece)) {
                g_hash_table_add(context->explained, piece);
                was_seen = TRUE;
            }
        }
    return was_seen;
}

/* The time in the block is told from the samples in its callees, which a loop of its own defeats.
 */
static void note_work(const TcSiteContext *context, TcStatements block, const GPtrArray *calls)
{
    TcVerdict *verdict = context->verdict;
    TC_STATEMENTS_EACH (node, block) {
        gboolean writes = FALSE;
        TC_EACH (const TcCall, call, calls)
            writes |= node->kind == TC_LOOP && tc_node_holds(node, tc_term_origin(call->at));
        verdict->orders_most |= node->kind == TC_LOOP && !writes;
        if (node->kind == TC_CALL && node->text && !(node->flags & TC_NODE_OUTPUT))
            g_ptr_array_add(verdict->ordered_calls, tc_mention_new(node->text, NULL, 0));
    }
}

static void note_messages(const TcSiteContext *context)
{
    TC_EACH (const TcCall, call, context->uses->calls) {
        if (call->callee || !tc_context_body_of(context, call->at) ||
            !is_unseen_message(context, call) || is_switched_off(context, call))
            continue;
        TcMention *message = tc_mention_new(NULL, NULL, 0);
        tc_mention_set_at(message, NULL, call->at.node->extent);
        g_ptr_array_add(context->verdict->messages, message);
    }
}

void tc_order_output(const TcSiteContext *context)
{
    g_autoptr(GPtrArray) calls = g_ptr_array_new(), edits = tc_records_new();
    const TcNode *first = NULL, *last = NULL;
    gboolean repeats = FALSE;
    note_messages(context);
    TC_EACH (TcCall, call, context->uses->calls) {
        if (!needs_order(context, call))
            continue;
        g_ptr_array_add(calls, call);
        repeats |= !tc_is_for_one_iteration(context, call->at);
    }
    if (!repeats || tc_context_has_tasks(context))
        return;
    /* A frame may stand for several calls, so all that lead to one count. */
    g_autoptr(GPtrArray) ways = g_ptr_array_copy(calls, NULL, NULL);
    for (guint i = 0; i < ways->len; i++) {
        TcTerm at = ((const TcCall *)ways->pdata[i])->at;
        TC_EACH (TcCall, caller, at.frame->callers)
            if (!g_ptr_array_find(ways, caller, NULL))
                g_ptr_array_add(ways, caller);
        first = at.frame->caller || (first && first->number < at.node->number) ? first : at.node;
        last = at.frame->caller || (last && last->number > at.node->number) ? last : at.node;
    }
    const TcNode *body = g_array_index(context->construct->bodies, TcStatements, 0).first,
                 *before = tc_node_preceding(context->construct->whole.first);
    if (!first || !tc_node_holds(body, first) || (before && before->kind == TC_DIRECTIVE))
        return;
    TcStatements block = block_around(body, first, last);
    if (can_repeat(body, block) || block.first->kind == TC_DECLARE ||
        !tc_enclose_statements(edits, context->routine, block, "ordered"))
        return;
    /* Every iteration would queue for output that none was seen to write. */
    if (!explain_conflicts(context, calls) && block.first->parent == body)
        return;
    TcVariableVerdict *output = tc_context_add_carried(context, "output", TC_CARRY_NONE);
    output->class = TC_CLASS_ORDERED;
    tc_records_add_copies(output->edits, edits);
    TC_EACH (const TcCall, call, calls)
        output->updates += tc_coverage_has(context->coverage, call->at);
    note_work(context, block, calls);
}
