/* The routines that a call through a pointer, a dummy procedure or a virtual function may reach. */
#pragma once

#include "lib/depend/uses.h"

/* Adds to `targets` those that the source allows, and that it lacks. */
void tc_add_possible_targets(TcUses *uses, TcTerm call, GPtrArray *targets);

/* For a call of a std::function, the routines that it may hold; for any other call, none. */
GPtrArray *tc_held_routines(TcUses *uses, TcTerm call);
