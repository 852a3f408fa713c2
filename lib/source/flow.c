#include "lib/source/flow.h"

#include <string.h>

typedef struct {
    const TcNode *node;
    guint first, count; /* in `successors` */
    guint after;
    gboolean stops;
} Step;

struct TcFlow {
    Step *steps;
    guint end;
    GArray *successors;
};

guint tc_flow_entry(const TcNode *statement)
{
    return statement->kind == TC_LOOP ? statement->children[0]->number : statement->number;
}

static gboolean is_counted(const TcNode *loop)
{
    return loop->loop->style >= TC_LOOP_DO;
}

static gboolean is_control(const TcNode *node)
{
    return node->kind == TC_BLOCK || node->kind == TC_IF || node->kind == TC_LOOP ||
           node->kind == TC_SWITCH || node->kind == TC_TRY || node->kind == TC_CATCH;
}

guint tc_flow_step(const TcNode *node)
{
    const TcNode *step = node;
    for (; node->parent; node = node->parent)
        if (!is_control(node->parent))
            step = node->parent;
    const TcNode *loop = step->parent;
    return loop && loop->kind == TC_LOOP && is_counted(loop) && step->position % 3 ? loop->number
                                                                                   : step->number;
}

/* All of a step's successors must be added before those of any other. */
static void lead(TcFlow *flow, const TcNode *from, guint to)
{
    Step *step = &flow->steps[from->number];
    if (!step->count)
        step->first = flow->successors->len;
    step->count++;
    g_array_append_val(flow->successors, to);
}

static void place(TcFlow *flow, const TcNode *statement, guint after)
{
    flow->steps[statement->number].node = statement;
    flow->steps[statement->number].after = after;
}

static void link_test(TcFlow *flow, const TcNode *test, const TcNode *loop, gboolean can_fail)
{
    lead(flow, test, loop->children[3]->number);
    if (can_fail)
        lead(flow, test, flow->steps[loop->number].after);
}

static void link_loop(TcFlow *flow, const TcNode *loop)
{
    const TcNode *start = loop->children[0], *test = loop->children[1], *step = loop->children[2];
    gint64 value = 0;
    gboolean is_endless = !is_counted(loop) &&
                          (test->kind == TC_EMPTY || (tc_expression_value(test, &value) && value));
    place(flow, start, loop->number);
    place(flow, test, 0);
    place(flow, step, test->number);
    place(flow, loop->children[3], step->number);
    link_test(flow, loop, loop, !is_endless && loop->loop->style != TC_LOOP_DO_WHILE);
    link_test(flow, test, loop, !is_endless);
}

static void link_cases(TcFlow *flow, const TcNode *choice)
{
    gboolean has_default = FALSE;
    TC_NODE_EACH (node, choice->children[1]) {
        const TcNode *owner = node;
        while (node->kind == TC_CASE && owner->kind != TC_SWITCH)
            owner = owner->parent;
        if (owner != choice)
            continue;
        has_default |= (node->flags & TC_NODE_DEFAULT) != 0;
        lead(flow, choice->children[0], node->number);
    }
    if (!has_default)
        lead(flow, choice->children[0], flow->steps[choice->number].after);
}

static void link_control(TcFlow *flow, const TcNode *node, guint after)
{
    if (node->kind == TC_LOOP) {
        link_loop(flow, node);
        return;
    }
    for (guint i = 0; i < node->count; i++)
        place(flow, node->children[i],
              node->kind == TC_BLOCK && i + 1 < node->count ? tc_flow_entry(node->children[i + 1])
                                                            : after);
    for (guint i = 0; i < (node->kind == TC_TRY ? node->count : 1); i++)
        lead(flow, node, node->count ? tc_flow_entry(node->children[i]) : after);
    if (node->kind == TC_SWITCH)
        link_cases(flow, node);
    if (node->kind == TC_IF) {
        lead(flow, node->children[0], tc_flow_entry(node->children[1]));
        lead(flow, node->children[0], node->count > 2 ? tc_flow_entry(node->children[2]) : after);
    }
}

static void link_jump(TcFlow *flow, const TcNode *jump, const TcRoutine *routine)
{
    if (jump->kind == TC_BREAK)
        lead(flow, jump, flow->steps[jump->target->number].after);
    else if (jump->kind == TC_CONTINUE)
        lead(flow, jump, jump->target->children[2]->number);
    else if (jump->target)
        lead(flow, jump, jump->target->number);
    else
        TC_NODE_EACH (node, routine->body)
            if (node->kind == TC_LABEL)
                lead(flow, jump, node->number);
}

TcFlow *tc_flow_new(const TcRoutine *routine, TcStopTest *stops, gpointer data)
{
    TcFlow *flow = g_new(TcFlow, 1);
    guint end = routine->body->last + 1;
    *flow = (TcFlow){g_new0(Step, end + 1), end, g_array_new(FALSE, FALSE, sizeof(guint))};
    place(flow, routine->body, end);
    for (guint i = 0; i < end; i++) {
        Step *step = &flow->steps[i];
        const TcNode *node = step->node;
        if (!node || step->count)
            continue;
        if (is_control(node))
            link_control(flow, node, step->after);
        else if (node->kind == TC_GOTO || node->kind == TC_BREAK || node->kind == TC_CONTINUE)
            link_jump(flow, node, routine);
        else if (node->kind == TC_RETURN)
            lead(flow, node, end);
        else if (node->kind == TC_CALL && stops(node, data))
            step->stops = TRUE;
        else if (node->kind != TC_THROW)
            lead(flow, node, step->after);
    }
    return flow;
}

void tc_flow_free(TcFlow *flow)
{
    g_free(flow->steps);
    g_array_unref(flow->successors);
    g_free(flow);
}

guint tc_flow_end(const TcFlow *flow)
{
    return flow->end;
}

const TcNode *tc_flow_node(const TcFlow *flow, guint step)
{
    return flow->steps[step].node;
}

const guint *tc_flow_successors(const TcFlow *flow, guint step, guint *count)
{
    *count = flow->steps[step].count;
    return *count ? &g_array_index(flow->successors, guint, flow->steps[step].first) : NULL;
}

guint tc_flow_after(const TcFlow *flow, const TcNode *statement)
{
    return flow->steps[statement->number].after;
}

/* Most edges go forward, so sweeps from the end settle in a few rounds. */
guint8 *tc_flow_dead_ends(const TcFlow *flow, TcStatements statements)
{
    guint first = statements.first->number, size = statements.last->last - first + 1;
    guint8 *dead = memset(g_malloc(size), 1, size);
    for (gboolean changed = TRUE; changed;) {
        changed = FALSE;
        for (guint i = size; i-- > 0;) {
            const Step *step = &flow->steps[first + i];
            guint count;
            const guint *next = tc_flow_successors(flow, first + i, &count);
            gboolean goes_on = step->node && !count && !step->stops;
            for (guint k = 0; dead[i] && !goes_on && k < count; k++)
                goes_on = next[k] - first >= size || !dead[next[k] - first];
            changed |= dead[i] && goes_on;
            dead[i] &= !goes_on;
        }
    }
    return dead;
}

gboolean tc_flow_may_skip(const TcNode *node)
{
    guint step = tc_flow_step(node);
    for (; node->number != step && node->parent; node = node->parent) {
        const TcNode *parent = node->parent;
        if (node->position &&
            (parent->kind == TC_CHOICE || parent->operation == TC_OP_AND ||
             parent->operation == TC_OP_OR || (parent->kind == TC_LOOP && node->position == 3)))
            return TRUE;
    }
    return FALSE;
}
