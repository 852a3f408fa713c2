/* Constant propagation over one function. Looking back a few instructions would not do: optimisers
 * hoist a name's address out of its loop, and merge the calls of two branches into one. */
#include "lib/binary/x86_arguments.h"

#include "lib/binary/instructions.h"

enum { RAX, RCX, RDX, RSI, RDI, R8, R9, R10, R11, RBX, RBP, R12, R13, R14, R15, REGISTER_COUNT };
enum { NO_REGISTER = -1, MOST_PASSES = 32 };

#define BIT(index) (1U << (index))
#define CALLER_SAVED (BIT(RBX) - 1)
#define ALL_REGISTERS (BIT(REGISTER_COUNT) - 1)

/* The names of each register, widest first. */
enum { WIDTH_COUNT = 5 };
static const x86_reg spellings[REGISTER_COUNT][WIDTH_COUNT] = {
    [RAX] = {X86_REG_RAX, X86_REG_EAX, X86_REG_AX, X86_REG_AL, X86_REG_AH},
    [RCX] = {X86_REG_RCX, X86_REG_ECX, X86_REG_CX, X86_REG_CL, X86_REG_CH},
    [RDX] = {X86_REG_RDX, X86_REG_EDX, X86_REG_DX, X86_REG_DL, X86_REG_DH},
    [RBX] = {X86_REG_RBX, X86_REG_EBX, X86_REG_BX, X86_REG_BL, X86_REG_BH},
    [RSI] = {X86_REG_RSI, X86_REG_ESI, X86_REG_SI, X86_REG_SIL},
    [RDI] = {X86_REG_RDI, X86_REG_EDI, X86_REG_DI, X86_REG_DIL},
    [RBP] = {X86_REG_RBP, X86_REG_EBP, X86_REG_BP, X86_REG_BPL},
    [R8] = {X86_REG_R8, X86_REG_R8D, X86_REG_R8W, X86_REG_R8B},
    [R9] = {X86_REG_R9, X86_REG_R9D, X86_REG_R9W, X86_REG_R9B},
    [R10] = {X86_REG_R10, X86_REG_R10D, X86_REG_R10W, X86_REG_R10B},
    [R11] = {X86_REG_R11, X86_REG_R11D, X86_REG_R11W, X86_REG_R11B},
    [R12] = {X86_REG_R12, X86_REG_R12D, X86_REG_R12W, X86_REG_R12B},
    [R13] = {X86_REG_R13, X86_REG_R13D, X86_REG_R13W, X86_REG_R13B},
    [R14] = {X86_REG_R14, X86_REG_R14D, X86_REG_R14W, X86_REG_R14B},
    [R15] = {X86_REG_R15, X86_REG_R15D, X86_REG_R15W, X86_REG_R15B},
};

/* What one instruction does to the registers and to the flow of control. */
typedef struct {
    guint64 address, next;
    guint64 target; /* of a direct jump; otherwise 0 */
    guint64 value;  /* that `destination` gets, unless there is a `source` */
    guint clobbers;
    int destination, source;
    gboolean narrow; /* only 32 bits are moved */
    gboolean transfers, falls_through, is_padding;
} Step;

typedef struct {
    gboolean reached;
    guint known;
    guint64 values[REGISTER_COUNT];
} Registers;

static int register_index(unsigned name)
{
    for (int index = 0; name != X86_REG_INVALID && index < REGISTER_COUNT; index++)
        for (int width = 0; width < WIDTH_COUNT; width++)
            if (spellings[index][width] == name)
                return index;
    return NO_REGISTER;
}

static guint written_registers(csh capstone, const cs_insn *instruction)
{
    cs_regs read, written;
    uint8_t read_count, written_count;
    if (cs_regs_access(capstone, instruction, read, &read_count, written, &written_count))
        return ALL_REGISTERS;
    guint registers = 0;
    for (int i = 0; i < written_count; i++) {
        int index = register_index(written[i]);
        if (index != NO_REGISTER)
            registers |= BIT(index);
    }
    return registers;
}

static void describe_move(const cs_insn *instruction, Step *step)
{
    const cs_x86 *x86 = &instruction->detail->x86;
    const cs_x86_op *to = &x86->operands[0], *from = &x86->operands[1];
    if (x86->op_count != 2 || to->type != X86_OP_REG || to->size < sizeof(guint32))
        return;
    const gboolean moves = instruction->id == X86_INS_MOV || instruction->id == X86_INS_MOVABS;

    if (moves && from->type == X86_OP_IMM)
        step->value = (guint64)from->imm;
    else if (moves && from->type == X86_OP_REG && register_index(from->reg) != NO_REGISTER)
        step->source = register_index(from->reg);
    else if (instruction->id == X86_INS_LEA && from->mem.base == X86_REG_RIP)
        step->value = step->next + (guint64)from->mem.disp;
    else if (instruction->id == X86_INS_XOR && from->type == X86_OP_REG && from->reg == to->reg)
        step->value = 0;
    else
        return;
    step->destination = register_index(to->reg);
    step->narrow = to->size == sizeof(guint32);
}

