#include "lib/depend/variable_lookup.h"

#include <string.h>

typedef struct {
    const TcVariable *variable;
    const TcRegion *region;
    gint64 target;
    gboolean is_plain_pointer;
} Alias;

struct TcVariableLookup {
    const TcHome *home;
    GArray *all;
};

static gint64 start_of(const TcVariable *variable, const TcRegion *region)
{
    return variable->offset + (variable->base == TC_FROM_STACK_POINTER ? region->stack_pointer : 0);
}

static gboolean is_visible(const TcVariableLookup *lookup, const TcVariable *variable)
{
    return tc_variable_is_in_scope(variable, lookup->home->task.address);
}

static GPtrArray *declared_at(const TcRegion *region, gint64 offset, gint64 *next)
{
    *next = G_MAXINT64;
    if (region->kind == CHECK_STATIC && region->module && region->module->binary) {
        *next = tc_binary_next_static(region->module->binary, offset);
        return tc_binary_statics_at(region->module->binary, offset);
    }
    GPtrArray *found = g_ptr_array_new();
    if (region->function && offset < region->function->lowest_slot)
        *next = region->function->lowest_slot;
    for (guint i = 0; region->function && i < region->function->variables->len; i++) {
        TcVariable *variable = region->function->variables->pdata[i];
        gint64 start = start_of(variable, region);
        if (start > offset)
            *next = MIN(*next, start);
        else if ((guint64)(offset - start) < variable->slot_size)
            g_ptr_array_add(found, variable);
    }
    return found;
}

static guint merit(const TcVariableLookup *lookup, const TcVariable *variable,
                   const TcFunction *user)
{
    return 2 * is_visible(lookup, variable) + (user && variable->owner == user->entry);
}

/* EQUIVALENCE gives one routine two names for the same bytes. */
static gboolean overlaps_another(const TcVariableLookup *lookup, const TcRegion *region,
                                 const TcVariable *variable, const TcFunction *user)
{
    gint64 next, start = start_of(variable, region);
    for (gint64 at = start; variable->is_fortran && at < start + (gint64)variable->slot_size;
         at = next) {
        g_autoptr(GPtrArray) others = declared_at(region, at, &next);
        for (guint i = 0; i < others->len; i++) {
            const TcVariable *other = others->pdata[i];
            if (other->owner == variable->owner && strcmp(other->name, variable->name) != 0 &&
                merit(lookup, other, user) == merit(lookup, variable, user))
                return TRUE;
        }
    }
    return FALSE;
}

static TcVariableMatch declared(const TcVariableLookup *lookup, const TcRegion *region,
                                gint64 offset, const TcFunction *user)
{
    TcVariableMatch match = {.low = region->kind == CHECK_HEAP ? 0 : offset};
    g_autoptr(GPtrArray) found = declared_at(region, offset, &match.high);
    for (guint i = 0; i < found->len; i++)
        if (!i || merit(lookup, found->pdata[i], user) > merit(lookup, match.variable, user))
            match.variable = match.underlying = found->pdata[i];
    if (match.variable) {
        match.low = start_of(match.variable, region);
        match.high = match.low + (gint64)match.variable->slot_size;
        match.is_handle = match.variable->is_indirect || match.variable->has_descriptor;
    }
    return match;
}

static void add_alias(TcVariableLookup *lookup, const TcVariable *variable,
                      const TcPointer *pointer, gboolean is_plain_pointer)
{
    Alias alias = {variable, pointer->target_region, pointer->target, is_plain_pointer};
    g_array_append_val(lookup->all, alias);
}

/* Its slot holds whatever an earlier call left on the stack. */
static gboolean is_declared_later(const TcVariableLookup *lookup, const TcVariable *variable)
{
    return variable->base != TC_IN_MODULE && !variable->is_fortran && lookup->home->last_line &&
           variable->line > lookup->home->last_line;
}

static void follow(TcVariableLookup *lookup, const TcPointer *pointer)
{
    TcVariableMatch holder = declared(lookup, pointer->region, pointer->offset, NULL);
    const TcVariable *variable = holder.variable;
    if (!variable || is_declared_later(lookup, variable) ||
        (pointer->region->kind != CHECK_HOME_FRAME && pointer->region->kind != CHECK_STATIC))
        return;
    if (!variable->is_indirect && !variable->has_descriptor) {
        if (variable->may_point)
            add_alias(lookup, variable, pointer, TRUE);
    } else if (holder.low != pointer->offset) {
        return;
    } else if (!variable->is_indirect || !variable->has_descriptor) {
        add_alias(lookup, variable, pointer, FALSE);
    } else {
        const GArray *pointers = lookup->home->site->pointers;
        for (guint i = 0; i < pointers->len; i++) {
            const TcPointer *next = &g_array_index(pointers, TcPointer, i);
            if (next->region == pointer->target_region && next->offset == pointer->target)
                add_alias(lookup, variable, next, FALSE);
        }
    }
}

