#include "lib/depend/exposure.h"

#include "lib/source/loop_form.h"

/* Each doubles the work. Past these, a branch is taken to go either way, which is the cautious
 * answer. */
enum { MOST_CONDITIONS = 6, MOST_INVARIANT_CONDITIONS = 4 };

typedef struct {
    guint order;
    const TcUse *use; /* or else */
    const TcCall *call;
} Event;

typedef struct {
    GHashTable *events; /* from a step to an array of Event, in order */
    TcExposure summary;
    gboolean has_summary;
} FrameFlow;

struct TcDataFlow {
    TcUses *uses;
    GHashTable *frames;
    gboolean is_lenient;
};

/* Branches that go alike. A state has two bits for each: 1 if it held, 2 if not. */
typedef struct {
    GHashTable *of_step; /* 1 + twice its index, + 1 if it is negated there */
    guint invariant;     /* the first so many are the same in every iteration */
} Conditions;

typedef struct {
    TcDataFlow *data_flow;
    const TcFrame *frame;
    guint first, last;
    const TcNode *barrier;
    const Conditions *conditions; /* may be NULL */
} Search;

static void free_frame_flow(gpointer frame_flow)
{
    g_hash_table_unref(((FrameFlow *)frame_flow)->events);
    g_free(frame_flow);
}

static void add_event(TcDataFlow *data_flow, TcTerm at, Event event)
{
    FrameFlow *own = g_hash_table_lookup(data_flow->frames, at.frame);
    gboolean is_new = !own;
    if (is_new) {
        own = g_new0(FrameFlow, 1);
        own->events = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
        g_hash_table_insert(data_flow->frames, (gpointer)at.frame, own);
    }
    gpointer step = GUINT_TO_POINTER(tc_flow_step(at.node));
    GArray *events = g_hash_table_lookup(own->events, step);
    if (!events)
        g_hash_table_insert(own->events, step, events = g_array_new(FALSE, FALSE, sizeof event));
    guint place = events->len;
    while (place && g_array_index(events, Event, place - 1).order > event.order)
        place--;
    g_array_insert_val(events, place, event);
    for (guint i = 0; is_new && i < at.frame->callers->len; i++) {
        const TcCall *call = at.frame->callers->pdata[i];
        add_event(data_flow, call->at, (Event){call->order, NULL, call});
    }
}

TcDataFlow *tc_data_flow_new(TcUses *uses, const GPtrArray *variable_uses, gboolean is_lenient)
{
    TcDataFlow *data_flow = g_new(TcDataFlow, 1);
    *data_flow =
        (TcDataFlow){uses, g_hash_table_new_full(NULL, NULL, NULL, free_frame_flow), is_lenient};
    TC_EACH (const TcUse, use, variable_uses)
        if (!use->is_inquiry || use->escapes)
            add_event(data_flow, use->at, (Event){use->order, use, NULL});
    return data_flow;
}

void tc_data_flow_free(TcDataFlow *data_flow)
{
    g_hash_table_unref(data_flow->frames);
    g_free(data_flow);
}

static TcExposure search(const Search *scope, guint start, guint state);

static TcExposure summary_of(TcDataFlow *data_flow, const TcFrame *frame)
{
    FrameFlow *own = g_hash_table_lookup(data_flow->frames, frame);
    if (!own->has_summary) {
        own->has_summary = TRUE;
        own->summary.may_skip = TRUE; /* for a recursive call */
        own->summary =
            search(&(Search){data_flow, frame, 0, frame->routine->body->last, NULL, NULL}, 0, 0);
    }
    return own->summary;
}

/* Returns whether the old value outlives the step. */
static gboolean pass(const Search *scope, guint step, TcExposure *found)
{
    const FrameFlow *own = g_hash_table_lookup(scope->data_flow->frames, scope->frame);
    const GArray *events = own ? g_hash_table_lookup(own->events, GUINT_TO_POINTER(step)) : NULL;
    gboolean is_lenient = scope->data_flow->is_lenient;
    for (guint i = 0; events && i < events->len; i++) {
        const TcUse *use = g_array_index(events, Event, i).use;
        const TcCall *call = g_array_index(events, Event, i).call;
        TcExposure effect =
            call ? summary_of(scope->data_flow, call->callee)
                 : (TcExposure){.read = use->writes || (is_lenient && use->is_lent) ? NULL : use,
                                .may_write = use->writes,
                                .may_skip = !use->writes ||
                                            (!is_lenient && (use->is_lent || !use->path.is_whole))};
        found->read = found->read ? found->read : effect.read;
        found->may_write |= effect.may_write;
        const TcNode *node = call ? call->at.node : use->at.node;
        if (!effect.may_skip &&
            (is_lenient || (!tc_flow_may_skip(node) && node->kind != TC_CLOSURE &&
                            !(node->flags & TC_NODE_INDIRECT))))
            return FALSE;
    }
    return TRUE;
}

