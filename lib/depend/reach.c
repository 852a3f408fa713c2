#include "lib/depend/reach.h"

#include "lib/depend/liveness.h"

#include <string.h>

/* Code reaches a member of a COMMON block from the block's address. */
static TcSlot static_slot(TcStaticPlace place)
{
    TcSlot slot = {TC_NO_REGISTER, place.offset, place.offset + 1};
    tc_binary_data_symbol(place.module->binary, place.offset, &slot.low, &slot.high);
    return slot;
}

static TcSlot frame_slot(const TcVariable *variable)
{
    return (TcSlot){variable->base == TC_FROM_STACK_POINTER ? TC_RSP : TC_RBP, variable->offset,
                    variable->offset + (gint64)variable->slot_size};
}

static gboolean is_shared_library(const TcCheckedModule *module)
{
    return !tc_binary_interpreter(module->binary) && strstr(module->file.path, ".so");
}

/* Through a global offset table, code names a variable in a way that does not show. */
static gboolean may_name(const TcCallChain *link, TcStaticPlace place)
{
    const TcFunction *function = tc_code_function(link->code);
    if (!function || !function->has_debug_info || !place.module || !place.module->binary)
        return FALSE;
    return link->code.module != place.module || is_shared_library(place.module) ||
           !function->count ||
           tc_code_names(function->operations, function->operations + function->count - 1,
                         static_slot(place));
}

/* An internal procedure gets its host's frame in r10. */
static gboolean passes_own_frame(const TcOperation *call)
{
    return call && call->step == TC_STEP_CALL &&
           (call[-1].writes | call[-2].writes) & TC_BIT(TC_R10);
}

const TcFunction *tc_named_by_callee(const TcOutline *outline, const TcStorage *storage)
{
    for (guint i = 0; i < storage->chains->len; i++) {
        const TcCallChain *link = storage->chains->pdata[i];
        for (; link && tc_code_function(link->code) != outline->home; link = link->caller) {
            for (guint k = 0; k < storage->statics->len; k++)
                if (may_name(link, g_array_index(storage->statics, TcStaticPlace, k)))
                    return tc_code_function(link->code);
            if (link->caller && tc_code_function(link->caller->code) == outline->home &&
                outline->home->has_inner_functions && storage->region->kind == CHECK_HOME_FRAME &&
                passes_own_frame(tc_code_operation(link->caller->code)))
                return tc_code_function(link->code);
        }
    }
    return NULL;
}

static gboolean site_names(const TcOutline *outline, TcSlot slot)
{
    const TcFunction *home = outline->home;
    for (const TcOperation *at = home->operations; at < home->operations + home->count; at++)
        if (tc_operation_names(at, slot) && tc_outline_holds(outline, at))
            return TRUE;
    return FALSE;
}

gboolean tc_is_named_by_site(const TcOutline *outline, const TcStorage *storage)
{
    const TcVariable *variable = storage->occupant.variable;
    if (!variable || !outline->task)
        return FALSE;
    if (variable->base != TC_IN_MODULE)
        return variable->owner == outline->home->entry &&
               (variable != storage->occupant.underlying ||
                storage->region->kind == CHECK_HOME_FRAME) &&
               site_names(outline, frame_slot(variable));
    TcStaticPlace place = g_array_index(storage->statics, TcStaticPlace, 0);
    gboolean in_body =
        variable->owner == outline->home->entry && outline->innermost->len &&
        !tc_variable_is_in_scope(variable, tc_outline_loop(outline, 0)->first->address - 1);
    return !in_body && (place.module != outline->module || is_shared_library(place.module) ||
                        site_names(outline, static_slot(place)));
}

static gboolean is_only_named(const TcStorage *storage)
{
    for (guint i = 0; i < storage->chains->len; i++) {
        const TcOperation *access =
            tc_code_operation(((const TcCallChain *)storage->chains->pdata[i])->code);
        if (!access || !access->memory ||
            (access->memory->base != TC_RBP && access->memory->base != TC_NO_REGISTER))
            return FALSE;
    }
    return TRUE;
}

/* A dummy argument may stand for something that the site also knows by its own name. */
static gboolean has_two_names(const TcOutline *outline, const TcStorage *storage)
{
    const TcVariable *variable = storage->occupant.variable,
                     *underlying = storage->occupant.underlying;
    if (storage->occupant.is_ambiguous)
        return TRUE;
    if (!underlying || underlying == variable || !outline->task)
        return FALSE;
    return storage->region->kind == CHECK_HOME_FRAME ||
           (underlying->base == TC_IN_MODULE &&
            tc_variable_is_in_scope(underlying, outline->task->address) &&
            site_names(outline, static_slot(g_array_index(storage->statics, TcStaticPlace, 0))));
}

