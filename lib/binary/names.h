/* Functions' names as their authors wrote them. Private to lib/binary. The caller frees each. */
#pragma once

#include <elfutils/libdw.h>
#include <glib.h>

/* Demangled, with no parameters, return type or suffix of the optimiser's. Valid UTF-8. */
char *tc_name_from_symbol(const char *symbol);

/* Of a function or an inlined one, whose `symbol` may be NULL. NULL if neither has a name. */
char *tc_name_from_die(Dwarf_Die *function, const char *symbol);
