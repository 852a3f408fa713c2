#include "lib/depend/occupants.h"

#include <string.h>

typedef struct {
    const TcVariable *variable;
    const TcRegion *region;
    gint64 target;
    gboolean is_plain_pointer;
} Alias;

struct TcOccupants {
    const TcOutline *outline;
    GArray *all;
};

static gint64 start_of(const TcVariable *variable, const TcRegion *region)
{
    return variable->offset + (variable->base == TC_FROM_STACK_POINTER ? region->stack_pointer : 0);
}

static gboolean is_visible(const TcOccupants *occupants, const TcVariable *variable)
{
    const TcOperation *task = occupants->outline->task;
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
    if (region->function && offset < region->function->lowest_slot)
        *next = region->function->lowest_slot;
    for (guint i = 0; region->function && i < region->function->variables->len; i++) {
        TcVariable *variable = region->function->variables->pdata[i];
        gint64 start = start_of(variable, region);
        if (variable->base == TC_IN_REGISTER)
            continue;
        if (start > offset)
            *next = MIN(*next, start);
        else if ((guint64)(offset - start) < variable->slot_size)
            g_ptr_array_add(found, variable);
    }
    return found;
}

static guint merit(const TcOccupants *occupants, const TcVariable *variable, const TcFunction *user)
{
    return 2 * is_visible(occupants, variable) + (user && variable->owner == user->entry);
}

/* EQUIVALENCE gives one routine two names for the same bytes. */
static gboolean overlaps_another(const TcOccupants *occupants, const TcRegion *region,
                                 const TcVariable *variable, const TcFunction *user)
{
    gint64 next, start = start_of(variable, region);
    for (gint64 at = start; variable->is_fortran && at < start + (gint64)variable->slot_size;
         at = next) {
        g_autoptr(GPtrArray) others = declared_at(region, at, &next);
        for (guint i = 0; i < others->len; i++) {
            const TcVariable *other = others->pdata[i];
            if (other->owner == variable->owner && strcmp(other->name, variable->name) != 0 &&
                merit(occupants, other, user) == merit(occupants, variable, user))
                return TRUE;
        }
    }
    return FALSE;
}

/* Even at -O0, GCC works on the parts of a complex variable in temporaries, and only copies them to
 * the variable: the same register is stored in both. */
static void take_complex_part(TcOccupant *occupant, const TcFunction *function, gint64 offset)
{
    enum { FURTHEST_COPY = 4 };
    for (guint i = FURTHEST_COPY; i < function->count; i++) {
        const TcOperation *store = &function->operations[i];
        if (!store->stores || store->memory->base != TC_RBP ||
            (guint64)(offset - store->memory->value) >= store->memory->size)
            continue;
        for (const TcOperation *copy = store - FURTHEST_COPY;
             copy <= store + FURTHEST_COPY && copy < function->operations + function->count;
             copy++) {
            const TcVariable *variable =
                copy->stores && copy->memory->base == TC_RBP
                    ? tc_function_variable_at(function, copy->memory->value)
                    : NULL;
            if (variable && variable->is_complex && !variable->is_array && !variable->is_indirect &&
                copy->operands[1].base == store->operands[1].base)
                *occupant = (TcOccupant){variable, variable, .low = store->memory->value,
                                         .high = store->memory->value + store->memory->size};
        }
    }
}

static TcOccupant declared(const TcOccupants *occupants, const TcRegion *region, gint64 offset,
                           const TcFunction *user)
{
    TcOccupant occupant = {.low = region->kind == CHECK_HEAP ? 0 : offset};
    g_autoptr(GPtrArray) found = declared_at(region, offset, &occupant.high);
    for (guint i = 0; i < found->len; i++)
        if (!i ||
            merit(occupants, found->pdata[i], user) > merit(occupants, occupant.variable, user))
            occupant.variable = occupant.underlying = found->pdata[i];
    if (occupant.variable) {
        occupant.low = start_of(occupant.variable, region);
        occupant.high = occupant.low + (gint64)occupant.variable->slot_size;
        occupant.is_handle = occupant.variable->is_indirect || occupant.variable->has_descriptor;
    } else if (region->function) {
        take_complex_part(&occupant, region->function, offset);
    }
    return occupant;
}

static void add_alias(TcOccupants *occupants, const TcVariable *variable, const TcPointer *pointer,
                      gboolean is_plain_pointer)
{
    Alias alias = {variable, pointer->target_region, pointer->target, is_plain_pointer};
    g_array_append_val(occupants->all, alias);
}

