#include "lib/depend/update.h"

#include "lib/depend/liveness.h"
#include "lib/depend/path.h"

enum { MOST_PATHS = 24, MOST_STEPS_AFTER_LOAD = 2000 };

static TcPath *path_at(const GArray *paths, guint index)
{
    return &g_array_index(paths, TcPath, index);
}

static gboolean holds_followed_value(const TcTrail *trail, const TcPath *path)
{
    for (int i = 0; i < TC_FLAGS; i++)
        if (path->registers[i]->shape && tc_register_is_live(trail->function, path->next, i))
            return TRUE;
    if ((path->compared[0]->shape || path->compared[1]->shape) &&
        tc_register_is_live(trail->function, path->next, TC_FLAGS))
        return TRUE;
    for (guint i = 0; i < path->store_count; i++) {
        gint64 offset;
        if (path->stores[i].value->shape &&
            tc_trail_is_temporary(trail, path->stores[i].address, &offset) &&
            tc_slot_is_live(trail->function, path->next,
                            (TcSlot){TC_RBP, offset, offset + 1, FALSE}, NULL))
            return TRUE;
    }
    return FALSE;
}

/* The statement is over once its paths have met, and one of them has stored. */
static gboolean have_met(const GArray *paths)
{
    gboolean stored = FALSE;
    for (guint i = 0; i < paths->len; i++) {
        if (path_at(paths, i)->next != path_at(paths, 0)->next)
            return FALSE;
        stored |= path_at(paths, i)->result != NULL;
    }
    return stored;
}

/* Unoptimised code jumps forward within a statement, so the path that is furthest back goes next.
 */
static gboolean run(TcTrail *trail, GArray *paths)
{
    for (guint steps = 0; !have_met(paths); steps += trail->address != NULL) {
        if (trail->escapes || steps > MOST_STEPS_AFTER_LOAD || paths->len > MOST_PATHS)
            return FALSE;
        guint behind = 0;
        for (guint i = 1; i < paths->len; i++)
            behind = path_at(paths, i)->next < path_at(paths, behind)->next ? i : behind;
        TcPath other;
        if (tc_path_step(trail, path_at(paths, behind), &other) && other.orders)
            g_array_append_val(paths, other);
        if (!path_at(paths, behind)->orders)
            g_array_remove_index_fast(paths, behind);
    }
    return !trail->escapes;
}

static gboolean keeps(const TcPath *path)
{
    return !path->result || path->result->shape == TC_SAME;
}

/* GCC writes the integer test `x - 3 < m` as `m >= x - 2`. */
static gboolean is_off_by_one(const TcTrail *trail, const TcPath *path, guint beyond)
{
    for (int step = -1; step <= 1; step += 2) {
        guint side = beyond ^ (TC_LESS | TC_GREATER);
        if (trail->rival == tc_value_combine(trail->values, TC_SUM, path->result,
                                             tc_value_constant(trail->values, step)))
            return path->orders == (side | ((step > 0) == (side == TC_GREATER) ? TC_EQUAL : 0));
    }
    return FALSE;
}

/* The rival replaces the value only if that is not `beyond` it, and whenever it is short of it,
 * unless an unrelated condition decides. */
static gboolean selects(const TcTrail *trail, const GArray *paths, guint beyond)
{
    for (guint i = 0; i < paths->len; i++) {
        const TcPath *path = path_at(paths, i);
        if (!keeps(path) && (path->result != trail->rival || path->orders & beyond) &&
            !is_off_by_one(trail, path, beyond))
            return FALSE;
    }
    return TRUE;
}

/* An && stays 0 once it is, and an || stays 1. */
static gboolean is_sticky(const TcTrail *trail, const GArray *paths, gboolean sticks_at)
{
    for (guint i = 0; i < paths->len; i++) {
        const TcPath *path = path_at(paths, i);
        const TcValue *result = path->result;
        if (keeps(path) || tc_value_is(result, sticks_at))
            continue;
        if (path->orders & (sticks_at ? TC_LESS | TC_GREATER : TC_EQUAL) || result->shape ||
            !(result->kind == TC_VALUE_TRUTH || tc_value_is(result, !sticks_at)))
            return FALSE;
    }
    return tc_value_is(trail->rival, 0);
}

