#include "lib/binary/frames.h"

#include "lib/binary/function.h"

#include <dwarf.h>
#include <stdlib.h>

static void free_function(gpointer data)
{
    g_ptr_array_unref(((TcFunction *)data)->variables);
    g_free(data);
}

/* Returns whether it sets a frame pointer. */
static gboolean read_prologue(TcFunction *function, const GArray *instructions)
{
    gboolean has_frame_pointer = FALSE;
    for (int i = MAX(tc_instructions_find(instructions, function->entry), 0);
         i < (int)instructions->len; i++) {
        const TcInstruction *at = &g_array_index(instructions, TcInstruction, i);
        if (has_frame_pointer && !at->stack_bytes)
            break;
        function->lowest_slot -= has_frame_pointer ? at->stack_bytes : 0;
        has_frame_pointer |= at->sets_frame_pointer;
    }
    for (guint i = 0; i < function->variables->len; i++) {
        const TcVariable *variable = function->variables->pdata[i];
        if (variable->base == TC_FROM_FRAME_POINTER)
            function->lowest_slot = MIN(function->lowest_slot, variable->offset);
    }
    return has_frame_pointer;
}

static TcBuild build_of(TcFunction *function, TcMachineFunction *code)
{
    TcBinary *binary = function->binary;
    TcBuild build = binary->has_zstd ? TC_BUILD_ZSTD : tc_binary_function_build(binary, code->die);
    if (build != TC_BUILD_UNOPTIMIZED)
        return build;
    tc_machine_function_analyze(binary, code);
    if (!read_prologue(function, code->instructions))
        return TC_BUILD_NO_FRAME_POINTER;
    return tc_unit_is_link_step(code->unit) && tc_die_is_fortran(code->die) ? TC_BUILD_FORTRAN_LTO
                                                                            : build;
}

static gboolean has_types(TcDwarfUnit *unit)
{
    Dwarf_Die contents = tc_unit_contents(unit), child;
    for (int end = dwarf_child(&contents, &child); !end; end = dwarf_siblingof(&child, &child))
        if (dwarf_tag(&child) == DW_TAG_base_type)
            return TRUE;
    return FALSE;
}

const TcFunction *tc_binary_function(TcBinary *binary, guint64 address)
{
    TcMachineFunction *code = tc_machine_function_at(binary, address);
    if (!code)
        return NULL;
    if (!binary->decoded)
        binary->decoded = g_hash_table_new_full(NULL, NULL, NULL, free_function);
    TcFunction *function = g_hash_table_lookup(binary->decoded, code);
    if (function)
        return function;
    TcDwarfUnit *origin = code->die ? tc_units_origin(binary->units, code->die) : NULL;
    gboolean is_users = code->die && tc_unit_is_users(origin ? origin : code->unit);
    function = g_new(TcFunction, 1);
    *function = (TcFunction){.binary = binary,
                             .symbol = code->symbol,
                             .entry = code->entry,
                             .has_debug_info = is_users,
                             .variables = is_users ? tc_frame_variables(binary, code->die)
                                                   : g_ptr_array_new()};
    function->describes_types =
        is_users && (function->variables->len || has_types(origin ? origin : code->unit));
    if (is_users)
        function->build = build_of(function, code);
    else if (binary->debug_fault || (code->unit && !code->die))
        function->build = TC_BUILD_UNREADABLE;
    g_hash_table_insert(binary->decoded, code, function);
    return function;
}

const char *tc_binary_called_at(TcBinary *binary, guint64 address)
{
    TcMachineFunction *code = tc_machine_function_at(binary, address);
    if (!code)
        return NULL;
    tc_machine_function_analyze(binary, code);
    int index = tc_instructions_find(code->instructions, address);
    const TcInstruction *call =
        index < 0 ? NULL : &g_array_index(code->instructions, TcInstruction, index);
    if (!call || call->step != TC_STEP_CALL)
        return NULL;
    const char *import = tc_machine_function_import(binary, call);
    const TcMachineFunction *callee =
        !import && call->target ? tc_machine_function_at(binary, call->target) : NULL;
    return import ? import : callee && callee->symbol ? callee->symbol : "";
}

const char *tc_binary_position(TcBinary *binary, guint64 address, guint *line, guint *column)
{
    TcDwarfUnit *unit = tc_units_find(binary->units, address);
    g_autofree char *file = unit ? tc_unit_line(unit, address, line) : NULL;
    int number = 0;
    if (file)
        dwarf_linecol(dwarf_getsrc_die(&unit->root, address), &number);
    *column = (guint)number;
    return g_intern_string(file);
}

const char *tc_binary_outer_position(TcBinary *binary, guint64 address, guint *line)
{
    TcDwarfUnit *unit = tc_units_find(binary->units, address);
    Dwarf_Die *function = unit ? tc_units_function(binary->units, unit, address) : NULL;
    g_autoptr(GPtrArray) instances = function ? tc_instances_read(function) : NULL;
    TcPosition position =
        instances ? tc_instance_position(instances->pdata[0], unit, address) : (TcPosition){0};
    g_autofree char *file = position.file ? tc_unit_path(unit, position.file) : NULL;
    *line = position.line;
    return g_intern_string(file);
}

static void add_lines(GHashTable *all, TcDwarfUnit *unit)
{
    g_autoptr(GHashTable) real_paths = g_hash_table_new_full(NULL, NULL, NULL, free);
    Dwarf_Lines *rows;
    size_t count = 0;
    dwarf_getsrclines(&unit->root, &rows, &count);
    for (size_t i = 0; i < count; i++) {
        const char *file = dwarf_linesrc(dwarf_onesrcline(rows, i), NULL, NULL);
        int line = 0;
        dwarf_lineno(dwarf_onesrcline(rows, i), &line);
        if (file && !g_hash_table_contains(real_paths, file)) {
            g_autofree char *path = tc_unit_path(unit, file);
            g_hash_table_insert(real_paths, (gpointer)file, realpath(path, NULL));
        }
        if (g_hash_table_lookup(real_paths, file))
            g_hash_table_add(
                all, g_strdup_printf("%d %s", line, (char *)g_hash_table_lookup(real_paths, file)));
    }
}

gboolean tc_binary_has_code_on(TcBinary *binary, const char *path, guint line)
{
    if (!binary->lines_with_code) {
        binary->lines_with_code = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
        for (guint i = 0; i < binary->units->all->len; i++)
            add_lines(binary->lines_with_code, binary->units->all->pdata[i]);
    }
    g_autofree char *key = g_strdup_printf("%u %s", line, path);
    return g_hash_table_contains(binary->lines_with_code, key);
}
