#include "lib/depend/roles.h"

#include "lib/depend/reach.h"
#include "lib/depend/update.h"
#include "lib/source/declarations.h"

#include <string.h>

/* A store of what std::max returned is this many instructions from the load of it, at most. */
enum { NEAREST_LOAD = 4 };

static TcCodePlace place_of(const TcStorage *storage, guint index)
{
    return ((const TcCallChain *)storage->chains->pdata[index])->code;
}

static gboolean is_std_max_or_min(const TcFunction *function)
{
    return function && function->symbol &&
           (g_str_has_prefix(function->symbol, "_ZSt3max") ||
            g_str_has_prefix(function->symbol, "_ZSt3min"));
}

static gboolean is_tidying_of_bool(const TcOperation *access)
{
    return access && access->stores && tc_operation_is(access, "and") &&
           access->memory->size == 1 && access->operands[1].kind == TC_IMMEDIATE &&
           access->operands[1].value == 1;
}

static TcUpdate update_at(const TcFunction *function, const TcOperation *access)
{
    TcUpdate update = tc_update_from(function, access);
    for (int back = 1;
         !access->loads && back <= NEAREST_LOAD && access - back >= function->operations &&
         !(update.how != TC_TANGLED && tc_update_covers(&update, access->address));
         back++) {
        tc_update_clear(&update);
        update = tc_update_from(function, access - back);
    }
    if (!tc_update_covers(&update, access->address))
        update.how = TC_TANGLED;
    return update;
}

static int in_code_order(gconstpointer first, gconstpointer second)
{
    guint64 a = ((const TcCodePlace *)first)->address, b = ((const TcCodePlace *)second)->address;
    return (a > b) - (a < b);
}

/* Returns the operator of the updates, and counts the accesses that are in none. */
static TcShape follow_updates(const TcStorage *storage, guint *others, gint64 *step)
{
    g_autoptr(GArray) places = g_array_new(FALSE, FALSE, sizeof(TcCodePlace));
    for (guint i = 0; i < storage->chains->len; i++)
        g_array_append_vals(places, (TcCodePlace[]){place_of(storage, i)}, 1);
    g_array_sort(places, in_code_order);
    g_autoptr(GHashTable) covered = g_hash_table_new(NULL, NULL);
    TcShape how = TC_SAME;
    gboolean compares_in_library = FALSE, tidies_bool = FALSE;
    for (guint i = 0; i < places->len; i++) {
        TcCodePlace place = g_array_index(places, TcCodePlace, i);
        const TcFunction *function = tc_code_function(place);
        const TcOperation *access = tc_code_operation(place);
        compares_in_library |= is_std_max_or_min(function);
        tidies_bool |= is_tidying_of_bool(access);
        if (is_std_max_or_min(function) || is_tidying_of_bool(access) ||
            g_hash_table_contains(covered, access))
            continue;
        g_auto(TcUpdate) update =
            access ? update_at(function, access) : (TcUpdate){.how = TC_TANGLED};
        *others += update.how == TC_TANGLED || update.is_used;
        /* A thread's maximum starts at the most negative number, which would then win. */
        *others += update.is_unsigned && storage->occupant.variable &&
                   storage->occupant.variable->is_signed_integer;
        if (update.how == TC_TANGLED)
            continue;
        *step = how == TC_SAME ? update.step : 0;
        how = how == TC_SAME || how == update.how ? update.how : TC_TANGLED;
        for (guint k = 0; k < update.covered->len; k++)
            g_hash_table_add(covered, (gpointer)tc_function_operation(
                                          function, g_array_index(update.covered, guint64, k)));
    }
    *others += compares_in_library && how != TC_MAXIMUM && how != TC_MINIMUM;
    *others += tidies_bool && how < TC_LOGICAL_AND;
    return how == TC_SAME ? TC_TANGLED : how;
}

TcShape tc_reduction_of(const TcStorage *storage)
{
    guint others = (storage->use & CHECK_INCOMPLETE) != 0;
    TcShape how = follow_updates(storage, &others, &(gint64){0});
    return others ? TC_TANGLED : how;
}

TcShape tc_any_update_of(const TcStorage *storage, gint64 *step)
{
    return follow_updates(storage, &(guint){0}, step);
}

