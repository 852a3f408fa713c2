#include "lib/binary/x86_function.h"

#include "lib/binary/function.h"
#include "lib/binary/ranges.h"

#include <capstone.h>
#include <dwarf.h>
#include <string.h>

static int register_number(x86_reg name)
{
    static const x86_reg names[][5] = {
        {X86_REG_RAX, X86_REG_EAX, X86_REG_AX, X86_REG_AL, X86_REG_AH},
        {X86_REG_RCX, X86_REG_ECX, X86_REG_CX, X86_REG_CL, X86_REG_CH},
        {X86_REG_RDX, X86_REG_EDX, X86_REG_DX, X86_REG_DL, X86_REG_DH},
        {X86_REG_RBX, X86_REG_EBX, X86_REG_BX, X86_REG_BL, X86_REG_BH},
        {X86_REG_RSP, X86_REG_ESP, X86_REG_SP, X86_REG_SPL},
        {X86_REG_RBP, X86_REG_EBP, X86_REG_BP, X86_REG_BPL},
        {X86_REG_RSI, X86_REG_ESI, X86_REG_SI, X86_REG_SIL},
        {X86_REG_RDI, X86_REG_EDI, X86_REG_DI, X86_REG_DIL}};
    static const x86_reg rows[] = {X86_REG_R8, X86_REG_R8D, X86_REG_R8W, X86_REG_R8B};
    for (int number = 0; name != X86_REG_INVALID && number < TC_R8; number++)
        for (gsize i = 0; i < G_N_ELEMENTS(*names); i++)
            if (names[number][i] == name)
                return number;
    for (gsize i = 0; i < G_N_ELEMENTS(rows); i++)
        if (name >= rows[i] && name < rows[i] + 8)
            return TC_R8 + (int)(name - rows[i]);
    if (name >= X86_REG_XMM0 && name <= X86_REG_XMM15)
        return TC_XMM0 + (int)(name - X86_REG_XMM0);
    if (name >= X86_REG_YMM0 && name <= X86_REG_YMM15)
        return TC_XMM0 + (int)(name - X86_REG_YMM0);
    return name == X86_REG_EFLAGS ? TC_FLAGS : TC_NO_REGISTER;
}

static guint64 bit_of(int number)
{
    return number == TC_NO_REGISTER ? 0 : TC_BIT(number);
}

static TcOperand read_operand(const cs_insn *instruction, const cs_x86_op *operand)
{
    if (operand->type == X86_OP_REG)
        return (TcOperand){TC_REGISTER,  register_number(operand->reg), TC_NO_REGISTER, 0, 0,
                           operand->size};
    if (operand->type == X86_OP_IMM)
        return (TcOperand){TC_IMMEDIATE, TC_NO_REGISTER, TC_NO_REGISTER, 0,
                           operand->imm, operand->size};
    guint64 next = operand->mem.base == X86_REG_RIP ? instruction->address + instruction->size : 0;
    return (TcOperand){
        TC_MEMORY,          register_number(operand->mem.base), register_number(operand->mem.index),
        operand->mem.scale, operand->mem.disp + (gint64)next,   operand->size};
}

static gboolean starts_with_any(const char *name, const char *const *prefixes)
{
    while (*prefixes && !g_str_has_prefix(name, *prefixes))
        prefixes++;
    return *prefixes != NULL;
}

