#include "lib/binary/instructions.h"

#include "lib/binary/aarch64.h"
#include "lib/binary/x86_size.h"

#include <capstone.h>
#include <elf.h>

/* What the instructions so far, read in order of address, left behind for an indirect jump. */
typedef struct {
    guint64 addresses[X86_REG_ENDING]; /* the last that a `lea` put in each register */
    guint64 table;
    guint8 entry_size;
} Trail;

static gboolean is_table_entry(const cs_x86_op *operand)
{
    return operand->type == X86_OP_MEM && operand->mem.base == X86_REG_INVALID &&
           operand->mem.scale == 8;
}

static guint64 fixed_address(const cs_insn *decoded, const cs_x86_op *operand)
{
    if (operand->type != X86_OP_MEM || operand->mem.base != X86_REG_RIP)
        return 0;
    return decoded->address + decoded->size + (guint64)operand->mem.disp;
}

/* A switch ends in `add table, entry; jmp *entry`, or `mov table(,index,8), entry; jmp *entry`. */
static void follow_x86_table(const cs_insn *decoded, Trail *trail)
{
    const cs_x86_op *to = &decoded->detail->x86.operands[0], *from = to + 1;
    if (decoded->detail->x86.op_count != 2 || to->type != X86_OP_REG)
        return;
    if (decoded->id == X86_INS_LEA && fixed_address(decoded, from)) {
        trail->addresses[to->reg] = fixed_address(decoded, from);
    } else if (decoded->id == X86_INS_ADD && from->type == X86_OP_REG) {
        trail->table = trail->addresses[from->reg];
        trail->entry_size = 4;
    } else if (decoded->id == X86_INS_MOV && is_table_entry(from)) {
        trail->table = (guint64)from->mem.disp;
        trail->entry_size = 8;
    }
}

static TcStep x86_step(csh decoder, const cs_insn *decoded)
{
    switch (decoded->id) {
    case X86_INS_NOP:
        return TC_STEP_PADDING;
    case X86_INS_CALL:
        return TC_STEP_CALL;
    case X86_INS_JMP:
        return TC_STEP_JUMP;
    case X86_INS_RET:
        return TC_STEP_RETURN;
    case X86_INS_UD2:
    case X86_INS_HLT:
    case X86_INS_INT3:
        return TC_STEP_TRAP;
    case X86_INS_LOOP:
    case X86_INS_LOOPE:
    case X86_INS_LOOPNE:
        return TC_STEP_BRANCH;
    default:
        return cs_insn_group(decoder, decoded, CS_GRP_JUMP) ? TC_STEP_BRANCH : TC_STEP_PLAIN;
    }
}

static gboolean has_destination(TcStep step)
{
    return step == TC_STEP_CALL || step == TC_STEP_BRANCH || step == TC_STEP_JUMP;
}

static void follow_x86_stack(const cs_insn *decoded, TcInstruction *instruction)
{
    const cs_x86_op *to = &decoded->detail->x86.operands[0], *from = to + 1;
    if (decoded->id == X86_INS_PUSH)
        instruction->stack_bytes = sizeof(guint64);
    if (decoded->detail->x86.op_count != 2 || to->type != X86_OP_REG)
        return;
    if (to->reg == X86_REG_RSP && from->type == X86_OP_IMM)
        instruction->stack_bytes = decoded->id == X86_INS_SUB   ? (guint)MAX(from->imm, 0)
                                   : decoded->id == X86_INS_ADD ? (guint)MAX(-from->imm, 0)
                                                                : 0;
    instruction->sets_frame_pointer = decoded->id == X86_INS_MOV && to->reg == X86_REG_RBP &&
                                      from->type == X86_OP_REG && from->reg == X86_REG_RSP;
}

static void read_x86(csh decoder, const cs_insn *decoded, Trail *trail, TcInstruction *instruction)
{
    const cs_x86_op *operand = &decoded->detail->x86.operands[0];
    instruction->step = x86_step(decoder, decoded);
    if (!has_destination(instruction->step)) {
        follow_x86_table(decoded, trail);
        follow_x86_stack(decoded, instruction);
        return;
    }
    if (operand->type == X86_OP_IMM) {
        instruction->target = (guint64)operand->imm;
    } else if (is_table_entry(operand)) {
        instruction->table = (guint64)operand->mem.disp;
        instruction->entry_size = 8;
    } else if (operand->type == X86_OP_REG) {
        instruction->table = trail->table;
        instruction->entry_size = trail->entry_size;
    } else {
        instruction->slot = fixed_address(decoded, operand);
    }
    trail->table = 0;
}