TcVariableLookup *tc_variable_lookup_new(const TcHome *home)
{
    TcVariableLookup *lookup = g_new(TcVariableLookup, 1);
    *lookup = (TcVariableLookup){home, g_array_new(FALSE, FALSE, sizeof(Alias))};
    for (guint i = 0; i < home->site->pointers->len; i++)
        follow(lookup, &g_array_index(home->site->pointers, TcPointer, i));
    return lookup;
}

void tc_variable_lookup_free(TcVariableLookup *lookup)
{
    g_array_unref(lookup->all);
    g_free(lookup);
}

/* A name that the loop's own body declares is of no use in a clause. */
static gboolean outlives_tasks(const TcVariableLookup *lookup, const TcVariable *variable)
{
    return variable->base == TC_IN_MODULE || variable->is_fortran ||
           variable->line <= lookup->home->first_line || variable->line > lookup->home->last_line;
}

static gboolean shares_owner(const TcVariableLookup *lookup, const Alias *alias,
                             const TcRegion *region, const TcVariableMatch *owner, gint64 offset)
{
    if (alias->region != region || !outlives_tasks(lookup, alias->variable))
        return FALSE;
    if (owner->variable || region->kind == CHECK_HEAP)
        return alias->target >= owner->low && alias->target < owner->high;
    TcVariableMatch there = declared(lookup, region, alias->target, NULL);
    return !there.variable && there.high > offset && alias->target < owner->high &&
           (region->kind != CHECK_HOME_FRAME || !alias->is_plain_pointer ||
            alias->target <= offset);
}

/* On a stack, one unnamed stretch may hold several arrays. */
static gboolean names_it_better(const TcVariableLookup *lookup, const Alias *alias,
                                const Alias *best, gint64 offset)
{
    if (alias->region->kind != CHECK_HEAP && alias->target != best->target)
        return (guint64)(offset - alias->target) < (guint64)(offset - best->target);
    return best->variable->base == TC_IN_MODULE && is_visible(lookup, alias->variable);
}

/* A variable of unknown size reaches as far as the next. Strided sections may interleave, though.
 */
TcVariableMatch tc_variable_lookup_at(const TcVariableLookup *lookup, const TcRegion *region,
                                      gint64 offset, const TcFunction *user)
{
    const TcVariableMatch owner = declared(lookup, region, offset, user);
    TcVariableMatch match = owner;
    const Alias *nearest = NULL, *pointer = NULL;
    g_autoptr(GPtrArray) rivals = g_ptr_array_new();
    for (guint i = 0; i < lookup->all->len; i++) {
        const Alias *alias = &g_array_index(lookup->all, Alias, i);
        if (!shares_owner(lookup, alias, region, &owner, offset))
            continue;
        if (alias->is_plain_pointer) {
            if (!pointer || names_it_better(lookup, alias, pointer, offset))
                pointer = alias;
            match.pointer = pointer->variable;
            continue;
        }
        g_ptr_array_add(rivals, (gpointer)alias);
        if (alias->target > offset)
            match.high = MIN(match.high, alias->target);
        else if ((!alias->variable->size ||
                  (guint64)(offset - alias->target) < alias->variable->size) &&
                 (!nearest || alias->target > nearest->target ||
                  (alias->target == nearest->target && alias->variable->base != TC_IN_MODULE)))
            nearest = alias;
    }
    if (!nearest || (owner.is_handle && nearest->variable->has_descriptor)) {
        match.is_ambiguous =
            owner.variable &&
            (rivals->len || overlaps_another(lookup, region, owner.variable, user));
        return match;
    }
    match.variable = nearest->variable;
    match.is_handle = FALSE;
    match.low = nearest->target;
    if (nearest->variable->size)
        match.high = MIN(match.high, match.low + (gint64)nearest->variable->size);
    gboolean moves = FALSE, has_rival = FALSE;
    for (guint i = 0; i < rivals->len; i++) {
        const Alias *rival = rivals->pdata[i];
        if (rival->variable == nearest->variable) {
            moves |= rival->target != nearest->target;
            continue;
        }
        has_rival = TRUE;
        match.is_ambiguous |= rival->variable->has_descriptor ||
                              nearest->variable->has_descriptor ||
                              rival->target == nearest->target ||
                              (guint64)(nearest->target - rival->target) < rival->variable->size ||
                              (guint64)(rival->target - nearest->target) < nearest->variable->size;
    }
    match.is_ambiguous |= moves && has_rival && nearest->variable->is_array;
    return match;
}
