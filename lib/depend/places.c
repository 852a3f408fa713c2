#include "lib/depend/places.h"

#include "lib/source/declarations.h"
#include "lib/source/lines.h"

static void obstruct(TcVerdict *verdict, TcObstacle obstacle, const char *name, TcExtent at)
{
    if (verdict->obstacle || !obstacle)
        return;
    verdict->obstacle = obstacle;
    tc_mention_set_at(&verdict->obstructed, name, at);
}

static void place(const TcSiteContext *context, GPtrArray *placements, const TcRoutine *routine,
                  TcStatements statements)
{
    TcObstacle obstacle = TC_OBSTACLE_NONE;
    TcPlacement *placement = tc_place_statements(routine, statements, &obstacle);
    placement->is_in_callee = routine != context->routine;
    if (g_ptr_array_find_with_equal_func(placements, placement, tc_records_equal, NULL))
        tc_record_free(placement);
    else
        g_ptr_array_add(placements, placement);
    obstruct(context->verdict, obstacle, NULL, statements.first->extent);
}

static void place_locks(const TcSiteContext *context)
{
    TC_EACH (const TcOccurrence, lock, context->uses->locks) {
        TcStatements held = tc_annotated_range(lock->node, "lock_release");
        context->verdict->has_locks = TRUE;
        if (!held.last || tc_statements_exit(held, NULL))
            obstruct(context->verdict, TC_OBSTACLE_UNPAIRED_LOCK, NULL, lock->node->extent);
        else
            place(context, context->verdict->locks, lock->routine, held);
    }
    if (context->uses->nested_lock)
        obstruct(context->verdict, TC_OBSTACLE_NESTED_LOCKS, NULL,
                 context->uses->nested_lock->extent);
}

static gboolean is_recursive(const TcSiteContext *context)
{
    TC_EACH (const TcFrame, frame, context->uses->frames)
        if (frame->caller && frame->routine == context->routine)
            return TRUE;
    return FALSE;
}

static void place_tasks(const TcSiteContext *context)
{
    const TcConstruct *construct = context->construct;
    place(context, context->verdict->loops, context->routine, construct->whole);
    for (guint i = 0; i < construct->bodies->len; i++)
        place(context, context->verdict->task_blocks, context->routine,
              g_array_index(construct->bodies, TcStatements, i));
    if (is_recursive(context) && !tc_start_team_in(context->verdict->team, context->routine))
        obstruct(context->verdict, TC_OBSTACLE_RECURSION, NULL, construct->whole.first->extent);
}

static void place_loop(const TcSiteContext *context)
{
    gboolean keeps_index = FALSE;
    TC_EACH (const TcSubject, subject, context->subjects)
        keeps_index |= subject->verdict && subject->verdict->class == TC_CLASS_LASTPRIVATE &&
                       tc_context_loop_of(context, subject->symbol);
    TcObstacle obstacle = TC_OBSTACLE_NONE;
    g_ptr_array_add(
        context->verdict->loops,
        tc_place_loop(context->routine, context->construct->forms, keeps_index, &obstacle));
    obstruct(context->verdict, obstacle, NULL, context->construct->whole.first->extent);
}

/* The intrinsic that the patch needs for it and that a Fortran variable hides, or NULL. */
static const char *hidden_intrinsic(const TcRoutine *routine, const TcVariableVerdict *variable)
{
    const char *const needed[] = {variable->class == TC_CLASS_REDUCTION
                                      ? tc_operator_spelling(variable->operation, routine->dialect)
                                      : NULL,
                                  variable->first ? "lbound" : NULL,
                                  variable->first || (variable->chosen && variable->rank) ? "size"
                                                                                          : NULL};
    for (gsize i = 0; i < G_N_ELEMENTS(needed); i++)
        if (needed[i] && tc_routine_hides(routine, needed[i]))
            return needed[i];
    return NULL;
}

static void check_clauses(const TcSiteContext *context)
{
    TcExtent at = context->construct->whole.first->extent;
    TC_EACH (const TcSubject, subject, context->subjects) {
        const TcVariableVerdict *variable = subject->verdict;
        if (variable && variable->class == TC_CLASS_LINEAR && !variable->step)
            obstruct(context->verdict, TC_OBSTACLE_NO_STEP, variable->name, at);
        const char *hidden = variable ? hidden_intrinsic(context->routine, variable) : NULL;
        if (hidden)
            obstruct(context->verdict, TC_OBSTACLE_HIDDEN_OPERATOR, hidden, at);
        if (!variable || variable->class != TC_CLASS_REDUCTION)
            continue;
        if (!variable->operation)
            obstruct(context->verdict, TC_OBSTACLE_NO_OPERATOR, variable->name, at);
        if (tc_context_has_tasks(context) && context->routine->unit->openmp < 50)
            obstruct(context->verdict, TC_OBSTACLE_OLD_OPENMP, NULL, at);
    }
}

void tc_find_places(const TcSiteContext *context)
{
    (tc_context_has_tasks(context) ? place_tasks : place_loop)(context);
    place_locks(context);
    check_clauses(context);
    if (context->uses->directive)
        obstruct(context->verdict, TC_OBSTACLE_ALREADY_THREADED, NULL,
                 context->uses->directive->extent);
}
