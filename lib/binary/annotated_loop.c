/* How much a task annotation may have slowed the loop that it stands in. */
#include "lib/binary/code.h"

#include "lib/binary/function.h"

#include <string.h>

/* What a call of Fortran's annotation runs, on its shortest path. */
enum { STUB_INSTRUCTIONS = 16 };

typedef struct {
    guint users, ours;               /* instructions */
    guint real_bytes, operand_bytes; /* the narrowest; 0 for none */
    guint branches;                  /* the user's */
    gboolean multiplies_longs;       /* which in a loop over reals is only for a subscript */
    gboolean stores_elements, adds_reals;
    gboolean is_wide, is_scalar_only;
} Body;

/* Code that was inlined from our header counts as the annotation's. */
static guint line_at(TcBinary *binary, guint64 address)
{
    g_auto(TcLocation) location = tc_binary_locate(binary, address);
    return location.line;
}

static gboolean calls(TcBinary *binary, const TcInstruction *call, const char *prefix)
{
    const char *import = tc_machine_function_import(binary, call);
    const TcMachineFunction *callee =
        !import && call->target ? tc_machine_function_at(binary, call->target) : NULL;
    const char *name = callee ? callee->symbol : import;
    return name && g_str_has_prefix(name, prefix);
}

static guint narrower(guint known, guint bytes)
{
    return known && known < bytes ? known : bytes;
}

static void note_operands(const TcInstruction *instruction, csh decoder, const cs_insn *decoded,
                          gpointer data)
{
    (void)instruction, (void)decoder;
    Body *body = data;
    body->is_wide |= !decoded || decoded->mnemonic[0] == 'v';
    if (!decoded)
        return;
    const cs_x86 *x86 = &decoded->detail->x86;
    /* Before AVX-512 no vector instruction multiplies such numbers, and none divides integers. */
    body->multiplies_longs |=
        decoded->id == X86_INS_IMUL && x86->operands[0].size == sizeof(guint64);
    body->is_scalar_only |= x86->prefix[0] == X86_PREFIX_LOCK || decoded->id == X86_INS_DIV ||
                            decoded->id == X86_INS_IDIV;
    if (g_str_has_suffix(decoded->mnemonic, "sd") || g_str_has_suffix(decoded->mnemonic, "ss"))
        body->real_bytes =
            narrower(body->real_bytes,
                     g_str_has_suffix(decoded->mnemonic, "sd") ? sizeof(double) : sizeof(float));
    const cs_x86_op *target = x86->operands;
    body->adds_reals |= strstr(decoded->mnemonic, "adds") != NULL;
    body->stores_elements |=
        x86->op_count && target->type == X86_OP_MEM &&
        (target->mem.index || (target->mem.base != X86_REG_RSP && target->mem.base != X86_REG_RIP));
    for (int i = 0; decoded->id != X86_INS_LEA && i < x86->op_count; i++)
        if (x86->operands[i].type == X86_OP_MEM && x86->operands[i].mem.base != X86_REG_RSP)
            body->operand_bytes = narrower(body->operand_bytes, x86->operands[i].size);
}

/* Whether it leads straight to a call of the recorder, which few tasks make. */
static gboolean is_seldom_run(TcBinary *binary, const GArray *all, guint index)
{
    const TcInstruction *at = &g_array_index(all, TcInstruction, index),
                        *last = &g_array_index(all, TcInstruction, all->len - 1);
    while (at < last && at->step == TC_STEP_PLAIN)
        at++;
    return at->step == TC_STEP_CALL && calls(binary, at, "threadcast_");
}

typedef struct {
    gboolean addresses[X86_REG_ENDING], leaps[X86_REG_ENDING]; /* by register */
    gboolean is_packed;
} Steps;

static void note_steps(const TcInstruction *instruction, csh decoder, const cs_insn *decoded,
                       gpointer data)
{
    (void)instruction, (void)decoder;
    Steps *steps = data;
    if (!decoded)
        return;
    const cs_x86_op *operands = decoded->detail->x86.operands;
    steps->is_packed |= strstr(decoded->mnemonic, "addp") || strstr(decoded->mnemonic, "padd") ||
                        strstr(decoded->mnemonic, "mulp");
    if (decoded->id == X86_INS_ADD && operands[0].type == X86_OP_REG)
        steps->leaps[operands[0].reg] |=
            operands[1].type != X86_OP_IMM || operands[1].imm > TC_WIDE_VECTOR_BYTES;
    for (int i = 0; decoded->id != X86_INS_LEA && i < decoded->detail->x86.op_count; i++)
        if (operands[i].type == X86_OP_MEM)
            steps->addresses[operands[i].mem.base] = steps->addresses[operands[i].mem.index] = TRUE;
}

