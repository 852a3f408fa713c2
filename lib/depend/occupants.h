/* Which variable lies at an address: directly, or as the dummy argument, reference, allocatable or
 * automatic array by which the site knows it. */
#pragma once

#include "lib/depend/outline.h"

typedef struct {
    const TcVariable *variable;   /* NULL if there is none */
    const TcVariable *underlying; /* the one that is declared there, or NULL */
    const TcVariable *pointer;    /* one that the site can see and that points into it, or NULL */
    gint64 low, high;             /* the same holds for all these offsets */
    gboolean is_handle;           /* these bytes are its address or its descriptor, not its value */
    gboolean is_ambiguous;        /* the site has another name for it too */
} TcOccupant;

typedef struct TcOccupants TcOccupants;

TcOccupants *tc_occupants_new(const TcOutline *outline);
void tc_occupants_free(TcOccupants *occupants);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcOccupants, tc_occupants_free)

/* `user` is code that touches it, or NULL; routines may each have their own name for COMMON. */
TcOccupant tc_occupant_at(const TcOccupants *occupants, const TcRegion *region, gint64 offset,
                          const TcFunction *user);
