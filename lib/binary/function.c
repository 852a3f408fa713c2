#include "lib/binary/function.h"

#include "lib/binary/imports.h"
#include "lib/binary/names.h"
#include "lib/binary/ranges.h"
#include "lib/binary/unwind_ranges.h"

#include <dwarf.h>
#include <string.h>

/* In bytes. Functions that report an error and stop are short; larger callees are not decoded. */
enum { LARGEST_FATAL_ROUTINE = 1024 };

static void free_routine(gpointer data)
{
    TcMachineFunction *routine = data;
    g_free(routine->name);
    g_array_unref(routine->pieces);
    g_clear_pointer(&routine->instructions, g_array_unref);
    g_clear_pointer(&routine->calls, g_array_unref);
    tc_binary_loops_free(routine->loops);
    g_free(routine->places);
    g_free(routine);
}

TcMachineFunctions *tc_machine_functions(TcBinary *binary)
{
    if (!binary->routines) {
        TcMachineFunctions *routines = binary->routines = g_new0(TcMachineFunctions, 1);
        routines->by_entry = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, free_routine);
        routines->slots = tc_import_slots(binary->file);
        routines->stubs = tc_import_stubs(binary->file, routines->slots);
    }
    return binary->routines;
}

void tc_routines_free(TcMachineFunctions *routines)
{
    if (!routines)
        return;
    g_hash_table_unref(routines->by_entry);
    g_clear_pointer(&routines->loop_sources, tc_loop_sources_free);
    g_array_unref(routines->slots);
    g_array_unref(routines->stubs);
    g_clear_pointer(&routines->unwind_ranges, g_array_unref);
    g_free(routines);
}

static const TcRange *find_bounds(TcBinary *binary, guint64 address)
{
    TcMachineFunctions *routines = binary->routines;
    const TcRange *symbol = tc_ranges_find(binary->functions, address);
    if (symbol)
        return symbol;
    if (!routines->unwind_ranges)
        routines->unwind_ranges = tc_unwind_ranges(binary->file);
    return tc_ranges_find(routines->unwind_ranges, address);
}

static char *routine_name(const TcMachineFunction *routine)
{
    if (routine->die)
        return tc_name_from_die(routine->die, routine->symbol);
    g_autofree char *name = routine->symbol ? tc_name_from_symbol(routine->symbol) : NULL;
    return routine->is_stub ? g_strconcat(name, "@plt", NULL) : g_steal_pointer(&name);
}

TcMachineFunction *tc_machine_function_at(TcBinary *binary, guint64 address)
{
    TcMachineFunctions *routines = tc_machine_functions(binary);
    TcDwarfUnit *unit = tc_units_find(binary->units, address);
    /* The C library's own debug information would split its routines into macros and helpers. */
    Dwarf_Die *die = unit && !tc_unit_is_toolchains(unit)
                         ? tc_units_function(binary->units, unit, address)
                         : NULL;
    const TcRange *stub = die ? NULL : tc_ranges_find(routines->stubs, address);
    g_autoptr(GArray) pieces = tc_ranges_new();
    if (die) {
        tc_die_add_ranges(pieces, die, NULL);
    } else {
        const TcRange *bounds = stub ? stub : find_bounds(binary, address);
        if (bounds)
            g_array_append_val(pieces, *bounds);
    }
    if (!pieces->len)
        return NULL;
    /* Compilers list the piece with the entry first, wherever the cold one is put. */
    const TcRange first = g_array_index(pieces, TcRange, 0);
    TcMachineFunction *routine = g_hash_table_lookup(routines->by_entry, &first.low);
    if (routine)
        return routine;

    const TcRange *symbol = die ? tc_ranges_find(binary->functions, first.low) : &first;
    tc_ranges_seal(pieces);
    routine = g_new(TcMachineFunction, 1);
    *routine = (TcMachineFunction){.symbol = symbol ? symbol->value : NULL,
                                   .pieces = g_array_ref(pieces),
                                   .entry = first.low,
                                   .low = g_array_index(pieces, TcRange, 0).low,
                                   .high = g_array_index(pieces, TcRange, pieces->len - 1).reach,
                                   .is_stub = stub != NULL,
                                   .unit = die || (unit && tc_unit_lacks_dwo(unit)) ? unit : NULL,
                                   .die = die};
    routine->name = routine_name(routine);
    g_hash_table_insert(routines->by_entry, &routine->entry, routine);
    return routine;
}

const char *tc_machine_function_import(TcBinary *binary, const TcInstruction *call)
{
    const TcMachineFunctions *routines = tc_machine_functions(binary);
    const TcRange *import = call->slot ? tc_ranges_find(routines->slots, call->slot)
                                       : tc_ranges_find(routines->stubs, call->target);
    return import ? import->value : NULL;
}