static gboolean is_entered(const Search *scope, const TcNode *loop)
{
    TcLoopForm form = tc_loop_form(loop);
    return (scope->data_flow->is_lenient &&
            !(scope->barrier && tc_node_holds(loop, scope->barrier))) ||
           tc_loop_form_always_runs(&form);
}

/* The state after taking one way out of a step, or -1 if that way is closed. */
static int state_after(const Search *scope, guint step, guint way, guint next, guint state)
{
    if (!scope->conditions)
        return (int)state;
    guint code =
        GPOINTER_TO_UINT(g_hash_table_lookup(scope->conditions->of_step, GUINT_TO_POINTER(step)));
    if (code--) {
        guint shift = code / 2 * 2, value = 1 + (way ^ code % 2);
        if (state >> shift & 3 & ~value)
            return -1;
        state |= value << shift;
    }
    return (int)(next < step ? state & ((1U << 2 * scope->conditions->invariant) - 1) : state);
}

static TcExposure search(const Search *scope, guint start, guint state)
{
    const TcFlow *flow = tc_analysis_flow(scope->data_flow->uses->analysis, scope->frame->routine);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) waiting = g_ptr_array_new();
    TcExposure found = {0};
    g_ptr_array_add(waiting, GSIZE_TO_POINTER((gsize)state << 32 | start));
    while (waiting->len) {
        gsize item = GPOINTER_TO_SIZE(g_ptr_array_steal_index(waiting, waiting->len - 1));
        guint step = (guint)item, count;
        gboolean is_outside = step < scope->first || step > scope->last,
                 is_barrier = scope->barrier && step == scope->barrier->number;
        found.may_skip |= is_outside;
        found.meets_barrier |= is_barrier;
        if (is_outside || is_barrier || !g_hash_table_add(seen, GSIZE_TO_POINTER(item)) ||
            !pass(scope, step, &found))
            continue;
        const TcNode *node = tc_flow_node(flow, step);
        const guint *next = tc_flow_successors(flow, step, &count);
        if (count && node->kind == TC_LOOP && !pass(scope, node->children[1]->number, &found))
            continue;
        for (guint way = count && node->kind == TC_LOOP && is_entered(scope, node) ? 1 : count;
             way-- > 0;) {
            int then = state_after(scope, step, way, next[way], (guint)(item >> 32));
            if (then >= 0)
                g_ptr_array_add(waiting, GSIZE_TO_POINTER((gsize)then << 32 | next[way]));
        }
    }
    return found;
}

static const TcNode *without_not(const TcNode *condition, guint *is_negated)
{
    for (*is_negated = 0; condition->kind == TC_UNARY && condition->operation == TC_OP_NOT;
         *is_negated ^= 1)
        condition = condition->children[0];
    return condition;
}

/* The conditions, and the loops, that decide whether the variable's uses run; in order. */
static GPtrArray *branches_over(const Search *scope, TcStatements body)
{
    const FrameFlow *own = g_hash_table_lookup(scope->data_flow->frames, scope->frame);
    const TcFlow *flow = tc_analysis_flow(scope->data_flow->uses->analysis, scope->frame->routine);
    g_autoptr(GHashTable) around = g_hash_table_new(NULL, NULL);
    GHashTableIter steps;
    g_hash_table_iter_init(&steps, own->events);
    for (gpointer step; g_hash_table_iter_next(&steps, &step, NULL);)
        for (const TcNode *node = tc_flow_node(flow, GPOINTER_TO_UINT(step)); node;
             node = node->parent)
            g_hash_table_add(around, (gpointer)node);
    GPtrArray *branches = g_ptr_array_new();
    TC_STATEMENTS_EACH (node, body)
        if ((node->kind == TC_IF || node->kind == TC_LOOP) && g_hash_table_contains(around, node) &&
            tc_flow_step(node) == node->number)
            g_ptr_array_add(branches, node->kind == TC_IF ? node->children[0] : (gpointer)node);
    return branches;
}

