/* The compile units in a binary's DWARF, and which holds an address. Private to lib/binary. */
#pragma once

#include <elfutils/libdw.h>
#include <glib.h>

typedef struct {
    Dwarf_Die root;    /* has the line table; only a skeleton under -gsplit-dwarf */
    GArray *functions; /* ranges of Dwarf_Die, made on first use */
} TcUnit;

typedef struct {
    Dwarf *dwarf;
    GPtrArray *all; /* of TcUnit */
    GArray *ranges;
    GPtrArray *function_dies;
} TcUnits;

/* There are none if `elf` is NULL or has no DWARF. */
TcUnits *tc_units_read(Elf *elf);
void tc_units_free(TcUnits *units);

TcUnit *tc_units_find(const TcUnits *units, guint64 address);

/* The function, not an inlined one, whose code holds `address`; or NULL. Owned by `units`. */
Dwarf_Die *tc_units_function(TcUnits *units, TcUnit *unit, guint64 address);

/* The entry that has the unit's name, producer and children: from its .dwo file if need be. */
Dwarf_Die tc_unit_contents(TcUnit *unit);

/* A file that the unit names, joined to the directory it was compiled in. The caller frees it. */
char *tc_unit_path(TcUnit *unit, const char *file);

/* The source line of `address` in the line table. Returns its file for the caller to free, or
 * NULL and leaves `line` alone. */
char *tc_unit_line(TcUnit *unit, guint64 address, guint *line);

/* A string attribute of `die` or of what it derives from, or NULL. */
const char *tc_die_string(Dwarf_Die *die, unsigned attribute);

/* The file that an attribute such as DW_AT_decl_file names, or NULL. */
const char *tc_die_file(Dwarf_Die *die, unsigned name);

/* Adds the addresses of `die` to a table of ranges, in the order that the DWARF lists them. */
void tc_die_add_ranges(GArray *ranges, Dwarf_Die *die, gpointer value);
