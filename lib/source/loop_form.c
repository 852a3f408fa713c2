#include "lib/source/loop_form.h"

gboolean tc_statement_steps(const TcNode *statement, const TcNode **amount, int *sign)
{
    if (statement->kind != TC_ASSIGN || statement->children[0]->kind != TC_NAME)
        return FALSE;
    const TcSymbol *variable = statement->children[0]->symbol;
    const TcNode *value = statement->children[1];
    TcOperator operation = statement->operation;
    *amount = value;
    if (!operation && value->kind == TC_BINARY) {
        operation = value->operation;
        gboolean is_right = operation == TC_OP_ADD && tc_node_names(value->children[1], variable);
        if (!tc_node_names(value->children[is_right], variable))
            return FALSE;
        *amount = value->children[!is_right];
    }
    *sign = operation == TC_OP_SUBTRACT ? -1 : 1;
    TcTypeKind kind = variable->type.kind;
    return (operation == TC_OP_ADD || operation == TC_OP_SUBTRACT) && !variable->type.rank &&
           (kind == TC_KIND_INTEGER || kind == TC_KIND_POINTER || kind == TC_KIND_ITERATOR) &&
           (*amount)->type.kind != TC_KIND_REAL && !tc_expression_mentions(*amount, variable);
}

static gboolean is_list(const TcNode *node)
{
    return node->kind == TC_BLOCK || (node->kind == TC_BINARY && node->operation == TC_OP_COMMA);
}

static void find_step(TcLoopForm *form, const TcNode *part)
{
    const TcNode *amount;
    int sign;
    for (guint i = 0; is_list(part) && i < part->count; i++)
        find_step(form, part->children[i]);
    if (!tc_statement_steps(part, &amount, &sign) ||
        (form->index &&
         (tc_expression_mentions(form->loop->children[1], form->index) ||
          !tc_expression_mentions(form->loop->children[1], part->children[0]->symbol))))
        return;
    form->index = part->children[0]->symbol;
    form->advance = part;
    form->stride = amount;
    form->step = tc_expression_value(amount, &form->step) ? sign * form->step : 0;
}

static void find_start(TcLoopForm *form, const TcNode *part)
{
    for (guint i = 0; is_list(part) && i < part->count; i++)
        find_start(form, part->children[i]);
    if ((part->kind == TC_DECLARE && part->symbol == form->index && part->count) ||
        (part->kind == TC_ASSIGN && !part->operation &&
         tc_node_names(part->children[0], form->index))) {
        form->start = part;
        form->first = part->children[part->count - 1];
    }
}

static gboolean is_index_plus(const TcNode *side, const TcSymbol *index, gint64 *offset)
{
    *offset = 0;
    if (side->kind != TC_BINARY)
        return tc_node_names(side, index);
    if ((side->operation != TC_OP_ADD && side->operation != TC_OP_SUBTRACT) ||
        !tc_node_names(side->children[0], index) || !tc_expression_value(side->children[1], offset))
        return FALSE;
    *offset *= side->operation == TC_OP_SUBTRACT ? -1 : 1;
    return TRUE;
}

static void find_bound(TcLoopForm *form, const TcNode *test)
{
    static const TcOperator mirrored[TC_OP_OTHER + 1] = {[TC_OP_LESS] = TC_OP_GREATER,
                                                         [TC_OP_LESS_EQUAL] = TC_OP_GREATER_EQUAL,
                                                         [TC_OP_GREATER] = TC_OP_LESS,
                                                         [TC_OP_GREATER_EQUAL] = TC_OP_LESS_EQUAL,
                                                         [TC_OP_NOT_EQUAL] = TC_OP_NOT_EQUAL};
    if (test->kind != TC_BINARY || !mirrored[test->operation])
        return;
    gboolean is_right = !is_index_plus(test->children[0], form->index, &form->offset);
    if (!is_index_plus(test->children[is_right], form->index, &form->offset) ||
        tc_expression_mentions(test->children[!is_right], form->index))
        return;
    form->comparison = is_right ? mirrored[test->operation] : test->operation;
    gboolean rises = form->comparison <= TC_OP_LESS_EQUAL;
    if (form->comparison == TC_OP_NOT_EQUAL ? ABS(form->step) == 1
                                            : !form->step || rises == (form->step > 0))
        form->bound = test->children[!is_right];
}

/* A while loop counts if its last statement steps, and nothing skips that. */
static const TcNode *last_of_body(const TcNode *loop)
{
    const TcNode *body = loop->children[3];
    TC_NODE_EACH (node, body)
        if (node->kind == TC_CONTINUE && node->target == loop)
            return loop->children[2];
    return body->count ? body->children[body->count - 1] : loop->children[2];
}

TcLoopForm tc_loop_form(const TcNode *loop)
{
    TcLoopForm form = {.loop = loop};
    const TcNode *start = loop->children[0], *step = loop->children[2];
    if (loop->loop->style == TC_LOOP_RANGE) {
        form.step = 1;
        form.bound = loop->children[1];
    } else if (loop->loop->style >= TC_LOOP_DO) {
        form.start = start;
        form.first = start->children[1];
        form.index =
            start->children[0]->type.kind == TC_KIND_REAL ? NULL : start->children[0]->symbol;
        form.bound = loop->children[1];
        form.stride = step->kind == TC_EMPTY ? NULL : step;
        form.step = !form.stride ? 1 : tc_expression_value(step, &form.step) ? form.step : 0;
        form.comparison = form.step < 0 ? TC_OP_GREATER_EQUAL : TC_OP_LESS_EQUAL;
    } else if (loop->loop->style != TC_LOOP_DO_WHILE) {
        find_step(&form, step->kind == TC_EMPTY ? last_of_body(loop) : step);
        if (form.index) {
            find_start(&form, start);
            find_bound(&form, loop->children[1]);
        }
    }
    return form;
}

gboolean tc_loop_form_counts(const TcLoopForm *form)
{
    return form->bound && (form->index || form->loop->loop->style == TC_LOOP_RANGE);
}

gboolean tc_loop_form_always_runs(const TcLoopForm *form)
{
    gint64 first, bound;
    if (!form->first || !form->bound || !form->step || !tc_expression_value(form->first, &first) ||
        !tc_expression_value(form->bound, &bound))
        return FALSE;
    first += form->offset;
    return first == bound
               ? form->comparison == TC_OP_LESS_EQUAL || form->comparison == TC_OP_GREATER_EQUAL
               : (first < bound) == (form->step > 0);
}

TcLoopId tc_loop_id(const TcRoutine *routine, const TcNode *loop)
{
    TcLoopId id = {g_strdup(loop->extent.text->path), g_strdup(routine->name), loop->loop->ordinal};
    return id;
}

void tc_loop_id_clear(TcLoopId *id)
{
    g_free(id->file);
    g_free(id->routine);
}

gboolean tc_loop_id_equal(const TcLoopId *first, const TcLoopId *second)
{
    return first->ordinal == second->ordinal && g_strcmp0(first->file, second->file) == 0 &&
           g_strcmp0(first->routine, second->routine) == 0;
}