static TcShape judge(const TcTrail *trail, const GArray *paths)
{
    if (trail->rival) {
        gboolean assigns = TRUE;
        for (guint i = 0; i < paths->len; i++)
            assigns &= path_at(paths, i)->result != NULL;
        return assigns && is_sticky(trail, paths, FALSE)  ? TC_LOGICAL_AND
               : assigns && is_sticky(trail, paths, TRUE) ? TC_LOGICAL_OR
               : selects(trail, paths, TC_GREATER)        ? TC_MAXIMUM
               : selects(trail, paths, TC_LESS)           ? TC_MINIMUM
                                                          : TC_TANGLED;
    }
    TcShape how = TC_SAME;
    for (guint i = 0; i < paths->len; i++) {
        const TcPath *path = path_at(paths, i);
        if (!keeps(path))
            how = how == TC_SAME || how == path->result->shape ? path->result->shape : TC_TANGLED;
    }
    return how >= TC_SUM ? how : TC_TANGLED;
}

static void add_loads(const TcValue *value, GArray *loads, guint depth)
{
    enum { DEEPEST = 8 };
    if (!value || depth > DEEPEST)
        return;
    if (value->kind == TC_VALUE_LOAD)
        g_array_append_val(loads, value->loaded_at);
    add_loads(value->first, loads, depth + 1);
    add_loads(value->second, loads, depth + 1);
}

static TcUpdate follow(const TcFunction *function, const TcOperation *load, gboolean second_choice)
{
    g_autoptr(GHashTable) values = tc_values_new();
    g_autoptr(GArray) paths = g_array_new(FALSE, FALSE, sizeof(TcPath));
    TcUpdate update = {.how = TC_TANGLED,
                       .covered = g_array_new(FALSE, FALSE, sizeof(guint64)),
                       .step_loads = g_array_new(FALSE, FALSE, sizeof(guint64))};
    TcTrail trail = {.function = function,
                     .values = values,
                     .load = load,
                     .second_choice = second_choice,
                     .covered = update.covered};
    TcPath start = tc_path_start(&trail);
    if (!load->loads || !run(&trail, g_array_append_val(paths, start)))
        return update;
    update.how = judge(&trail, paths);
    update.is_unsigned = trail.is_unsigned;
    for (guint i = 0; i < paths->len; i++)
        update.is_used |= holds_followed_value(&trail, path_at(paths, i));
    const TcValue *result = path_at(paths, 0)->result;
    if (update.how == TC_SUM && paths->len == 1) {
        add_loads(result, update.step_loads, 0);
        if (result->first->shape == TC_SAME && result->second->kind == TC_VALUE_CONSTANT)
            update.step = result->second->number;
    }
    return update;
}

TcUpdate tc_update_from(const TcFunction *function, const TcOperation *load)
{
    TcUpdate update = follow(function, load, FALSE);
    if (update.how != TC_TANGLED)
        return update;
    tc_update_clear(&update);
    return follow(function, load, TRUE);
}

void tc_update_clear(TcUpdate *update)
{
    g_clear_pointer(&update->covered, g_array_unref);
    g_clear_pointer(&update->step_loads, g_array_unref);
}

gboolean tc_update_covers(const TcUpdate *update, guint64 address)
{
    for (guint i = 0; i < update->covered->len; i++)
        if (g_array_index(update->covered, guint64, i) == address)
            return TRUE;
    return FALSE;
}

gboolean tc_load_is_tested(const TcFunction *function, const TcOperation *load,
                           const TcOperation *branch)
{
    g_autoptr(GHashTable) values = tc_values_new();
    g_autoptr(GArray) covered = g_array_new(FALSE, FALSE, sizeof(guint64));
    TcTrail trail = {.function = function, .values = values, .load = load, .covered = covered};
    TcPath path = tc_path_start(&trail), other;
    while (path.next < branch && !trail.escapes) /* any one way through the bound will do */
        if (tc_path_step(&trail, &path, &other) && path.next > branch)
            return FALSE;
    const TcValue *first = path.compared[0], *second = path.compared[1];
    if (first->kind == TC_VALUE_TRUTH) {
        second = first->second;
        first = first->first;
    }
    TcShape own = first->shape ? first->shape : second->shape;
    return !trail.escapes && !trail.rival && !(first->shape && second->shape) &&
           (own == TC_SAME || own == TC_SUM);
}