static void follow(TcOccupants *occupants, const TcPointer *pointer)
{
    TcOccupant holder = declared(occupants, pointer->region, pointer->offset, NULL);
    const TcVariable *variable = holder.variable;
    if (!variable ||
        (pointer->region->kind != CHECK_HOME_FRAME && pointer->region->kind != CHECK_STATIC))
        return;
    if (!variable->is_indirect && !variable->has_descriptor) {
        if (variable->element != TC_TYPE_NUMBER)
            add_alias(occupants, variable, pointer, TRUE);
    } else if (holder.low != pointer->offset) {
        return;
    } else if (!variable->is_indirect || !variable->has_descriptor) {
        add_alias(occupants, variable, pointer, FALSE);
    } else {
        const GArray *pointers = occupants->outline->site->pointers;
        for (guint i = 0; i < pointers->len; i++) {
            const TcPointer *next = &g_array_index(pointers, TcPointer, i);
            if (next->region == pointer->target_region && next->offset == pointer->target)
                add_alias(occupants, variable, next, FALSE);
        }
    }
}

TcOccupants *tc_occupants_new(const TcOutline *outline)
{
    TcOccupants *occupants = g_new(TcOccupants, 1);
    *occupants = (TcOccupants){outline, g_array_new(FALSE, FALSE, sizeof(Alias))};
    for (guint i = 0; i < outline->site->pointers->len; i++)
        follow(occupants, &g_array_index(outline->site->pointers, TcPointer, i));
    return occupants;
}

void tc_occupants_free(TcOccupants *occupants)
{
    g_array_unref(occupants->all);
    g_free(occupants);
}

/* A name that the loop's own body declares is of no use in a clause. */
static gboolean outlives_tasks(const TcOccupants *occupants, const TcVariable *variable)
{
    const TcOutline *outline = occupants->outline;
    return variable->base == TC_IN_MODULE || !outline->innermost->len ||
           !tc_outline_body_declares(outline, variable);
}

static gboolean shares_owner(const TcOccupants *occupants, const Alias *alias,
                             const TcRegion *region, const TcOccupant *owner, gint64 offset)
{
    if (alias->region != region || !outlives_tasks(occupants, alias->variable))
        return FALSE;
    if (owner->variable || region->kind == CHECK_HEAP)
        return alias->target >= owner->low && alias->target < owner->high;
    TcOccupant there = declared(occupants, region, alias->target, NULL);
    return !there.variable && there.high > offset && alias->target < owner->high &&
           (region->kind != CHECK_HOME_FRAME || !alias->is_plain_pointer ||
            alias->target <= offset);
}

/* On a stack, one unnamed stretch may hold several arrays. */
static gboolean names_it_better(const TcOccupants *occupants, const Alias *alias, const Alias *best,
                                gint64 offset)
{
    if (alias->region->kind != CHECK_HEAP && alias->target != best->target)
        return (guint64)(offset - alias->target) < (guint64)(offset - best->target);
    return best->variable->base == TC_IN_MODULE && is_visible(occupants, alias->variable);
}

/* A variable of unknown size reaches as far as the next. Strided sections may interleave, though.
 */
TcOccupant tc_occupant_at(const TcOccupants *occupants, const TcRegion *region, gint64 offset,
                          const TcFunction *user)
{
    const TcOccupant owner = declared(occupants, region, offset, user);
    TcOccupant occupant = owner;
    const Alias *nearest = NULL, *pointer = NULL;
    g_autoptr(GPtrArray) rivals = g_ptr_array_new();
    for (guint i = 0; i < occupants->all->len; i++) {
        const Alias *alias = &g_array_index(occupants->all, Alias, i);
        if (!shares_owner(occupants, alias, region, &owner, offset))
            continue;
        if (alias->is_plain_pointer) {
            if (!pointer || names_it_better(occupants, alias, pointer, offset))
                pointer = alias;
            occupant.pointer = pointer->variable;
            continue;
        }
        g_ptr_array_add(rivals, (gpointer)alias);
        if (alias->target > offset)
            occupant.high = MIN(occupant.high, alias->target);
        else if ((!alias->variable->size ||
                  (guint64)(offset - alias->target) < alias->variable->size) &&
                 (!nearest || alias->target > nearest->target ||
                  (alias->target == nearest->target && alias->variable->base != TC_IN_MODULE)))
            nearest = alias;
    }
    if (!nearest || (owner.is_handle && nearest->variable->has_descriptor)) {
        occupant.is_ambiguous =
            owner.variable &&
            (rivals->len || overlaps_another(occupants, region, owner.variable, user));
        return occupant;
    }
    occupant.variable = nearest->variable;
    occupant.is_handle = FALSE;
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
        occupant.is_ambiguous |=
            rival->variable->has_descriptor || nearest->variable->has_descriptor ||
            rival->target == nearest->target ||
            (guint64)(nearest->target - rival->target) < rival->variable->size ||
            (guint64)(rival->target - nearest->target) < nearest->variable->size;
    }
    occupant.is_ambiguous |= moves && has_rival && nearest->variable->is_array;
    return occupant;
}