static gboolean is_written_only_by(const TcOutline *outline, const TcStorage *storage,
                                   const TcSiteLoop *loop)
{
    gboolean stepped = FALSE;
    for (guint i = 0; i < storage->chains->len; i++) {
        const TcOperation *origin = tc_outline_origin(outline, storage->chains->pdata[i]),
                          *access = tc_code_operation(place_of(storage, i));
        stepped |= origin == loop->step && access && access->stores;
        if (origin != loop->step && access && access->stores && tc_site_loop_holds(loop, origin))
            return FALSE;
    }
    /* What a library does is known only from the conflicts that it has. */
    for (guint i = 0; i < storage->conflicts->len; i++) {
        const TcConflict *conflict = storage->conflicts->pdata[i];
        const TcOperation *origin =
            tc_outline_origin(outline, conflict->chains[conflict->order != CHECK_READ_AFTER_WRITE]);
        if (origin != loop->step && tc_site_loop_holds(loop, origin))
            return FALSE;
    }
    return stepped;
}

/* For a local that too many statements use for the tool to list them. */
static gboolean is_set_only_by(const TcOutline *outline, const TcStorage *storage,
                               const TcSiteLoop *loop)
{
    TcSlot slot = tc_frame_slot(storage->occupant.variable);
    for (const TcOperation *at = loop->first; at <= loop->last; at++)
        if (at != loop->step && tc_operation_names(at, slot) &&
            (at->stores || (!at->loads && !tc_outline_is_fortran(outline))))
            return FALSE;
    return tc_operation_names(loop->step, slot);
}

static gboolean is_judged_by_code(const TcOutline *outline, const TcStorage *storage)
{
    return storage->use & CHECK_INCOMPLETE && tc_is_confined(outline, storage);
}

const TcSiteLoop *tc_loop_indexed_by(const TcOutline *outline, const TcStorage *storage)
{
    if (outline->has_explicit_tasks && storage->use & CHECK_WRITTEN)
        return NULL;
    for (guint i = 0; i < outline->loops->len; i++) {
        const TcSiteLoop *loop = &g_array_index(outline->loops, TcSiteLoop, i);
        if (loop->step &&
            (is_judged_by_code(outline, storage) ? is_set_only_by
                                                 : is_written_only_by)(outline, storage, loop))
            return loop;
    }
    return NULL;
}

TcLoopRole tc_role_in_loop(const TcOutline *outline, const TcStorage *storage,
                           const TcSiteLoop *loop)
{
    if (loop->step && is_written_only_by(outline, storage, loop))
        return TC_LOOP_INDEX;
    gboolean is_used = (storage->use & CHECK_INCOMPLETE) != 0;
    for (guint i = 0; i < storage->chains->len; i++)
        is_used |= tc_site_loop_holds(loop, tc_outline_origin(outline, storage->chains->pdata[i]));
    if (!is_used)
        return TC_LOOP_UNUSED;
    return tc_is_confined(outline, storage) &&
                   !tc_slot_is_live(outline->home, loop->first,
                                    tc_frame_slot(storage->occupant.variable), loop->after)
               ? TC_LOOP_SCRATCH
               : TC_LOOP_INPUT;
}

gboolean tc_is_only_written(const TcStorage *storage)
{
    for (guint i = 0; i < storage->conflicts->len; i++)
        if (((const TcConflict *)storage->conflicts->pdata[i])->order != CHECK_WRITE_AFTER_WRITE)
            return FALSE;
    return TRUE;
}

gboolean tc_controls_loop(const TcOutline *outline, const TcStorage *storage)
{
    for (guint i = 0; is_judged_by_code(outline, storage) && i < outline->innermost->len; i++) {
        const GArray *control = tc_outline_loop(outline, i)->control;
        for (guint k = 0; k < control->len; k++)
            if (tc_operation_names(
                    tc_function_operation(outline->home, g_array_index(control, guint64, k)),
                    tc_frame_slot(storage->occupant.variable)))
                return TRUE;
    }
    for (guint i = 0; i < storage->chains->len; i++) {
        const TcOperation *origin = tc_outline_origin(outline, storage->chains->pdata[i]);
        for (guint k = 0; origin && k < outline->innermost->len; k++)
            if (tc_site_loop_is_controlled_by(tc_outline_loop(outline, k), origin))
                return TRUE;
    }
    return FALSE;
}

