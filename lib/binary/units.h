/* The compile units in a binary's DWARF, and which holds an address. Private to lib/binary. */
#pragma once

#include "lib/source/language.h"

#include <elfutils/libdw.h>

typedef struct TcDwarfUnits TcDwarfUnits;
typedef struct TcSourcePaths TcSourcePaths;

typedef struct {
    TcDwarfUnits *owner;
    Dwarf_Die root;    /* has the line table; only a skeleton under -gsplit-dwarf */
    GArray *functions; /* ranges of Dwarf_Die, made on first use */
} TcDwarfUnit;

struct TcDwarfUnits {
    Dwarf *dwarf;
    GPtrArray *all; /* of TcDwarfUnit */
    GArray *ranges;
    GPtrArray *function_dies;
    GHashTable *by_cu;
    GHashTable *linked; /* see tc_units_linked_die; made on first use */
    TcSourcePaths *source_paths;
};

/* There are none if `elf` is NULL or has no DWARF. */
TcDwarfUnits *tc_units_read(Elf *elf);
void tc_units_free(TcDwarfUnits *units);

TcDwarfUnit *tc_units_find(const TcDwarfUnits *units, guint64 address);

/* The unit that compiled the source of `die`, which under -flto is not the one that holds it. */
TcDwarfUnit *tc_units_origin(const TcDwarfUnits *units, Dwarf_Die *die);

/* gcc -flto describes each source file in a unit without addresses, and has those in the units of
 * the link step, whose entries point back. These two go from one to the other, and give `die`
 * itself if it has no counterpart. */
Dwarf_Die tc_die_origin(Dwarf_Die *die);
Dwarf_Die tc_units_linked_die(TcDwarfUnits *units, Dwarf_Die *die);

gboolean tc_unit_is_link_step(TcDwarfUnit *unit);

/* Whether it is a skeleton whose .dwo file is missing or from another build. */
gboolean tc_unit_lacks_dwo(TcDwarfUnit *unit);

gboolean tc_die_is_fortran(Dwarf_Die *die);

/* The language in which the unit compiled `file`, whatever its suffix. */
TcLanguage tc_unit_language(TcDwarfUnit *unit, const char *file);

/* The function, not an inlined one, whose code holds `address`; or NULL. Owned by `units`. */
Dwarf_Die *tc_units_function(TcDwarfUnits *units, TcDwarfUnit *unit, guint64 address);

/* The entry that has the unit's name, producer and children: from its .dwo file if need be. */
Dwarf_Die tc_unit_contents(TcDwarfUnit *unit);

/* A file that the unit names, joined to the directory it was compiled in. The caller frees it. */
char *tc_unit_compiled_path(TcDwarfUnit *unit, const char *file);

/* The end of `file` after that directory; all of it if it lies elsewhere. */
const char *tc_unit_relative_name(TcDwarfUnit *unit, const char *file);

/* Where that file is on this machine; if nowhere, the same. The caller frees it. */
char *tc_unit_path(TcDwarfUnit *unit, const char *file);

/* The source line of `address` in the line table. Returns its file for the caller to free, or
 * NULL and leaves `line` alone. */
char *tc_unit_line(TcDwarfUnit *unit, guint64 address, guint *line);

/* A string attribute of `die` or of what it derives from, or NULL. */
const char *tc_die_string(Dwarf_Die *die, unsigned attribute);

/* The file that an attribute such as DW_AT_decl_file names, or NULL. */
const char *tc_die_file(Dwarf_Die *die, unsigned name);

/* Adds the addresses of `die` to a table of ranges, in the order that the DWARF lists them. */
void tc_die_add_ranges(GArray *ranges, Dwarf_Die *die, gpointer value);
