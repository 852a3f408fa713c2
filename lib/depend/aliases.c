#include "lib/depend/aliases.h"

#include <string.h>

typedef struct {
    const TcVariable *variable;
    const TcRegion *region;
    gint64 target;
    gboolean is_plain_pointer;
} Alias;

struct TcAliases {
    const TcOutline *outline;
    GArray *all;
};

static gint64 start_of(const TcVariable *variable, const TcRegion *region)
{
    return variable->offset + (variable->base == TC_FROM_STACK_POINTER ? region->stack_pointer : 0);
}

static gboolean is_visible(const TcAliases *aliases, const TcVariable *variable)
{
    const TcOperation *task = aliases->outline->task;
    return task && tc_variable_is_in_scope(variable, task->address);
}

static GPtrArray *declared_at(const TcRegion *region, gint64 offset, gint64 *next)
{
    *next = G_MAXINT64;
    if (region->kind == CHECK_STATIC && region->module && region->module->binary) {
        *next = tc_binary_next_static(region->module->binary, offset);
        return tc_binary_statics_at(region->module->binary, offset);
    }
    GPtrArray *found = g_ptr_array_new();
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

static guint merit(const TcAliases *aliases, const TcVariable *variable, const TcFunction *user)
{
    return 2 * is_visible(aliases, variable) + (user && variable->owner == user->entry);
}

/* EQUIVALENCE gives one routine two names for the same bytes. */
static gboolean overlaps_another(const TcAliases *aliases, const TcRegion *region,
                                 const TcVariable *variable, const TcFunction *user)
{
    gint64 next, start = start_of(variable, region);
    for (gint64 at = start; variable->is_fortran && at < start + (gint64)variable->slot_size;
         at = next) {
        g_autoptr(GPtrArray) others = declared_at(region, at, &next);
        for (guint i = 0; i < others->len; i++) {
            const TcVariable *other = others->pdata[i];
            if (other->owner == variable->owner && strcmp(other->name, variable->name) != 0 &&
                merit(aliases, other, user) == merit(aliases, variable, user))
                return TRUE;
        }
    }
    return FALSE;
}

static TcOccupant declared(const TcAliases *aliases, const TcRegion *region, gint64 offset,
                           const TcFunction *user)
{
    TcOccupant occupant = {.low = region->kind == CHECK_HEAP ? 0 : offset};
    g_autoptr(GPtrArray) found = declared_at(region, offset, &occupant.high);
    for (guint i = 0; i < found->len; i++)
        if (!i || merit(aliases, found->pdata[i], user) > merit(aliases, occupant.variable, user))
            occupant.variable = occupant.underlying = found->pdata[i];
    if (occupant.variable) {
        occupant.low = start_of(occupant.variable, region);
        occupant.high = occupant.low + (gint64)occupant.variable->slot_size;
    }
    return occupant;
}

static void add_alias(TcAliases *aliases, const TcVariable *variable, const TcPointer *pointer,
                      gboolean is_plain_pointer)
{
    Alias alias = {variable, pointer->target_region, pointer->target, is_plain_pointer};
    g_array_append_val(aliases->all, alias);
}

static void follow(TcAliases *aliases, const TcPointer *pointer)
{
    TcOccupant holder = declared(aliases, pointer->region, pointer->offset, NULL);
    const TcVariable *variable = holder.variable;
    if (!variable || (pointer->region->kind != CHECK_HOME_FRAME && pointer->region->kind != CHECK_STATIC))
        return;
    if (!variable->is_indirect && !variable->has_descriptor) {
        if (variable->element != TC_TYPE_NUMBER)
            add_alias(aliases, variable, pointer, TRUE);
    } else if (holder.low != pointer->offset) {
        return;
    } else if (!variable->is_indirect || !variable->has_descriptor) {
        add_alias(aliases, variable, pointer, FALSE);
    } else {
        const GArray *pointers = aliases->outline->site->pointers;
        for (guint i = 0; i < pointers->len; i++) {
            const TcPointer *next = &g_array_index(pointers, TcPointer, i);
            if (next->region == pointer->target_region && next->offset == pointer->target)
                add_alias(aliases, variable, next, FALSE);
        }
    }
}

TcAliases *tc_aliases_new(const TcOutline *outline)
{
    TcAliases *aliases = g_new(TcAliases, 1);
    *aliases = (TcAliases){outline, g_array_new(FALSE, FALSE, sizeof(Alias))};
    for (guint i = 0; i < outline->site->pointers->len; i++)
        follow(aliases, &g_array_index(outline->site->pointers, TcPointer, i));
    return aliases;
}

void tc_aliases_free(TcAliases *aliases)
{
    g_array_unref(aliases->all);
    g_free(aliases);
}

/* A name that the loop's own body declares is of no use in a clause. */
static gboolean outlives_tasks(const TcAliases *aliases, const TcVariable *variable)
{
    const TcOutline *outline = aliases->outline;
    return variable->base == TC_IN_MODULE || !outline->innermost->len ||
           tc_variable_is_in_scope(variable, tc_outline_loop(outline, 0)->first->address - 1);
}

static gboolean shares_owner(const TcAliases *aliases, const Alias *alias, const TcRegion *region,
                             const TcOccupant *owner, gint64 offset)
{
    if (alias->region != region || !outlives_tasks(aliases, alias->variable))
        return FALSE;
    if (owner->variable || region->kind == CHECK_HEAP)
        return alias->target >= owner->low && alias->target < owner->high;
    TcOccupant there = declared(aliases, region, alias->target, NULL);
    return !there.variable && there.high > offset && alias->target < owner->high &&
           (region->kind != CHECK_HOME_FRAME || !alias->is_plain_pointer || alias->target <= offset);
}

/* A variable of unknown size reaches as far as the next. Strided sections may interleave, though. */
TcOccupant tc_aliases_occupant(const TcAliases *aliases, const TcRegion *region, gint64 offset,
                               const TcFunction *user)
{
    const TcOccupant owner = declared(aliases, region, offset, user);
    TcOccupant occupant = owner;
    const Alias *nearest = NULL;
    g_autoptr(GPtrArray) rivals = g_ptr_array_new();
    for (guint i = 0; i < aliases->all->len; i++) {
        const Alias *alias = &g_array_index(aliases->all, Alias, i);
        if (!shares_owner(aliases, alias, region, &owner, offset))
            continue;
        if (alias->is_plain_pointer) {
            if (!occupant.pointer || (occupant.pointer->base == TC_IN_MODULE && is_visible(aliases, alias->variable)))
                occupant.pointer = alias->variable;
            continue;
        }
        g_ptr_array_add(rivals, (gpointer)alias);
        if (alias->target > offset)
            occupant.high = MIN(occupant.high, alias->target);
        else if ((!alias->variable->size || (guint64)(offset - alias->target) < alias->variable->size) &&
                 (!nearest || alias->target > nearest->target ||
                  (alias->target == nearest->target && alias->variable->base != TC_IN_MODULE)))
            nearest = alias;
    }
    if (!nearest) {
        occupant.is_ambiguous =
            owner.variable && (rivals->len || overlaps_another(aliases, region, owner.variable, user));
        return occupant;
    }
    occupant.variable = nearest->variable;
    occupant.low = nearest->target;
    if (nearest->variable->size)
        occupant.high = MIN(occupant.high, occupant.low + (gint64)nearest->variable->size);
    gboolean moves = FALSE, has_rival = FALSE;
    for (guint i = 0; i < rivals->len; i++) {
        const Alias *rival = rivals->pdata[i];
        if (rival->variable == nearest->variable) {
            moves |= rival->target != nearest->target;
            continue;
        }
        has_rival = TRUE;
        occupant.is_ambiguous |= rival->variable->has_descriptor || nearest->variable->has_descriptor ||
                                 rival->target == nearest->target ||
                                 (guint64)(nearest->target - rival->target) < rival->variable->size ||
                                 (guint64)(rival->target - nearest->target) < nearest->variable->size;
    }
    occupant.is_ambiguous |= moves && has_rival && nearest->variable->is_array;
    return occupant;
}