char *tc_why_no_clause(const TcOutline *outline, const TcStorage *storage)
{
    const TcVariable *variable = storage->occupant.variable;
    if (!variable)
        return g_strdup("a clause would copy the pointer to it and not the data");
    if (storage->occupant.is_handle)
        return g_strdup("it is its allocation that they change");
    if (has_two_names(outline, storage))
        return g_strdup("it has a second name, by EQUIVALENCE or as an argument, which a clause "
                        "would not reach");
    if (storage->occupant.pointer && !is_only_named(storage))
        return g_strdup_printf("%s points to it, and would not point to a thread's copy",
                               storage->occupant.pointer->name);
    if (variable->is_assumed_size && !variable->has_descriptor && variable->is_indirect)
        return g_strdup("a clause needs its size to be declared");
    if (variable->has_descriptor && variable->element == TC_TYPE_POINTER)
        return g_strdup("a clause would copy the pointer and not the data");
    if (storage->use & CHECK_INCOMPLETE)
        return g_strdup("too many statements use it for them all to be followed");
    return NULL;
}

static gboolean is_used_outside_loop(const TcOutline *outline, const TcStorage *storage)
{
    for (guint i = 0; i < storage->chains->len; i++) {
        const TcOperation *origin = tc_outline_origin(outline, storage->chains->pdata[i]);
        if (origin && !tc_outline_holds(outline, origin) && !origin->stores)
            return TRUE;
    }
    return FALSE;
}

/* Fortran keeps no address of an argument, unless by a pointer, which shows elsewhere. */
static gboolean has_escaped(const TcOutline *outline, TcSlot slot)
{
    const TcFunction *home = outline->home;
    for (const TcOperation *at = home->operations; at < home->operations + home->count; at++)
        if (!tc_outline_holds(outline, at) && tc_operation_is(at, "lea") &&
            tc_operation_names(at, slot) &&
            (!tc_outline_is_fortran(outline) || at[1].writes & TC_BIT(TC_R10)))
            return TRUE;
    return FALSE;
}

/* All that a function's internal procedures share with it is one record, whose address it gives
 * them. */
static gboolean is_shared_with_inner(const TcOutline *outline, const TcVariable *variable)
{
    const TcFunction *home = outline->home;
    for (guint i = 1; home->has_inner_functions && i < home->count; i++) {
        const TcOperation *at = &home->operations[i];
        if (at->writes & TC_BIT(TC_R10) && tc_operation_is(at - 1, "lea") &&
            at[-1].memory->base == TC_RBP && at[-1].memory->value == variable->group_offset)
            return TRUE;
    }
    return FALSE;
}

/* With no loop to mark the site's end, any read that no task made may come after it. */
static gboolean is_read_unseen(const TcOutline *outline, const TcStorage *storage, TcSlot slot)
{
    const TcFunction *home = outline->home;
    for (const TcOperation *at = home->operations; at < home->operations + home->count; at++) {
        gboolean seen = !tc_operation_names(at, slot) || (at->stores && !at->loads);
        for (guint i = 0; !seen && i < storage->chains->len; i++)
            seen = tc_outline_origin(outline, storage->chains->pdata[i]) == at;
        if (!seen)
            return TRUE;
    }
    return FALSE;
}

static gboolean is_live_in_frame(const TcOutline *outline, const TcStorage *storage)
{
    const TcVariable *variable = storage->occupant.variable;
    TcSlot slot = frame_slot(variable);
    if (variable->is_complex || has_escaped(outline, slot) ||
        is_shared_with_inner(outline, variable))
        return TRUE;
    for (guint i = 0; i < outline->innermost->len; i++) {
        const TcSiteLoop *loop = tc_outline_loop(outline, i);
        if (!loop->after || tc_slot_is_live(outline->home, loop->after, slot, outline->task))
            return TRUE;
    }
    return !outline->innermost->len && is_read_unseen(outline, storage, slot);
}

TcLiveness tc_liveness_after(const TcOutline *outline, const TcStorage *storage)
{
    if (storage->may_be_unwatched || storage->is_read_after ||
        is_used_outside_loop(outline, storage))
        return TC_LIVE;
    if (storage->region->kind == CHECK_HOME_FRAME)
        return is_live_in_frame(outline, storage) ? TC_LIVE : TC_DEAD;
    return outline->site->was_followed_to_end ? TC_DEAD : TC_MAYBE_LIVE;
}