gboolean tc_is_inner_do_index(const TcOutline *outline, const TcStorage *storage)
{
    if (!outline->statements || storage->occupant.variable->is_array || !outline->innermost->len)
        return FALSE;
    for (guint i = 0; i < outline->innermost->len; i++) {
        const TcOperation *step = tc_outline_loop(outline, i)->step;
        if (!step || !tc_source_has_inner_do(outline->statements,
                                             tc_function_line(outline->home, step), storage->name))
            return FALSE;
    }
    return tc_is_named_by_site(outline, storage);
}

static gboolean is_made_by(const TcOutline *outline, const TcCallChain *chain, const char *start)
{
    const TcOperation *access =
        tc_code_function(chain->code) == outline->home ? tc_code_operation(chain->code) : NULL;
    return access && tc_source_starts_with(outline->statements,
                                           tc_function_line(outline->home, access), start);
}

gboolean tc_is_allocated_by_each_task(const TcOutline *outline, const TcStorage *storage)
{
    if (!outline->statements || !storage->occupant.is_handle ||
        !storage->occupant.variable->is_allocatable || storage->use & CHECK_INCOMPLETE)
        return FALSE;
    gboolean passes_on = FALSE;
    for (guint i = 0; i < storage->conflicts->len; i++) {
        const TcConflict *conflict = storage->conflicts->pdata[i];
        if (conflict->order != CHECK_READ_AFTER_WRITE)
            continue;
        if (!is_made_by(outline, conflict->chains[0], "deallocate(") ||
            !is_made_by(outline, conflict->chains[1], "allocate("))
            return FALSE;
        passes_on = TRUE;
    }
    return passes_on;
}

gboolean tc_is_range_variable(const TcOutline *outline, const TcStorage *storage)
{
    const TcSiteLoop *loop = tc_outline_loop(outline, 0);
    guint line = loop->step ? tc_function_line(outline->home, loop->step) : 0;
    for (guint i = 0; i < storage->conflicts->len; i++) {
        const TcConflict *conflict = storage->conflicts->pdata[i];
        const TcOperation *writer = tc_outline_origin(outline, conflict->chains[0]);
        if (conflict->order == CHECK_READ_AFTER_WRITE &&
            (writer < loop->first || writer > outline->task ||
             tc_site_loop_is_controlled_by(loop, writer)))
            return FALSE;
    }
    return storage->occupant.variable->line == line && outline->begin &&
           !tc_variable_is_in_scope(storage->occupant.variable, outline->begin->address) &&
           storage->conflict_use & CHECK_UPDATED;
}

gboolean tc_temporaries_carry(const TcOutline *outline, const TcStorage *storage)
{
    for (guint i = 0; i < storage->conflicts->len; i++) {
        const TcConflict *conflict = storage->conflicts->pdata[i];
        if (conflict->order != CHECK_READ_AFTER_WRITE || !conflict->chains[1] ||
            tc_code_function(conflict->chains[1]->code) != outline->home)
            continue;
        guint line = tc_function_line(outline->home, tc_code_operation(conflict->chains[1]->code));
        gboolean counts = FALSE;
        for (guint k = 0; k < outline->loops->len; k++) {
            const TcOperation *step = g_array_index(outline->loops, TcSiteLoop, k).step;
            counts |= step && tc_function_line(outline->home, step) == line;
        }
        if (!counts)
            return TRUE;
    }
    return FALSE;
}

const TcVariable *tc_register_variable(const TcOutline *outline)
{
    static const int from_dwarf[] = {TC_RAX, TC_RDX, TC_RCX, TC_RBX, TC_RSI, TC_RDI};
    const TcFunction *home = outline->home;
    for (guint i = 0; outline->task && i < home->variables->len; i++) {
        const TcVariable *variable = home->variables->pdata[i];
        if (variable->base != TC_IN_REGISTER)
            continue;
        gint64 number = variable->offset < (gint64)G_N_ELEMENTS(from_dwarf)
                            ? from_dwarf[variable->offset]
                            : variable->offset;
        for (const TcOperation *at = home->operations; at < home->operations + home->count; at++)
            if (at->writes & TC_BIT(number) && tc_outline_holds(outline, at) &&
                tc_variable_is_in_scope(variable, outline->task->address))
                return variable;
    }
    return NULL;
}