static gboolean decode(const TcElfFile *file, const TcMachineFunction *routine,
                       GArray *instructions)
{
    gboolean complete = TRUE;
    for (guint i = 0; i < routine->pieces->len; i++) {
        const TcRange *piece = &g_array_index(routine->pieces, TcRange, i);
        const guint64 size = piece->high - piece->low;
        const guint8 *code = tc_elf_file_constant_bytes(file, piece->low, size);
        complete &= code && tc_instructions_decode(instructions, file->header.e_machine, code, size,
                                                   piece->low);
    }
    return complete;
}

static gboolean is_fatal_symbol(const char *symbol)
{
    static const char *const names[] = {"abort",
                                        "exit",
                                        "_exit",
                                        "_Exit",
                                        "quick_exit",
                                        "err",
                                        "errx",
                                        "verr",
                                        "verrx",
                                        "longjmp",
                                        "_longjmp",
                                        "siglongjmp",
                                        "__longjmp_chk",
                                        "pthread_exit",
                                        "thrd_exit",
                                        "__assert_fail",
                                        "__stack_chk_fail",
                                        "__chk_fail",
                                        "__fortify_fail",
                                        "__cxa_throw",
                                        "__cxa_rethrow",
                                        "__cxa_bad_cast",
                                        "__cxa_bad_typeid",
                                        "__cxa_throw_bad_array_new_length",
                                        "_Unwind_Resume",
                                        "_ZSt9terminatev",
                                        "_gfortran_runtime_error",
                                        "_gfortran_runtime_error_at",
                                        NULL};
    static const char *const prefixes[] = {"_gfortran_stop_", "_gfortran_error_stop_",
                                           "_gfortran_os_error", "__asan_report_", NULL};
    for (const char *const *prefix = prefixes; *prefix; prefix++)
        if (g_str_has_prefix(symbol, *prefix))
            return !g_str_has_suffix(symbol, "_noabort");
    return g_strv_contains(names, symbol) ||
           (g_str_has_prefix(symbol, "_ZSt") && strstr(symbol, "__throw_"));
}

static gboolean may_return(const TcElfFile *file, const TcMachineFunction *routine)
{
    if ((routine->symbol && is_fatal_symbol(routine->symbol)) ||
        (routine->die && dwarf_hasattr_integrate(routine->die, DW_AT_noreturn)))
        return FALSE;
    g_autoptr(GArray) instructions = g_array_new(FALSE, FALSE, sizeof(TcInstruction));
    if (routine->high - routine->low > LARGEST_FATAL_ROUTINE ||
        !decode(file, routine, instructions))
        return TRUE;
    gboolean calls = FALSE;
    for (guint i = 0; i < instructions->len; i++) {
        const TcInstruction *instruction = &g_array_index(instructions, TcInstruction, i);
        const gboolean jumps =
            instruction->step == TC_STEP_JUMP || instruction->step == TC_STEP_BRANCH;
        if (instruction->step == TC_STEP_RETURN ||
            (jumps && !tc_ranges_find(routine->pieces, instruction->target)))
            return TRUE;
        calls |= instruction->step == TC_STEP_CALL;
    }
    return !calls; /* assembly may run on into the next function */
}

/* What follows such a call is unrelated code, and an edge to it could close a false loop. */
static gboolean never_returns(TcBinary *binary, const TcInstruction *call)
{
    const char *import = tc_machine_function_import(binary, call);
    if (import)
        return is_fatal_symbol(import);
    TcMachineFunction *callee = call->target ? tc_machine_function_at(binary, call->target) : NULL;
    if (callee && callee->returning == TC_RETURN_UNKNOWN)
        callee->returning = may_return(binary->file, callee) ? TC_RETURNS : TC_NEVER_RETURNS;
    return callee && callee->returning == TC_NEVER_RETURNS;
}

static const guint8 *read_constant(gconstpointer file, guint64 address, guint64 size)
{
    return tc_elf_file_constant_bytes(file, address, size);
}

void tc_machine_function_analyze(TcBinary *binary, TcMachineFunction *routine)
{
    if (routine->instructions)
        return;
    if (routine->unit)
        routine->instances =
            tc_binary_instances(binary, routine->die ? routine->die : &routine->unit->root);
    routine->instructions = g_array_new(FALSE, FALSE, sizeof(TcInstruction));
    decode(binary->file, routine, routine->instructions);
    for (guint i = 0; i < routine->instructions->len; i++) {
        TcInstruction *call = &g_array_index(routine->instructions, TcInstruction, i);
        call->never_returns = call->step == TC_STEP_CALL && never_returns(binary, call);
    }
    const int entry = tc_instructions_find(routine->instructions, routine->entry);
    if (entry >= 0)
        routine->loops =
            tc_binary_loops_find(routine->instructions, entry, read_constant, binary->file);
}

void tc_machine_instruction_visit(TcBinary *binary, const TcInstruction *at, TcX86Visitor *visit,
                                  gpointer data)
{
    const guint8 *code = tc_elf_file_constant_bytes(binary->file, at->address, at->size);
    if (code && binary->file->header.e_machine == EM_X86_64)
        tc_instructions_visit_x86(code, at->size, at->address, visit, data);
}