/* Capstone's own account of which operands are read and written has gaps among SSE's. */
static void settle_effects(TcOperation *operation)
{
    static const char *const only_reading[] = {"cmp",  "test", "comis", "ucomis", "push", "j",
                                               "call", "nop",  "fld",   "fild",   "fadd", "fsub",
                                               "fmul", "fdiv", "div",   "idiv",   "mul",  NULL};
    static const char *const only_writing[] = {"mov", "lea",  "set",   "cvt",  "sqrt", "pop",
                                               "fst", "fist", "round", "stos", NULL};
    const TcOperand *first = &operation->operands[0], *second = &operation->operands[1];
    gboolean is_vector = first->kind == TC_REGISTER && first->base >= TC_XMM0;
    gboolean writes_first = operation->count &&
                            !(operation->count == 1 && tc_operation_is(operation, "imul")) &&
                            (!starts_with_any(operation->name, only_reading) ||
                             (is_vector && !strstr(operation->name, "comis")));
    gboolean zeroes = strstr(operation->name, "xor") && first->kind == TC_REGISTER &&
                      second->kind == TC_REGISTER && first->base == second->base;
    operation->reads_first = !zeroes && !starts_with_any(operation->name, only_writing) &&
                             (operation->count < 3 || g_str_has_prefix(operation->name, "fm") ||
                              g_str_has_prefix(operation->name, "fn"));
    for (guint i = 0; i < operation->count; i++) {
        const TcOperand *operand = &operation->operands[i];
        gboolean read = i ? !zeroes : operation->reads_first, written = !i && writes_first;
        if (operand->kind == TC_MEMORY) {
            operation->memory = operand;
            operation->loads |=
                read && !tc_operation_is(operation, "lea") && !tc_operation_is(operation, "nop");
            operation->stores |= written;
        }
        if (operand->kind == TC_MEMORY || read)
            operation->reads |= bit_of(operand->base) | bit_of(operand->index);
        if (operand->kind == TC_REGISTER && written)
            operation->writes |= bit_of(operand->base);
    }
}

static void read_operation(const cs_insn *instruction, TcOperation *operation)
{
    const cs_detail *detail = instruction->detail;
    const char *space = strrchr(instruction->mnemonic, ' '),
               *name = space ? space + 1 : instruction->mnemonic;
    g_strlcpy(operation->name, name + (name[0] == 'v'), sizeof operation->name);
    operation->count = MIN(detail->x86.op_count, G_N_ELEMENTS(operation->operands));
    for (guint i = 0; i < operation->count; i++)
        operation->operands[i] = read_operand(instruction, &detail->x86.operands[i]);
    for (guint i = 0; i < detail->regs_read_count; i++)
        operation->reads |= bit_of(register_number(detail->regs_read[i]));
    for (guint i = 0; i < detail->regs_write_count; i++)
        operation->writes |= bit_of(register_number(detail->regs_write[i]));
    settle_effects(operation);
}

static const char *callee_of(TcBinary *binary, const TcInstruction *call)
{
    const char *import = tc_machine_function_import(binary, call);
    const TcMachineFunction *callee =
        !import && call->target ? tc_machine_function_at(binary, call->target) : NULL;
    return callee ? callee->symbol : import;
}

/* The table's end is not known, so the next one's cases may be taken in too. */
static void mark_cases(TcFunction *function, TcOperation *jump, guint64 table, gsize width)
{
    const guint8 *bytes;
    for (guint64 at = table;
         (bytes = tc_elf_file_constant_bytes(function->binary->file, at, width)); at += width) {
        gint32 entry; /* code at a fixed address lies low, so half of a whole one is enough */
        memcpy(&entry, bytes, sizeof entry);
        guint64 address = (guint64)(gint64)entry + (width == sizeof entry ? table : 0);
        TcOperation *target = (TcOperation *)tc_function_operation(function, address);
        if (!target || target->address != address)
            break;
        jump->is_switch = target->is_case = target->is_jump_target = TRUE;
    }
}

