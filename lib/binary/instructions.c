#include "lib/binary/instructions.h"

#include "lib/binary/aarch64.h"

#include <capstone.h>
#include <elf.h>

enum { EVEX = 0x62, VEX3 = 0xc4, VEX2 = 0xc5, VZEROUPPER = 0x77 };

/* What the instructions so far, read in order of address, left behind for an indirect jump. */
typedef struct {
    guint64 addresses[X86_REG_ENDING]; /* the last that a `lea` put in each register */
    guint64 table;
    guint8 entry_size;
} Trail;

static gboolean has_immediate(guint map, guint8 opcode)
{
    return map == 3 || (map == 1 && ((opcode >= 0x70 && opcode <= 0x73) || opcode == 0xc2 ||
                                     (opcode >= 0xc4 && opcode <= 0xc6)));
}

/* The size of a VEX or EVEX instruction, or 0. Capstone 4 lacks much of AVX-512, but none of these
 * transfers control, and their sizes follow one rule. */
static gsize vector_size(const guint8 *code, gsize available)
{
    gsize at = code[0] == EVEX ? 4 : code[0] == VEX3 ? 3 : code[0] == VEX2 ? 2 : 0;
    if (!at || available < at + 2)
        return 0;
    const guint map = code[0] == VEX2 ? 1 : code[1] & 7;
    const guint8 opcode = code[at++];
    if (map == 1 && opcode == VZEROUPPER)
        return at;
    const guint mode = code[at] >> 6;
    guint base = code[at++] & 7;
    if (mode != 3 && base == 4) {
        if (at == available)
            return 0;
        base = code[at++] & 7;
    }
    at += mode == 1 ? 1 : mode == 2 || (mode == 0 && base == 5) ? 4 : 0;
    at += has_immediate(map, opcode);
    return at <= available ? at : 0;
}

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
        TcInstruction instruction = {.address = next, .size = vector_size(bytes, left)};
        const gboolean is_known = cs_disasm_iter(decoder, &bytes, &left, &next, decoded) &&
                                  (!instruction.size || instruction.size == decoded->size);
        if (is_known) {
            instruction.size = decoded->size;
            read_x86(decoder, decoded, &trail, &instruction);
        }
        if (!instruction.size)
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

gboolean tc_instructions_decode(GArray *instructions, guint machine, const guint8 *code, gsize size,
                                guint64 address)
{
    if (machine == EM_AARCH64)
        return tc_aarch64_decode(instructions, code, size, address);
    return machine == EM_X86_64 &&
           tc_instructions_visit_x86(code, size, address, append, instructions) == size;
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
