/* What the parts of lib/binary share. */
#pragma once

#include "lib/binary/binary.h"
#include "lib/binary/build.h"
#include "lib/binary/elf_file.h"
#include "lib/binary/units.h"

typedef struct TcMachineFunctions TcMachineFunctions;

struct TcBinary {
    TcElfFile *file;
    TcElfFile *debug_file; /* NULL unless one is needed and was found */
    char *interpreter;
    GArray *functions;    /* as from tc_elf_file_functions */
    gboolean has_symbols; /* otherwise `functions` are only the exported ones */
    gboolean has_zstd;    /* debug sections, whether or not they could be expanded */
    TcDwarfUnits *units;
    TcDebugFault debug_fault;       /* why there are no units */
    GHashTable *instances, *builds; /* by a function's Dwarf_Die, as they are asked for */
    TcMachineFunctions *routines;   /* this and the rest are made on first use */
    GHashTable *decoded;            /* TcFunction, by entry */
    GHashTable *lines_with_code;
    GHashTable *definitions; /* addresses, by the name of a function */
    GPtrArray *statics;      /* TcVariable */
    GArray *static_ranges, *data_symbols;
};

void tc_routines_free(TcMachineFunctions *routines);

/* Whether the unit is the user's own, not threadcast's or the toolchain's. */
gboolean tc_unit_is_users(TcDwarfUnit *unit);

gboolean tc_unit_is_toolchains(TcDwarfUnit *unit);

gboolean tc_function_is_built_by_gcc(Dwarf_Die *function);

/* Whether its recorded switches show that sums of reals were not reordered. */
gboolean tc_function_keeps_order_of_reals(Dwarf_Die *function);

/* Whether they show that only loops with a known number of iterations were vectorised. */
gboolean tc_function_needs_known_count(Dwarf_Die *function);

/* What the DWARF shows of how `function` was compiled. */
TcBuild tc_binary_function_build(TcBinary *binary, Dwarf_Die *function);

/* As from tc_instances_read, for an entry that the units own. Owned by `binary`. */
GPtrArray *tc_binary_instances(TcBinary *binary, Dwarf_Die *function);

/* Adds one annotation for each call of a routine in libadvisor. */
void tc_fortran_calls_add(TcBinary *binary, GPtrArray *annotations);