static void add_step(const TcInstruction *instruction, csh decoder, const cs_insn *decoded,
                     gpointer steps)
{
    const TcStep kind = instruction->step;
    const gboolean calls = kind == TC_STEP_CALL,
                   jumps = kind == TC_STEP_JUMP || kind == TC_STEP_BRANCH;
    Step step = {.address = instruction->address,
                 .next = instruction->address + instruction->size,
                 .target = jumps ? instruction->target : 0,
                 .clobbers = ALL_REGISTERS,
                 .destination = NO_REGISTER,
                 .source = NO_REGISTER,
                 .transfers = calls || jumps,
                 .falls_through = kind != TC_STEP_JUMP && kind != TC_STEP_RETURN,
                 .is_padding = kind == TC_STEP_PADDING || kind == TC_STEP_TRAP};
    if (decoded) {
        step.clobbers = written_registers(decoder, decoded) | (calls ? CALLER_SAVED : 0);
        describe_move(decoded, &step);
    }
    g_array_append_val(steps, step);
}

/* Capstone lacks some recent instructions. From the first of those, at `sure_until`, the steps may
 * be out of phase with the real instructions for a while. */
static GArray *decode(const guint8 *code, gsize size, guint64 address, guint64 *sure_until)
{
    GArray *steps = g_array_new(FALSE, FALSE, sizeof(Step));
    *sure_until = G_MAXUINT64;
    for (gsize at = 0; at < size; at++) {
        at += tc_instructions_visit_x86(code + at, size - at, address + at, add_step, steps);
        if (at == size)
            break;
        *sure_until = MIN(*sure_until, address + at);
        add_step(&(TcInstruction){.address = address + at, .size = 1}, 0, NULL, steps);
    }
    return steps;
}

static void execute(const Step *step, Registers *registers)
{
    const gboolean copies = step->source != NO_REGISTER;
    const gboolean known = !copies || registers->known & BIT(step->source);
    const guint64 value = copies ? registers->values[step->source] : step->value;

    registers->known &= ~step->clobbers;
    if (step->destination == NO_REGISTER)
        return;
    registers->known &= ~BIT(step->destination);
    registers->known |= known ? BIT(step->destination) : 0;
    registers->values[step->destination] = step->narrow ? (guint32)value : value;
}

/* Keeps what two paths agree on. Returns whether `into` changed. */
static gboolean merge(Registers *into, const Registers *from)
{
    if (!from->reached)
        return FALSE;
    if (!into->reached) {
        *into = *from;
        return TRUE;
    }
    const guint before = into->known;
    into->known &= from->known;
    for (int index = 0; index < REGISTER_COUNT; index++)
        if (into->values[index] != from->values[index])
            into->known &= ~BIT(index);
    return into->known != before;
}

/* `labels` has the registers that jumps bring to each target. Returns whether those changed. */
static gboolean sweep(const GArray *steps, GHashTable *labels, TcX86Call *call,
                      const TcX86Call *calls_end)
{
    static const Registers unknown = {.reached = TRUE};
    Registers registers = unknown;
    gboolean after_jump = FALSE, changed = FALSE;

    for (guint i = 0; i < steps->len; i++) {
        const Step *step = &g_array_index(steps, Step, i);
        const Registers *label = g_hash_table_lookup(labels, &step->address);
        if (label)
            merge(&registers, label);
        else if (after_jump && !step->is_padding)
            registers = unknown; /* only a jump table leads here */
        after_jump = !step->falls_through || (after_jump && !label && step->is_padding);

        while (call < calls_end && call->returns_to < step->next)
            call++;
        if (call < calls_end && call->returns_to == step->next && step->transfers) {
            const guint both = BIT(RDI) | BIT(RSI);
            call->refuted = FALSE;
            call->constant = registers.reached && (registers.known & both) == both;
            call->rdi = registers.values[RDI];
            call->rsi = registers.values[RSI];
        }
        execute(step, &registers);
        if (step->target)
            changed |= merge(g_hash_table_lookup(labels, &step->target), &registers);
        if (!step->falls_through)
            registers.reached = FALSE;
    }
    return changed;
}

void tc_x86_find_arguments(const guint8 *code, gsize size, guint64 address, TcX86Call *calls,
                           gsize call_count)
{
    guint64 sure_until;
    g_autoptr(GArray) steps = decode(code, size, address, &sure_until);
    g_autoptr(GHashTable) labels = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, g_free);
    for (guint i = 0; i < steps->len; i++) {
        Step *step = &g_array_index(steps, Step, i);
        if (step->target)
            g_hash_table_insert(labels, &step->target, g_new0(Registers, 1));
    }
    for (gsize i = 0; i < call_count; i++)
        calls[i].refuted = calls[i].returns_to <= sure_until;

    for (int pass = 0; pass < MOST_PASSES; pass++)
        if (!sweep(steps, labels, calls, calls + call_count))
            return;
    for (gsize i = 0; i < call_count; i++)
        calls[i].constant = FALSE;
}
