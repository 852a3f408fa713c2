#include "lib/binary/nearby.h"

#include "lib/binary/instructions.h"

enum { LOOKS_BACK = 4, LOOKS_AHEAD = TC_MOST_NEARBY - LOOKS_BACK, LONGEST_INSTRUCTION = 15 };
enum { RED_ZONE_BYTES = 128, NEAR_FRAMES_BYTES = 1024 };
enum { NO_REGISTER = -1, STACK_POINTER = 7 };

typedef struct {
    guint64 address;
    gboolean is_plain;
    guint changes; /* a bit for each register */
    gboolean has_operand, reads, writes, is_atomic;
    int base, index;
    gint64 scale, displacement;
    guint size;
} Step;

static int dwarf_number(unsigned name)
{
    static const x86_reg names[][4] = {{X86_REG_RAX, X86_REG_EAX, X86_REG_AX, X86_REG_AL},
                                       {X86_REG_RDX, X86_REG_EDX, X86_REG_DX, X86_REG_DL},
                                       {X86_REG_RCX, X86_REG_ECX, X86_REG_CX, X86_REG_CL},
                                       {X86_REG_RBX, X86_REG_EBX, X86_REG_BX, X86_REG_BL},
                                       {X86_REG_RSI, X86_REG_ESI, X86_REG_SI, X86_REG_SIL},
                                       {X86_REG_RDI, X86_REG_EDI, X86_REG_DI, X86_REG_DIL},
                                       {X86_REG_RBP, X86_REG_EBP, X86_REG_BP, X86_REG_BPL},
                                       {X86_REG_RSP, X86_REG_ESP, X86_REG_SP, X86_REG_SPL}};
    static const x86_reg numbered[] = {X86_REG_R8, X86_REG_R8D, X86_REG_R8W, X86_REG_R8B};
    for (gsize width = 0; width < G_N_ELEMENTS(numbered); width++) {
        for (int number = 0; number < (int)G_N_ELEMENTS(names); number++) {
            if (name == names[number][width])
                return number;
            if (name == numbered[width] + number)
                return (int)G_N_ELEMENTS(names) + number;
        }
    }
    return NO_REGISTER;
}

static guint bit_of(int number)
{
    return number == NO_REGISTER ? 0 : 1u << number;
}

static guint changed_registers(csh decoder, const cs_insn *decoded)
{
    cs_regs read, written;
    guint8 read_count, count = 0;
    guint changes = 0;
    if (cs_regs_access(decoder, decoded, read, &read_count, written, &count))
        return G_MAXUINT;
    while (count)
        changes |= bit_of(dwarf_number(written[--count]));
    return changes;
}

/* Capstone 4 takes many vector stores for loads, so a move counts by where its operand stands. */
static gboolean only_stores(const cs_insn *decoded, const cs_x86_op *operand)
{
    return operand == decoded->detail->x86.operands &&
           g_str_has_prefix(decoded->mnemonic + (decoded->mnemonic[0] == 'v'), "mov");
}

static void read_operand(Step *step, const cs_insn *decoded, const cs_x86_op *operand)
{
    const x86_op_mem *memory = &operand->mem;
    gboolean is_fixed = memory->base == X86_REG_RIP;
    step->base = dwarf_number(memory->base);
    step->index = dwarf_number(memory->index);
    step->scale = memory->scale;
    step->displacement = memory->disp + (is_fixed ? (gint64)(decoded->address + decoded->size) : 0);
    step->size = operand->size;
    step->reads = !only_stores(decoded, operand);
    step->writes = !step->reads || (operand->access & CS_AC_WRITE && decoded->id != X86_INS_TEST);
    step->is_atomic =
        decoded->detail->x86.prefix[0] == X86_PREFIX_LOCK || decoded->id == X86_INS_XCHG;
    step->has_operand = !memory->segment && (step->base != STACK_POINTER || memory->index) &&
                        (!memory->index || step->index != NO_REGISTER);
}

static void add_step(const TcInstruction *instruction, csh decoder, const cs_insn *decoded,
                     gpointer steps)
{
    Step step = {.address = instruction->address,
                 .is_plain = decoded && instruction->step == TC_STEP_PLAIN};
    if (step.is_plain)
        step.changes = changed_registers(decoder, decoded);
    for (int i = 0;
         step.is_plain && decoded->id != X86_INS_LEA && i < decoded->detail->x86.op_count; i++)
        if (decoded->detail->x86.operands[i].type == X86_OP_MEM)
            read_operand(&step, decoded, &decoded->detail->x86.operands[i]);
    g_array_append_val((GArray *)steps, step);
}

/* x86 cannot be read backwards, but a reading from a wrong start falls into step within a few
 * instructions. Returns the index of the one at `pc`, or -1. */
static int decode(const guint8 *code, guint64 pc, GArray *steps)
{
    for (guint skipped = 0; skipped < LONGEST_INSTRUCTION; skipped++) {
        tc_instructions_visit_x86(code + skipped, 2 * TC_NEARBY_CODE_BYTES - skipped,
                                  pc - TC_NEARBY_CODE_BYTES + skipped, add_step,
                                  g_array_set_size(steps, 0));
        for (guint i = 0; i < steps->len; i++)
            if (g_array_index(steps, Step, i).address == pc)
                return (int)i;
    }
    return -1;
}

static gboolean resolve(const Step *step, guint changed, guint64 pc, const guint64 *registers,
                        TcNearbyAccess *access)
{
    if (!step->has_operand || changed & (bit_of(step->base) | bit_of(step->index)))
        return FALSE;
    guint64 base = step->base == NO_REGISTER ? 0 : registers[step->base],
            index = step->index == NO_REGISTER ? 0 : registers[step->index];
    *access = (TcNearbyAccess){.distance = (int)(step->address - pc),
                               .address = base + index * step->scale + step->displacement,
                               .size = step->size,
                               .reads = step->reads,
                               .writes = step->writes || step->is_atomic};
    access->on_stack =
        access->address - (registers[STACK_POINTER] - RED_ZONE_BYTES) < NEAR_FRAMES_BYTES;
    return TRUE;
}

guint tc_accesses_nearby(const guint8 *code, guint64 pc, const guint64 *registers,
                         TcNearbyAccess *found)
{
    g_autoptr(GArray) decoded = g_array_new(FALSE, FALSE, sizeof(Step));
    int at = decode(code, pc, decoded);
    const Step *steps = (const Step *)decoded->data;
    guint count = 0, changed = 0;
    for (int i = at - 1; i >= 0 && i >= at - LOOKS_BACK && steps[i].is_plain; i--) {
        changed |= steps[i].changes;
        if (resolve(&steps[i], changed, pc, registers, &found[count]))
            found[count++].is_atomic = steps[i].is_atomic && i == at - 1;
    }
    changed = 0;
    for (int i = at; at >= 0 && i < MIN(at + LOOKS_AHEAD, (int)decoded->len) && steps[i].is_plain;
         i++) {
        if (resolve(&steps[i], changed, pc, registers, &found[count]))
            found[count++].is_atomic = steps[i].is_atomic && i == at;
        changed |= steps[i].changes;
    }
    return count;
}