static void decode(TcFunction *function, const GArray *instructions)
{
    csh capstone;
    if (function->binary->file->header.e_machine != EM_X86_64 ||
        cs_open(CS_ARCH_X86, CS_MODE_64, &capstone) != CS_ERR_OK)
        return;
    cs_option(capstone, CS_OPT_DETAIL, CS_OPT_ON);
    cs_insn *decoded = cs_malloc(capstone);
    function->operations = g_new0(TcOperation, instructions->len + 1);
    for (; function->count < instructions->len; function->count++) {
        const TcInstruction *instruction =
            &g_array_index(instructions, TcInstruction, function->count);
        TcOperation *operation = &function->operations[function->count];
        *operation =
            (TcOperation){.address = instruction->address,
                          .target = instruction->target,
                          .step = instruction->never_returns ? TC_STEP_TRAP : instruction->step};
        size_t size = instruction->size;
        guint64 address = instruction->address;
        const guint8 *code = tc_elf_file_constant_bytes(function->binary->file, address, size);
        if (code && cs_disasm_iter(capstone, &code, &size, &address, decoded))
            read_operation(decoded, operation);
        if (instruction->step == TC_STEP_CALL)
            operation->callee = callee_of(function->binary, instruction);
        function->operations[function->count + 1] = (TcOperation){
            .address = instruction->address + instruction->size, .step = TC_STEP_TRAP};
    }
    cs_free(decoded, 1);
    cs_close(&capstone);
    for (guint i = 0; i < function->count; i++) {
        TcOperation *at = &function->operations[i];
        TcOperation *target = (TcOperation *)tc_function_operation(function, at->target);
        if (at->memory && at->memory->base == TC_RBP)
            function->lowest_slot = MIN(function->lowest_slot, at->memory->value);
        if (target && tc_operation_jumps(at))
            target->is_jump_target = TRUE;
        const TcInstruction *instruction = &g_array_index(instructions, TcInstruction, i);
        if (at->step == TC_STEP_JUMP && instruction->table)
            mark_cases(function, at, instruction->table, instruction->entry_size);
    }
}

static guint64 result_registers(Dwarf_Die *function)
{
    const guint64 whole = TC_BIT(TC_RAX), floating = TC_BIT(TC_XMM0) | TC_BIT(TC_XMM0 + 1);
    Dwarf_Attribute attribute;
    Dwarf_Die type;
    Dwarf_Word encoding;
    if (!dwarf_formref_die(dwarf_attr_integrate(function, DW_AT_type, &attribute), &type))
        return 0;
    if (dwarf_peel_type(&type, &type) != 0 ||
        dwarf_formudata(dwarf_attr(&type, DW_AT_encoding, &attribute), &encoding) != 0)
        return whole | TC_BIT(TC_RDX) | floating;
    return encoding == DW_ATE_float           ? TC_BIT(TC_XMM0)
           : encoding == DW_ATE_complex_float ? floating
                                              : whole;
}

static gboolean has_inner_functions(Dwarf_Die *function)
{
    Dwarf_Die child;
    for (int end = dwarf_child(function, &child); !end; end = dwarf_siblingof(&child, &child))
        if (dwarf_tag(&child) == DW_TAG_subprogram && dwarf_hasattr(&child, DW_AT_low_pc))
            return TRUE;
    return FALSE;
}

static gboolean is_register(const TcOperand *operand, int number)
{
    return operand->kind == TC_REGISTER && operand->base == number;
}

static gboolean sets_frame_pointer(const TcFunction *function)
{
    for (const TcOperation *at = function->operations + 1;
         at < function->operations + function->count; at++)
        if (tc_operation_is(at - 1, "push") && is_register(&at[-1].operands[0], TC_RBP) &&
            tc_operation_is(at, "mov") && is_register(&at->operands[0], TC_RBP) &&
            is_register(&at->operands[1], TC_RSP))
            return TRUE;
    return FALSE;
}

/* Keeps the order of offsets on both sides of the frame pointer. */
static guint64 as_unsigned(gint64 frame_offset)
{
    return (guint64)frame_offset ^ (guint64)G_MININT64;
}

/* clang leaves out the layout of a library's classes. Such an object reaches as far as the next
 * slot that the code uses. */
static guint64 room_for(const TcFunction *function, const TcVariable *variable)
{
    gint64 end = MAX(variable->offset, 0);
    for (guint i = 0; i < function->count; i++) {
        const TcOperand *memory = function->operations[i].memory;
        if (memory && memory->base == TC_RBP && memory->value > variable->offset)
            end = MIN(end, memory->value);
    }
    return (guint64)(end - variable->offset);
}

static GArray *index_slots(const TcFunction *function)
{
    const GPtrArray *variables = function->variables;
    GArray *slots = tc_ranges_new();
    for (guint i = 0; i < variables->len; i++) {
        TcVariable *variable = variables->pdata[i];
        if (!variable->slot_size)
            variable->slot_size = room_for(function, variable);
        if (variable->base == TC_FROM_FRAME_POINTER)
            tc_ranges_add(slots, as_unsigned(variable->offset),
                          as_unsigned(variable->offset) + variable->slot_size, variable);
    }
    tc_ranges_seal(slots);
    return slots;
}