gsize tc_instructions_visit_x86(const guint8 *code, gsize size, guint64 address,
                                TcX86Visitor *visit, gpointer data)
{
    csh decoder;
    if (cs_open(CS_ARCH_X86, CS_MODE_64, &decoder))
        return 0;
    cs_option(decoder, CS_OPT_DETAIL, CS_OPT_ON);
    cs_insn *decoded = cs_malloc(decoder);
    Trail trail = {0};
    gsize at = 0;

    while (at < size) {
        const uint8_t *bytes = code + at;
        size_t left = size - at;
        uint64_t next = address + at;
        TcInstruction instruction = {.address = next, .size = tc_x86_vector_size(bytes, left)};
        const gboolean is_known = cs_disasm_iter(decoder, &bytes, &left, &next, decoded) &&
                                  (!instruction.size || instruction.size == decoded->size);
        if (is_known) {
            instruction.size = decoded->size;
            read_x86(decoder, decoded, &trail, &instruction);
        }
        if (!instruction.size && !(instruction.size = tc_x86_escaped_size(code + at, size - at)))
            break;
        visit(&instruction, decoder, is_known ? decoded : NULL, data);
        at += instruction.size;
    }
    cs_free(decoded, 1);
    cs_close(&decoder);
    return at;
}

static void append(const TcInstruction *instruction, csh decoder, const cs_insn *decoded,
                   gpointer instructions)
{
    (void)decoder, (void)decoded;
    g_array_append_vals(instructions, instruction, 1);
}

/* What was read from the bytes before a jump's target, and runs over it, was no instruction. */
static guint64 cut_at_target(GArray *instructions, guint first, guint64 end)
{
    for (guint i = 0; i < instructions->len; i++) {
        const TcInstruction *jump = &g_array_index(instructions, TcInstruction, i);
        const int hit = jump->step == TC_STEP_JUMP || jump->step == TC_STEP_BRANCH
                            ? tc_instructions_find(instructions, jump->target)
                            : -1;
        if (hit < (int)first || hit <= (int)i ||
            g_array_index(instructions, TcInstruction, hit).address == jump->target)
            continue;
        TcInstruction *cut = &g_array_index(instructions, TcInstruction, hit);
        end = jump->target;
        *cut = (TcInstruction){.address = cut->address, .size = (guint8)(end - cut->address)};
        g_array_set_size(instructions, (guint)hit + 1);
    }
    return end;
}

/* A byte that starts no known instruction is taken for one that does nothing. x86 code falls back
 * into step within a few bytes, and at the latest where something jumps. */
static gboolean decode_x86(GArray *instructions, const guint8 *code, gsize size, guint64 address)
{
    const guint first = instructions->len;
    gboolean is_exact = TRUE;
    for (gsize at = 0; at < size;) {
        at += tc_instructions_visit_x86(code + at, size - at, address + at, append, instructions);
        const gsize resumed = (gsize)(cut_at_target(instructions, first, address + at) - address);
        is_exact &= resumed == size;
        if (resumed == at && at < size)
            append(&(TcInstruction){.address = address + at++, .size = 1}, 0, NULL, instructions);
        else
            at = resumed;
    }
    return is_exact;
}

gboolean tc_instructions_decode(GArray *instructions, guint machine, const guint8 *code, gsize size,
                                guint64 address)
{
    if (machine == EM_AARCH64)
        return tc_aarch64_decode(instructions, code, size, address);
    return machine == EM_X86_64 && decode_x86(instructions, code, size, address);
}

int tc_instructions_find(const GArray *instructions, guint64 address)
{
    for (guint low = 0, high = instructions->len; low < high;) {
        const guint middle = low + (high - low) / 2;
        const TcInstruction *instruction = &g_array_index(instructions, TcInstruction, middle);
        if (address < instruction->address)
            high = middle;
        else if (address - instruction->address >= instruction->size)
            low = middle + 1;
        else
            return (int)middle;
    }
    return -1;
}
