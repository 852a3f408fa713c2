#include "lib/source/loop_nature.h"

#include "lib/source/loop_advice.h"
#include "lib/source/loop_data.h"

/* Fewer iterations than this cannot keep a machine's threads busy. */
enum { ENOUGH_ITERATIONS = 8 };

TcPlacement *tc_place_one_loop(const TcRoutine *routine, const TcNode *loop, TcObstacle *obstacle)
{
    g_autoptr(GArray) forms = g_array_new(FALSE, FALSE, sizeof(TcLoopForm));
    TcLoopForm form = tc_loop_form(loop);
    *obstacle = TC_OBSTACLE_NONE;
    return tc_place_loop(routine, g_array_append_val(forms, form), FALSE, obstacle);
}

TcObstacle tc_loop_obstacle(const TcRoutine *routine, const TcNode *loop)
{
    gboolean is_pure = routine->flags & TC_ROUTINE_PURE;
    for (const TcNode *node = loop->parent; node; node = node->parent)
        is_pure |= node->loop && node->loop->style == TC_LOOP_IMPLIED;
    if (is_pure)
        return TC_OBSTACLE_PURE;
    if (loop->children[3]->flags & TC_NODE_FROM_MACRO &&
        !(loop->children[3]->flags & TC_NODE_IMPLICIT))
        return TC_OBSTACLE_IN_MACRO;
    TcObstacle obstacle;
    tc_record_free(tc_place_one_loop(routine, loop, &obstacle));
    /* Braces around the body may be all that a second step in the head lacks. */
    TcLoopForm form = tc_loop_form(loop);
    return obstacle == TC_OBSTACLE_IRREGULAR_HEAD && loop->loop->style == TC_LOOP_FOR &&
                   tc_loop_form_counts(&form)
               ? TC_OBSTACLE_NONE
               : obstacle;
}

const TcNode *tc_loop_around(const TcNode *node)
{
    do
        node = node->parent;
    while (node && (node->kind != TC_LOOP || !node->extent.text));
    return node;
}

/* The site itself may begin in a caller. */
static gboolean has_tasks(const TcNode *loop)
{
    const TcNode *body = loop->children[3];
    for (guint i = 0; i < body->count; i++)
        if (tc_node_is_annotation(tc_node_unwrap(body->children[i]), "iteration_task") ||
            tc_node_is_annotation(tc_node_unwrap(body->children[i]), "task_begin"))
            return TRUE;
    return FALSE;
}

const char *tc_loop_site(const TcNode *loop)
{
    for (const TcNode *level = loop; level; level = level->parent) {
        guint ended = 0;
        for (const TcNode *before = level; (before = tc_node_preceding(before));) {
            const TcNode *statement = tc_node_unwrap(before);
            ended += tc_node_is_annotation(statement, "site_end");
            if (tc_node_is_annotation(statement, "site_begin") && !ended--)
                return statement->name ? statement->name : "";
        }
    }
    return has_tasks(loop) ? "" : NULL;
}

static gboolean reads_input(const TcNode *loop)
{
    TC_NODE_EACH (node, loop)
        if (node->kind == TC_CALL && node->flags & TC_NODE_INPUT)
            return TRUE;
    return FALSE;
}

static gboolean has_few_iterations(const TcLoopForm *form)
{
    gint64 first, bound;
    return form->first && form->step && tc_expression_value(form->first, &first) &&
           tc_expression_value(form->bound, &bound) &&
           ((double)bound - (double)first) / (double)form->step +
                   (form->comparison == TC_OP_LESS_EQUAL ||
                    form->comparison == TC_OP_GREATER_EQUAL) <
               ENOUGH_ITERATIONS;
}

static TcLoopNature nature_of(const TcLoopForm *form, TcLoopData data)
{
    const TcNode *body = form->loop->children[3];
    return reads_input(form->loop)                                      ? TC_NATURE_READS_INPUT
           : !tc_loop_form_counts(form)                                 ? TC_NATURE_UNCOUNTED
           : tc_statements_exit((TcStatements){body, body}, form->loop) ? TC_NATURE_LEAVES_EARLY
           : data.shifts                                                ? TC_NATURE_CARRIES
           : has_few_iterations(form)                                   ? TC_NATURE_FEW_ITERATIONS
           : data.picks_data                                            ? TC_NATURE_PLAIN
                                                                        : TC_NATURE_REPEATS;
}

/* Whether control can pass the place of the site's end. */
static gboolean jumps_past_end(const TcNode *loop)
{
    TC_NODE_EACH (node, loop)
        if (node->kind == TC_RETURN || (node->kind >= TC_GOTO && node->kind <= TC_CONTINUE &&
                                        !(node->target && tc_node_holds(loop, node->target))))
            return TRUE;
    return FALSE;
}

static gboolean is_markable(const TcSourceLoop *found, TcObstacle obstacle)
{
    const TcNode *loop = found->node;
    const TcLoopSyntax *syntax = loop->loop;
    gboolean has_directive =
        tc_line_above_directives(loop->extent.text, found->first_line) < found->first_line;
    return obstacle != TC_OBSTACLE_PURE && obstacle != TC_OBSTACLE_IN_MACRO &&
           obstacle != TC_OBSTACLE_JUMP_IN && syntax->style != TC_LOOP_IMPLIED &&
           !(syntax->style == TC_LOOP_DO_WHILE && loop->children[3]->flags & TC_NODE_IMPLICIT) &&
           !(has_directive && (syntax->shares_label || syntax->label.end > syntax->label.start)) &&
           !jumps_past_end(loop);
}

TcLoopTraits tc_loop_traits(TcProgram *program, const TcLoopLines *lines, guint line,
                            gboolean has_openmp)
{
    const TcSourceLoop *found = tc_loop_lines_at(lines, line);
    if (!found && tc_loop_lines_array_statement(lines, line))
        return (TcLoopTraits){TC_NATURE_ARRAY, .sweeps = TRUE};
    if (!found)
        return (TcLoopTraits){.nature = tc_loop_lines_are_parsed(lines) &&
                                                !tc_loop_lines_error(lines, line)
                                            ? TC_NATURE_JUMPS
                                            : TC_NATURE_UNKNOWN};
    TcLoopForm form = tc_loop_form(found->node);
    TcLoopData data = tc_loop_data(program, &form);
    TcObstacle obstacle = tc_loop_obstacle(found->routine, found->node);
    TcLoopNature nature = obstacle != TC_OBSTACLE_ALREADY_THREADED ? nature_of(&form, data)
                          : has_openmp                             ? TC_NATURE_THREADED
                                                                   : TC_NATURE_PLAIN;
    return (TcLoopTraits){nature, data.sweeps, has_tasks(found->node),
                          is_markable(found, obstacle)};
}