static void free_function(gpointer data)
{
    TcFunction *function = data;
    g_ptr_array_unref(function->variables);
    g_array_unref(function->slots);
    g_free(function->operations);
    g_free(function);
}

const TcFunction *tc_binary_function(TcBinary *binary, guint64 address)
{
    TcMachineFunction *routine = tc_machine_function_at(binary, address);
    if (!routine)
        return NULL;
    if (!binary->decoded)
        binary->decoded = g_hash_table_new_full(NULL, NULL, NULL, free_function);
    TcFunction *function = g_hash_table_lookup(binary->decoded, routine);
    if (function)
        return function;
    function = g_new(TcFunction, 1);
    TcDwarfUnit *origin = routine->die ? tc_units_origin(binary->units, routine->die) : NULL;
    gboolean is_users = routine->die && tc_unit_is_users(origin ? origin : routine->unit);
    *function = (TcFunction){.binary = binary,
                             .symbol = routine->symbol,
                             .entry = routine->entry,
                             .has_debug_info = is_users,
                             .variables = is_users ? tc_frame_variables(binary, routine->die)
                                                   : g_ptr_array_new()};
    if (is_users) {
        function->build = tc_binary_function_build(binary, routine->die);
        function->has_inner_functions = has_inner_functions(routine->die);
        function->result_registers = result_registers(routine->die);
        tc_machine_function_analyze(binary, routine);
        if (routine->loops)
            decode(function, routine->instructions);
        if (function->build == TC_BUILD_UNOPTIMIZED && function->count &&
            !sets_frame_pointer(function))
            function->build = TC_BUILD_NO_FRAME_POINTER;
        if (function->build == TC_BUILD_UNOPTIMIZED && tc_unit_is_link_step(routine->unit) &&
            tc_die_is_fortran(routine->die))
            function->build = TC_BUILD_FORTRAN_LTO;
        if (binary->has_zstd)
            function->build = TC_BUILD_ZSTD;
    } else if (binary->debug_fault || (routine->unit && !routine->die)) {
        function->build = TC_BUILD_UNREADABLE;
    }
    function->is_unoptimized = function->build == TC_BUILD_UNOPTIMIZED;
    function->slots = index_slots(function);
    g_hash_table_insert(binary->decoded, routine, function);
    return function;
}

const TcOperation *tc_function_operation(const TcFunction *function, guint64 address)
{
    guint low = 0, high = function->count;
    if (!high || address < function->operations[0].address ||
        address >= function->operations[high].address)
        return NULL;
    while (high - low > 1) {
        guint middle = (low + high) / 2;
        *(function->operations[middle].address <= address ? &low : &high) = middle;
    }
    return &function->operations[low];
}

const TcVariable *tc_function_variable_at(const TcFunction *function, gint64 frame_offset)
{
    const TcRange *slot = tc_ranges_find(function->slots, as_unsigned(frame_offset));
    return slot ? slot->value : NULL;
}

guint tc_function_line(const TcFunction *function, const TcOperation *operation)
{
    if (!operation->line) {
        g_auto(TcLocation) location = tc_binary_locate(function->binary, operation->address);
        function->operations[operation - function->operations].line = location.line;
    }
    return operation->line;
}

guint64 tc_function_position(const TcFunction *function, const TcOperation *operation)
{
    TcDwarfUnit *unit = tc_units_find(function->binary->units, operation->address);
    Dwarf_Line *row = unit ? dwarf_getsrc_die(&unit->root, operation->address) : NULL;
    int line = 0, column = 0;
    dwarf_lineno(row, &line);
    dwarf_linecol(row, &column);
    return (guint64)line << 32 | (guint)column;
}

const TcOperation *tc_function_block_start(const TcFunction *function, const TcOperation *operation)
{
    while (operation > function->operations && !operation->is_jump_target &&
           !tc_operation_jumps(operation - 1) && operation[-1].step != TC_STEP_RETURN)
        operation--;
    return operation;
}
