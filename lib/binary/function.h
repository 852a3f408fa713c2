/* What is known of each function in a binary, worked out once. Private to lib/binary. */
#pragma once

#include "lib/binary/instances.h"
#include "lib/binary/internal.h"
#include "lib/binary/loops.h"
#include "lib/source/loop_lines.h"

/* Where a machine loop came from. */
typedef struct {
    TcInstance *owner; /* NULL without debug information */
    TcPosition position;
} TcLoopPlace;

typedef struct {
    char *name;         /* NULL without symbols */
    const char *symbol; /* or NULL */
    GArray *pieces;     /* sealed ranges */
    guint64 entry, low, high;
    gboolean is_stub;
    TcDwarfUnit *unit; /* NULL without debug information */
    Dwarf_Die *die;    /* also NULL if the unit's .dwo file is lost */

    /* The rest is made on first use. */
    enum { TC_RETURN_UNKNOWN, TC_RETURNS, TC_NEVER_RETURNS } returning;
    GPtrArray *instances; /* as from tc_binary_instances */
    GArray *instructions;
    GArray *calls;        /* for tc_binary_callees */
    TcBinaryLoops *loops; /* NULL if its entry has no code */
    TcLoopPlace *places;  /* for each of `loops`; NULL without debug information */
} TcMachineFunction;

typedef struct TcLoopSources TcLoopSources;

struct TcMachineFunctions {
    GHashTable *by_entry;
    GArray *slots, *stubs, *unwind_ranges;
    TcLoopSources *loop_sources; /* NULL until tc_binary_use_loop_sources */
};

TcMachineFunctions *tc_machine_functions(TcBinary *binary);

/* The function that holds `address`, or NULL if nothing tells its bounds. Owned by `binary`. */
TcMachineFunction *tc_machine_function_at(TcBinary *binary, guint64 address);

/* Fills in `instances`, `instructions` and `loops`. */
void tc_machine_function_analyze(TcBinary *binary, TcMachineFunction *routine);

/* The symbol that a call or jump reaches through the GOT or PLT, or NULL. */
const char *tc_machine_function_import(TcBinary *binary, const TcInstruction *call);

/* Does nothing unless the binary is for x86-64. */
void tc_machine_instruction_visit(TcBinary *binary, const TcInstruction *at, TcX86Visitor *visit,
                                  gpointer data);

/* Fills in `places`, for an analyzed routine. */
void tc_machine_function_place_loops(TcBinary *binary, TcMachineFunction *routine);

/* As tc_binary_loop_lines. A file is parsed once, as part of the first `unit` that asks for it. */
const TcLoopLines *tc_loop_sources_read(TcBinary *binary, TcDwarfUnit *unit, const char *path);
void tc_loop_sources_free(TcLoopSources *sources);

/* The path of the unit's TcCompilation, interned; NULL unless it is the user's. */
const char *tc_unit_compiled_file(TcDwarfUnit *unit);