/* gcc vectorises the loop around one that goes down a column, across the columns. */
static gboolean goes_down_column(TcBinary *binary, const TcMachineFunction *routine,
                                 const TcBinaryLoop *loop)
{
    const GArray *all = routine->instructions;
    Steps steps = {0};
    for (guint i = tc_instructions_find(all, loop->low);
         i < all->len && g_array_index(all, TcInstruction, i).address < loop->high; i++)
        if (routine->loops->innermost[i] == loop)
            tc_machine_instruction_visit(binary, &g_array_index(all, TcInstruction, i), note_steps,
                                         &steps);
    for (int i = 0; i < X86_REG_ENDING; i++)
        if (steps.addresses[i] && steps.leaps[i])
            return !steps.is_packed;
    return FALSE;
}

/* False if the loop has a call of the user's, or any loop in it but one down a column. */
static gboolean read_body(TcBinary *binary, const TcMachineFunction *routine,
                          const TcBinaryLoop *loop, guint task_line, Body *body)
{
    const GArray *all = routine->instructions;
    const TcBinaryLoop *inner = NULL;
    for (guint i = tc_instructions_find(all, loop->low);
         i < all->len && g_array_index(all, TcInstruction, i).address < loop->high; i++) {
        const TcInstruction *at = &g_array_index(all, TcInstruction, i);
        const TcBinaryLoop *around = routine->loops->innermost[i];
        if (around && !inner && around->parent == loop && goes_down_column(binary, routine, around))
            inner = around;
        if (around && around != inner &&
            (around->parent == loop || (inner && around->parent == inner)))
            return FALSE;
        if (!around || (around != loop && around != inner) || at->step == TC_STEP_PADDING ||
            at->step == TC_STEP_JUMP || is_seldom_run(binary, all, i))
            continue;
        if (at->step == TC_STEP_CALL) {
            gboolean is_stub = calls(binary, at, "annotate_");
            if (!is_stub && !calls(binary, at, "__tls_get_addr"))
                return FALSE;
            body->ours += is_stub ? STUB_INSTRUCTIONS : 0;
        } else if (line_at(binary, at->address) == task_line) {
            body->ours++;
        } else {
            body->users++;
            body->branches += at->step == TC_STEP_BRANCH && around == loop;
            tc_machine_instruction_visit(binary, at, note_operands, body);
        }
    }
    return TRUE;
}

static TcAnnotatedLoop describe(const Body *body, guint line, Dwarf_Die *function)
{
    guint element = body->real_bytes      ? body->real_bytes
                    : body->operand_bytes ? body->operand_bytes
                                          : sizeof(float);
    /* Without masks, a choice that is still a branch can seldom be made for each lane. */
    gboolean chooses = body->branches > 1 && !body->is_wide;
    guint lanes = (body->is_wide ? TC_WIDE_VECTOR_BYTES : TC_PLAIN_VECTOR_BYTES) / element;
    gboolean only_sums = body->adds_reals && !body->stores_elements;
    gboolean is_scalar = (only_sums && function && tc_function_keeps_order_of_reals(function)) ||
                         body->is_scalar_only || (body->multiplies_longs && !body->real_bytes);
    return (TcAnnotatedLoop){(double)MAX(body->users, 1) / (MAX(body->users, 1) + body->ours),
                             is_scalar || chooses ? 1 : MAX(lanes, 1), line,
                             !is_scalar && function && tc_function_needs_known_count(function)};
}

/* Of the copies that the compiler made of the loop, the one that may gain most counts. */
TcAnnotatedLoop tc_binary_annotated_loop(TcBinary *binary, guint64 address, guint task_line)
{
    TcAnnotatedLoop found = {0};
    TcMachineFunction *routine = tc_machine_function_at(binary, address);
    if (!routine || !routine->unit)
        return found;
    tc_machine_function_analyze(binary, routine);
    tc_machine_function_place_loops(binary, routine);
    int begin = routine->places ? tc_instructions_find(routine->instructions, address) : -1;
    TcInstance *owner = begin < 0 ? NULL : tc_instance_at(routine->instances->pdata[0], address);
    for (guint i = 0; owner && i < routine->instructions->len; i++) {
        const TcInstruction *call = &g_array_index(routine->instructions, TcInstruction, i);
        const TcBinaryLoop *loop = routine->loops->innermost[i];
        if (call->step != TC_STEP_CALL || !loop || loop == routine->loops->innermost[begin] ||
            tc_instance_position(owner, routine->unit, call->address).line != task_line)
            continue;
        Body body = {0};
        if (!read_body(binary, routine, loop, task_line, &body))
            continue;
        TcAnnotatedLoop copy =
            describe(&body, routine->places[loop->index].position.line, routine->die);
        found = copy.lanes > found.lanes ? copy : found;
    }
    return found;
}
