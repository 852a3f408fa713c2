#include "lib/depend/reach.h"

#include "lib/depend/host.h"
#include "lib/source/declarations.h"

#include <string.h>

/* Code reaches a member of a COMMON block from the block's address. */
static TcSlot static_slot(TcStaticPlace place)
{
    TcSlot slot = {TC_NO_REGISTER, place.offset, place.offset + 1, FALSE};
    tc_binary_data_symbol(place.module->binary, place.offset, &slot.low, &slot.high);
    return slot;
}

TcSlot tc_frame_slot(const TcVariable *variable)
{
    return (TcSlot){variable->base == TC_FROM_STACK_POINTER ? TC_RSP : TC_RBP, variable->offset,
                    variable->offset + (gint64)variable->slot_size,
                    !variable->is_fortran && !variable->is_indirect &&
                        (variable->is_array || variable->element == TC_TYPE_OTHER)};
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

static gboolean callee_names(const TcOutline *outline, const TcStorage *storage,
                             const TcCallChain *link)
{
    for (guint i = 0; i < storage->statics->len; i++)
        if (may_name(link, g_array_index(storage->statics, TcStaticPlace, i)))
            return TRUE;
    const TcFunction *function = tc_code_function(link->code);
    return tc_inner_names(outline, function, storage->occupant.variable) ||
           (storage->occupant.underlying != storage->occupant.variable &&
            tc_inner_names(outline, function, storage->occupant.underlying));
}

static const TcFunction *first_to_name(const TcOutline *outline, const TcStorage *storage,
                                       const TcCallChain *link)
{
    for (; link && tc_code_function(link->code) != outline->home; link = link->caller)
        if (callee_names(outline, storage, link))
            return tc_code_function(link->code);
    /* Called again from a task, the site's own function is a callee like any other. */
    for (const TcCallChain *outer = link ? link->caller : NULL; outer; outer = outer->caller)
        if (tc_code_function(outer->code) == outline->home && callee_names(outline, storage, link))
            return outline->home;
    return NULL;
}

const TcFunction *tc_named_by_callee(const TcOutline *outline, const TcStorage *storage)
{
    const TcFunction *callee = NULL;
    for (guint i = 0; !callee && i < storage->chains->len; i++)
        callee = first_to_name(outline, storage, storage->chains->pdata[i]);
    return callee;
}

static gboolean site_names(const TcOutline *outline, TcSlot slot)
{
    const TcFunction *home = outline->home;
    for (const TcOperation *at = home->operations; at < home->operations + home->count; at++)
        if (tc_operation_names(at, slot) && tc_outline_holds(outline, at))
            return TRUE;
    return FALSE;
}

/* clang gives a static the scope of its whole function. */
static gboolean is_declared_in_loop(const TcOutline *outline, const TcVariable *variable)
{
    if (variable->owner != outline->home->entry || !outline->innermost->len)
        return FALSE;
    const TcSiteLoop *loop = tc_outline_loop(outline, 0);
    return tc_outline_body_declares(outline, variable) ||
           (!variable->is_fortran &&
            variable->line >= tc_function_line(outline->home, loop->first));
}

/* Code reaches an assumed-shape array by copies of its bounds. */
static gboolean is_in_loop_text(const TcOutline *outline, const TcVariable *variable)
{
    for (guint i = 0; i < outline->innermost->len; i++) {
        const TcOperation *step = tc_outline_loop(outline, i)->step;
        if (step && tc_source_do_mentions(outline->statements,
                                          tc_function_line(outline->home, step), variable->name))
            return TRUE;
    }
    return FALSE;
}

/* As USE can do, here or in a module between. */
static gboolean is_renamed(const TcOutline *outline, const TcVariable *variable)
{
    return outline->statements && !variable->owner && outline->innermost->len &&
           tc_outline_loop(outline, 0)->test && !is_in_loop_text(outline, variable);
}

gboolean tc_is_named_by_site(const TcOutline *outline, const TcStorage *storage)
{
    const TcVariable *variable = storage->occupant.variable;
    if (!variable || !outline->task)
        return FALSE;
    if (variable->base != TC_IN_MODULE && variable->owner != outline->home->entry)
        return tc_inner_names(outline, outline->home, variable);
    if (variable->base != TC_IN_MODULE)
        return (variable != storage->occupant.underlying ||
                storage->region->kind == CHECK_HOME_FRAME) &&
               (site_names(outline, tc_frame_slot(variable)) ||
                (outline->statements && variable->is_parameter &&
                 is_in_loop_text(outline, variable)));
    TcStaticPlace place = g_array_index(storage->statics, TcStaticPlace, 0);
    return !is_declared_in_loop(outline, variable) && !is_renamed(outline, variable) &&
           (place.module != outline->module || is_shared_library(place.module) ||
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
           tc_inner_names(outline, outline->home, underlying) ||
           (underlying->base == TC_IN_MODULE &&
            tc_variable_is_in_scope(underlying, outline->task->address) &&
            site_names(outline, static_slot(g_array_index(storage->statics, TcStaticPlace, 0))));
}

/* Whether the address that `at` takes goes to code that does not keep it. */
static gboolean is_lent(const TcOperation *at)
{
    while (at->step == TC_STEP_PLAIN && !at->stores)
        at++;
    return g_str_has_prefix(at->name, "stos") ||
           (at->callee && g_regex_match_simple("^(_*(isoc\\d+_)?[fs]?n?(print|scan)f|memset|bzero|"
                                               "fread|fwrite)$",
                                               at->callee, G_REGEX_RAW, 0));
}

/* Fortran keeps no address of an argument, unless by a pointer, which shows elsewhere. */
static gboolean has_escaped(const TcOutline *outline, TcSlot slot)
{
    const TcFunction *home = outline->home;
    for (const TcOperation *at = home->operations; at < home->operations + home->count; at++)
        if (!at->loads && !at->stores && tc_operation_names(at, slot) &&
            !tc_outline_holds(outline, at) &&
            (tc_outline_is_fortran(outline) ? (at[1].writes & TC_BIT(TC_R10)) != 0 : !is_lent(at)))
            return TRUE;
    return FALSE;
}

/* Whether the statement that holds `origin` uses it by name on the way there. */
static gboolean statement_names(const TcFunction *home, const TcOperation *origin, TcSlot slot)
{
    guint line = tc_function_line(home, origin);
    for (const TcOperation *at = origin; at >= home->operations; at--) {
        gboolean has_effect =
            at->step == TC_STEP_CALL || (at->stores && !tc_operation_sets_temporary(home, at));
        if (has_effect && tc_function_line(home, at) != line)
            break;
        gboolean accesses = (at->loads || at->stores) && at->memory->base == slot.base &&
                            at->memory->value >= slot.low && at->memory->value < slot.high;
        if (tc_operation_names(at, slot) && (at == origin || !accesses))
            return TRUE;
    }
    return FALSE;
}

/* A C pointer that was set before the loop may lie anywhere, and would not follow a clause. */
static gboolean is_reached_unnamed(const TcOutline *outline, const TcStorage *storage)
{
    const TcVariable *variable = storage->occupant.variable;
    gboolean is_static = storage->region->kind == CHECK_STATIC;
    if (variable->is_fortran || variable != storage->occupant.underlying ||
        (is_static
             ? storage->region->module != outline->module || is_shared_library(outline->module)
             : storage->region->kind != CHECK_HOME_FRAME))
        return FALSE;
    TcSlot slot = is_static ? static_slot(g_array_index(storage->statics, TcStaticPlace, 0))
                            : tc_frame_slot(variable);
    if (!is_static && !has_escaped(outline, slot))
        return FALSE;
    for (guint i = 0; i < storage->chains->len; i++) {
        const TcOperation *origin = tc_outline_origin(outline, storage->chains->pdata[i]);
        if (origin && tc_outline_holds(outline, origin) &&
            !statement_names(outline->home, origin, slot) &&
            !first_to_name(outline, storage, storage->chains->pdata[i]))
            return TRUE;
    }
    return FALSE;
}

static gboolean stays_in_frame(const TcOutline *outline, const TcStorage *storage)
{
    const TcVariable *variable = storage->occupant.variable;
    return variable && variable == storage->occupant.underlying &&
           storage->region->kind == CHECK_HOME_FRAME &&
           !tc_is_shared_with_inner(outline, variable) &&
           !has_escaped(outline, tc_frame_slot(variable));
}

gboolean tc_is_confined(const TcOutline *outline, const TcStorage *storage)
{
    return !storage->occupant.pointer && stays_in_frame(outline, storage);
}

static gboolean has_qualified_name(const TcStorage *storage)
{
    if (storage->region->kind != CHECK_STATIC ||
        storage->occupant.variable != storage->occupant.underlying)
        return FALSE;
    const char *symbol = tc_binary_data_symbol(storage->region->module->binary,
                                               storage->occupant.low, &(gint64){0}, &(gint64){0});
    return symbol && g_str_has_prefix(symbol, "_ZN") &&
           !g_str_has_prefix(symbol, "_ZN12_GLOBAL__N");
}

char *tc_why_no_clause(const TcOutline *outline, const TcStorage *storage)
{
    const TcVariable *variable = storage->occupant.variable;
    if (!variable)
        return g_strdup("a clause would copy the pointer to it and not the data");
    gboolean is_array_pointer = variable->has_descriptor && variable->element == TC_TYPE_POINTER;
    if (storage->occupant.is_handle && !is_array_pointer && !storage->is_allocated_by_each_task)
        return g_strdup("it is its allocation that they change");
    if (has_two_names(outline, storage))
        return g_strdup("it has a second name, by EQUIVALENCE or as an argument, which a clause "
                        "would not reach");
    if (storage->occupant.pointer && !is_only_named(storage) &&
        (variable->is_fortran || !stays_in_frame(outline, storage)))
        return g_strdup_printf("%s points to it, and would not point to a thread's copy",
                               storage->occupant.pointer->name);
    if (has_qualified_name(storage))
        return g_strdup("it belongs to a class or a namespace");
    if (is_reached_unnamed(outline, storage))
        return g_strdup("it is also reached through a pointer, which would not follow a clause");
    if (outline->statements && variable->owner == outline->home->entry &&
        tc_source_in_namelist(outline->statements, variable->line, variable->name))
        return g_strdup("it is in a NAMELIST, and so cannot be in a clause");
    if (variable->is_assumed_size && !variable->has_descriptor && variable->is_indirect)
        return g_strdup("a clause needs its size to be declared");
    if (is_array_pointer && !storage->occupant.is_handle)
        return g_strdup("a clause would copy the pointer and not the data");
    if (storage->use & CHECK_INCOMPLETE && !tc_is_confined(outline, storage))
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

/* GCC keeps the parts of a complex variable in temporaries, and any of them may be one. */
static gboolean leaves_temporary(const TcFunction *home, const TcSiteLoop *loop,
                                 const TcOperation *barrier)
{
    for (const TcOperation *at = loop->first; at <= loop->last; at++) {
        if (!tc_operation_sets_temporary(home, at))
            continue;
        TcSlot slot = {TC_RBP, at->memory->value, at->memory->value + at->memory->size, FALSE};
        if (tc_slot_is_live(home, loop->after, slot, barrier))
            return TRUE;
    }
    return FALSE;
}

static gboolean is_live_in_frame(const TcOutline *outline, const TcStorage *storage)
{
    const TcVariable *variable = storage->occupant.variable;
    TcSlot slot = tc_frame_slot(variable);
    if (has_escaped(outline, slot) || tc_is_shared_with_inner(outline, variable))
        return TRUE;
    for (guint i = 0; i < outline->innermost->len; i++) {
        const TcSiteLoop *loop = tc_outline_loop(outline, i);
        /* The next instance reads nothing of this one's, unless its tasks begin by reading. */
        const TcOperation *next = storage->use & CHECK_EXPOSED  ? NULL
                                  : outline->has_explicit_tasks ? outline->task
                                                                : loop->first;
        if (!loop->after || tc_slot_is_live(outline->home, loop->after, slot, next) ||
            (variable->is_complex && leaves_temporary(outline->home, loop, next)))
            return TRUE;
    }
    return !outline->innermost->len &&
           (variable->is_complex || is_read_unseen(outline, storage, slot));
}

TcLiveness tc_liveness_after(const TcOutline *outline, const TcStorage *storage)
{
    if (!storage->occupant.variable)
        return TC_LIVE;
    if (tc_host_only_counts(outline, storage->occupant.variable))
        return TC_DEAD;
    if (storage->may_be_unwatched || storage->is_read_after ||
        is_used_outside_loop(outline, storage))
        return TC_LIVE;
    if (storage->region->kind == CHECK_HOME_FRAME)
        return is_live_in_frame(outline, storage) ? TC_LIVE : TC_DEAD;
    return outline->site->was_followed_to_end ? TC_DEAD : TC_MAYBE_LIVE;
}
