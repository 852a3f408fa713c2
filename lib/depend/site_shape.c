#include "lib/depend/site_shape.h"

TcStatements tc_annotated_range(const TcNode *opening, const char *closing)
{
    const TcNode *node = opening;
    for (guint depth = 1; depth && (node = tc_node_following(node));) {
        depth += tc_node_is_annotation(node, opening->text);
        depth -= tc_node_is_annotation(node, closing);
    }
    return (TcStatements){opening, node};
}

/* Without an end beside it, a site runs on to the first end in a block around it. */
static guint last_number_of(const TcNode *begin, const TcRoutine *routine)
{
    const TcNode *end = tc_annotated_range(begin, "site_end").last;
    for (const TcNode *node = begin; !end && node->parent; node = node->parent)
        for (const TcNode *later = node; !end && (later = tc_node_following(later));)
            end = tc_node_is_annotation(later, "site_end") ? later : NULL;
    return end ? end->number : routine->body->last;
}

static GPtrArray *tasks_of(const TcNode *begin, const TcRoutine *routine)
{
    GPtrArray *tasks = g_ptr_array_new();
    guint last = last_number_of(begin, routine), inner_site_last = 0;
    for (const TcNode *node = begin;
         (node = tc_node_next(node, routine->body)) && node->number <= last;) {
        if (node->number <= inner_site_last)
            continue;
        if (tc_node_is_annotation(node, "site_begin"))
            inner_site_last = last_number_of(node, routine);
        else if (tc_node_is_annotation(node, "iteration_task") ||
                 tc_node_is_annotation(node, "task_begin"))
            g_ptr_array_add(tasks, (gpointer)node);
    }
    return tasks;
}

static const TcNode *loop_around(const TcNode *node, const TcNode *begin)
{
    for (node = node->parent; node && node->number > begin->number; node = node->parent)
        if (node->kind == TC_LOOP)
            return node;
    return NULL;
}

static gboolean does_nothing(const TcNode *statement)
{
    if (statement->kind == TC_DECLARE && statement->symbol->flags & TC_SYMBOL_BINDING)
        return TRUE;
    TC_NODE_EACH (node, statement)
        if (node->kind != TC_BLOCK && node->kind != TC_EMPTY && node->kind != TC_DECLARE &&
            node->kind != TC_CONSTANT && node->kind != TC_LABEL &&
            !(node->kind == TC_ANNOTATION && !node->count))
            return FALSE;
    return TRUE;
}

/* The first statement with an effect that comes before `node` in the body, or after it. */
static const TcNode *beside(const TcNode *node, const TcNode *body,
                            const TcNode *(*next)(const TcNode *))
{
    for (; node != body; node = node->parent) {
        if (node->parent->kind != TC_BLOCK)
            return node->parent;
        for (const TcNode *other = node; (other = next(other));)
            if (!does_nothing(other))
                return other;
    }
    return NULL;
}

static gboolean uses_index(const TcLoopForm *inner, const TcSymbol *index)
{
    for (guint i = 0; i < 3; i++)
        if (tc_expression_mentions(inner->loop->children[i], index))
            return TRUE;
    return FALSE;
}

static gboolean is_plain(const TcLoopForm *form)
{
    return form->index && form->bound && form->start &&
           (!form->advance || (form->advance == form->loop->children[2] &&
                               form->start == tc_node_unwrap(form->loop->children[0])));
}

/* All the site's loops around it, if they are perfectly nested and rectangular; or just itself. */
static GArray *nest_of(const TcNode *loop, const TcNode *begin)
{
    GArray *forms = g_array_new(FALSE, FALSE, sizeof(TcLoopForm));
    gboolean collapses = TRUE;
    for (const TcNode *inner = NULL; loop; inner = loop, loop = loop_around(loop, begin)) {
        TcLoopForm form = tc_loop_form(loop);
        collapses &= is_plain(&form) && (!inner || tc_node_unwrap(loop->children[3]) == inner);
        for (guint i = 0; collapses && i < forms->len; i++)
            collapses = !uses_index(&g_array_index(forms, TcLoopForm, i), form.index);
        g_array_prepend_val(forms, form);
    }
    return collapses ? forms : g_array_remove_range(forms, 0, forms->len - 1);
}

static GArray *bodies_new(void)
{
    return g_array_new(FALSE, FALSE, sizeof(TcStatements));
}

static void add_loop(TcSiteShape *shape, const TcNode *loop, const TcNode *begin)
{
    for (guint i = 0; i < shape->constructs->len; i++)
        if (tc_statements_hold(g_array_index(shape->constructs, TcConstruct, i).whole, loop))
            return;
    TcConstruct construct = {.forms = nest_of(loop, begin), .bodies = bodies_new()};
    construct.whole.first = construct.whole.last =
        g_array_index(construct.forms, TcLoopForm, 0).loop;
    g_array_append_val(construct.bodies, ((TcStatements){loop->children[3], loop->children[3]}));
    g_array_append_val(shape->constructs, construct);
}

static gboolean is_whole_iteration(const TcNode *task, const TcNode *loop)
{
    const TcNode *end = tc_annotated_range(task, "task_end").last;
    TcLoopForm form = loop ? tc_loop_form(loop) : (TcLoopForm){0};
    return end && loop && tc_loop_form_counts(&form) &&
           !beside(task, loop->children[3], tc_node_preceding) &&
           !beside(end, loop->children[3], tc_node_following);
}

static void add_tasks(TcSiteShape *shape, const GPtrArray *tasks, const TcNode *begin)
{
    TcConstruct construct = {tc_annotated_range(begin, "site_end"),
                             g_array_new(FALSE, FALSE, sizeof(TcLoopForm)), bodies_new()};
    shape->unpaired = construct.whole.last ? NULL : begin;
    for (guint i = 0; i < tasks->len; i++) {
        TcStatements body = tc_annotated_range(tasks->pdata[i], "task_end");
        if (!body.last || !tc_node_is_annotation(body.first, "task_begin"))
            shape->unpaired = body.first;
        g_array_append_val(construct.bodies, body);
    }
    g_array_append_val(shape->constructs, construct);
}

static void clear_construct(gpointer construct)
{
    g_array_unref(((TcConstruct *)construct)->forms);
    g_array_unref(((TcConstruct *)construct)->bodies);
}

TcSiteShape tc_site_shape(TcOccurrence begin)
{
    TcSiteShape shape = {begin.routine, g_array_new(FALSE, FALSE, sizeof(TcConstruct)), NULL, NULL};
    g_array_set_clear_func(shape.constructs, clear_construct);
    g_autoptr(GPtrArray) tasks = tasks_of(begin.node, begin.routine);
    for (guint i = 0; i < tasks->len; i++) {
        const TcNode *task = tasks->pdata[i];
        if (tc_node_is_annotation(task, "task_begin") &&
            (tasks->len > 1 || !is_whole_iteration(task, loop_around(task, begin.node)))) {
            add_tasks(&shape, tasks, begin.node);
            return shape;
        }
    }
    for (guint i = 0; i < tasks->len; i++) {
        const TcNode *task = tasks->pdata[i], *loop = loop_around(task, begin.node);
        if (!loop) {
            g_array_set_size(shape.constructs, 0);
            shape.unpaired = task;
            break;
        }
        if (!shape.prelude)
            shape.prelude = beside(task, loop->children[3], tc_node_preceding);
        add_loop(&shape, loop, begin.node);
    }
    return shape;
}

void tc_site_shape_clear(TcSiteShape *shape)
{
    g_clear_pointer(&shape->constructs, g_array_unref);
}