/* Whether anything between two tests of one condition can change what it reads. */
static gboolean may_change_between(const Search *scope, const TcNode *first, const TcNode *second)
{
    TcUses *uses = scope->data_flow->uses;
    TC_NODE_EACH (node, first) {
        if (node->kind == TC_ASSIGN ||
            (node->kind == TC_CALL && !(node->flags & TC_NODE_STATELESS)))
            return TRUE;
        if (node->kind != TC_NAME)
            continue;
        TC_EACH (const TcNode, mention,
                 tc_analysis_mentions(uses->analysis, scope->frame->routine, node->symbol))
            if (mention->number > first->number && mention->number < second->number &&
                tc_analysis_may_change(uses->analysis, mention))
                return TRUE;
        TC_EACH (const TcUse, use, uses->uses) {
            guint at = use->writes && tc_symbols_overlap(use->path.symbol, node->symbol)
                           ? tc_term_origin(use->at)->number
                           : 0;
            if (at > first->number && at < second->number)
                return TRUE;
        }
    }
    return FALSE;
}

static gboolean go_alike(const TcNode *first, const TcNode *second)
{
    guint unused;
    if (first->kind != TC_LOOP || second->kind != TC_LOOP)
        return tc_expressions_equal(without_not(first, &unused), without_not(second, &unused));
    TcLoopForm a = tc_loop_form(first), b = tc_loop_form(second);
    return b.first && b.bound && a.comparison == b.comparison && a.step == b.step &&
           a.offset == b.offset && tc_expressions_equal(a.first, b.first) &&
           tc_expressions_equal(a.bound, b.bound);
}

static gboolean is_invariant_branch(const Search *scope, const TcNode *branch,
                                    TcInvariantTest *test, gconstpointer data)
{
    if (branch->kind != TC_LOOP)
        return test((TcTerm){branch, scope->frame}, data);
    TcLoopForm form = tc_loop_form(branch);
    return form.first && form.bound && !is_entered(scope, branch) &&
           test((TcTerm){form.first, scope->frame}, data) &&
           test((TcTerm){form.bound, scope->frame}, data);
}

static Conditions conditions_in(const Search *scope, TcStatements body, TcInvariantTest *test,
                                gconstpointer data)
{
    g_autoptr(GPtrArray) branches = branches_over(scope, body);
    Conditions conditions = {g_hash_table_new(NULL, NULL), 0};
    guint count = 0;
    for (int wants_invariant = 1; wants_invariant >= 0; wants_invariant--) {
        for (guint i = 0; i < branches->len &&
                          count < (wants_invariant ? MOST_INVARIANT_CONDITIONS : MOST_CONDITIONS);
             i++) {
            const TcNode *first = branches->pdata[i];
            if (g_hash_table_contains(conditions.of_step, GUINT_TO_POINTER(first->number)) ||
                (wants_invariant ? !is_invariant_branch(scope, first, test, data)
                                 : first->kind == TC_LOOP))
                continue;
            guint alike = 0, is_negated;
            for (guint k = i; k < branches->len; k++) {
                const TcNode *other = branches->pdata[k];
                if (k > i && (!go_alike(first, other) ||
                              (!wants_invariant && may_change_between(scope, first, other))))
                    continue;
                without_not(other, &is_negated);
                g_hash_table_insert(conditions.of_step, GUINT_TO_POINTER(other->number),
                                    GUINT_TO_POINTER(1 + 2 * count + is_negated));
                alike++;
            }
            if (wants_invariant || alike > 1)
                count++;
            else
                g_hash_table_remove(conditions.of_step, GUINT_TO_POINTER(first->number));
        }
        conditions.invariant = wants_invariant ? count : conditions.invariant;
    }
    return conditions;
}

TcExposure tc_exposure_in(TcDataFlow *data_flow, TcStatements body, TcInvariantTest *is_invariant,
                          gconstpointer data)
{
    Search scope = {data_flow, data_flow->uses->home, body.first->number, body.last->last, NULL,
                    NULL};
    TcExposure all = search(&scope, tc_flow_entry(body.first), 0);
    if (!all.may_write || (!all.read && !all.may_skip))
        return all;
    Conditions conditions = conditions_in(&scope, body, is_invariant, data);
    scope.conditions = &conditions;
    all = (TcExposure){.may_write = TRUE};
    for (guint ways = 0; ways < 1U << conditions.invariant; ways++) {
        guint state = 0;
        for (guint i = 0; i < conditions.invariant; i++)
            state |= (1 + (ways >> i & 1)) << 2 * i;
        TcExposure one = search(&scope, tc_flow_entry(body.first), state);
        all.read = all.read || !one.may_write ? all.read : one.read;
        all.may_skip |= one.may_write && one.may_skip;
        all.reads_unset |= !one.may_write && one.read;
    }
    g_hash_table_unref(conditions.of_step);
    return all;
}

TcExposure tc_exposure_from(TcDataFlow *data_flow, guint step, const TcNode *barrier)
{
    const TcFrame *home = data_flow->uses->home;
    return search(&(Search){data_flow, home, 0, home->routine->body->last, barrier, NULL}, step, 0);
}
