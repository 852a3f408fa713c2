/* The loops that the compiler has vectorised. */
#include "lib/binary/code.h"

#include "lib/binary/function.h"

#include <string.h>

typedef struct {
    guint64 store, sum; /* the address of one that stores a vector, and adds integers; or 0 */
    guint vector_bytes;
    gboolean is_packed, is_scalar; /* it works on vectors; it calls, or works on single reals */
} Work;

static void note_work(const TcInstruction *instruction, csh decoder, const cs_insn *decoded,
                      gpointer data)
{
    (void)decoder;
    static GRegex *arithmetic;
    if (!arithmetic)
        arithmetic =
            g_regex_new("^v?(add|sub|mul|div|sqrt|min|max|fn?m(add|sub)\\d+)[ps][sd]$", 0, 0, NULL);
    Work *work = data;
    work->is_scalar |= instruction->step == TC_STEP_CALL;
    if (!decoded || !decoded->detail->x86.op_count)
        return;
    const char *name = decoded->mnemonic;
    const cs_x86_op *target = decoded->detail->x86.operands;
    gboolean is_real = g_regex_match(arithmetic, name, 0, NULL);
    work->is_scalar |= is_real && name[strlen(name) - 2] == 's';
    if (strstr(name, "padd")) {
        work->sum = instruction->address;
        work->vector_bytes = MAX(work->vector_bytes, target->size);
    }
    work->is_packed |= is_real || work->sum;
    if (target->type == X86_OP_MEM && target->size >= TC_PLAIN_VECTOR_BYTES &&
        (target->mem.base != X86_REG_RSP || target->mem.index)) {
        work->store = instruction->address;
        work->vector_bytes = MAX(work->vector_bytes, target->size);
    }
}

/* For each of the routine's loops, that of its own instructions. The caller frees the array. */
static Work *work_of_loops(TcBinary *binary, const TcMachineFunction *routine,
                           const gboolean *wanted)
{
    Work *works = g_new0(Work, routine->loops->all->len);
    for (guint i = 0; i < routine->instructions->len; i++) {
        const TcBinaryLoop *loop = routine->loops->innermost[i];
        if (loop && wanted[loop->index])
            tc_machine_instruction_visit(binary,
                                         &g_array_index(routine->instructions, TcInstruction, i),
                                         note_work, &works[loop->index]);
    }
    return works;
}

static gboolean has_scalar_copy(const TcMachineFunction *routine, const Work *works,
                                const gboolean *holds_another, guint index)
{
    const TcLoopPlace *place = &routine->places[index];
    for (guint i = 0; i < routine->loops->all->len; i++)
        if (!holds_another[i] && routine->places[i].owner == place->owner &&
            routine->places[i].position.line == place->position.line &&
            (works[i].is_scalar || !works[i].store))
            return TRUE;
    return FALSE;
}

GArray *tc_binary_vector_loops(TcBinary *binary, guint64 address, guint first, guint last)
{
    GArray *found = g_array_new(FALSE, FALSE, sizeof(TcVectorLoop));
    TcMachineFunction *routine = tc_machine_function_at(binary, address);
    if (!routine || !routine->unit)
        return found;
    tc_machine_function_analyze(binary, routine);
    tc_machine_function_place_loops(binary, routine);
    if (!routine->places)
        return found;
    TcInstance *owner = tc_instance_at(routine->instances->pdata[0], address);
    const GPtrArray *loops = routine->loops->all;
    g_autofree gboolean *is_inside = g_new0(gboolean, loops->len),
                        *holds_another = g_new0(gboolean, loops->len);
    g_autofree guint *lines = g_new0(guint, loops->len); /* in the source of `owner` */
    for (guint i = 0; i < loops->len; i++) {
        const TcBinaryLoop *parent = ((const TcBinaryLoop *)loops->pdata[i])->parent;
        if (parent)
            holds_another[parent->index] = TRUE;
        TcInstance *callee = routine->places[i].owner;
        lines[i] = callee == owner ? routine->places[i].position.line : 0;
        for (; callee && callee != owner; callee = callee->parent)
            lines[i] = callee->parent == owner ? tc_instance_call(callee).line : 0;
        is_inside[i] = first <= lines[i] && lines[i] <= last;
    }
    g_autofree Work *works = work_of_loops(binary, routine, is_inside);
    for (guint i = 0; i < loops->len; i++) {
        const TcBinaryLoop *parent = ((const TcBinaryLoop *)loops->pdata[i])->parent;
        /* A loop around another is vectorised only if that one works on its vectors. */
        if (parent)
            works[parent->index].is_scalar |= works[i].is_scalar || !works[i].is_packed;
        guint64 at = works[i].store || holds_another[i] ? works[i].store : works[i].sum;
        if (!at || works[i].is_scalar)
            continue;
        gboolean is_in_callee = routine->places[i].owner != owner;
        guint line = tc_instance_position(owner, routine->unit, at).line;
        TcVectorLoop one = {routine->places[i].position.line,
                            is_in_callee || line < lines[i] || line > last ? lines[i] : line,
                            works[i].vector_bytes,
                            is_in_callee,
                            routine->die && tc_function_needs_known_count(routine->die),
                            !holds_another[i] && has_scalar_copy(routine, works, holds_another, i),
                            !works[i].store};
        g_array_append_val(found, one);
    }
    return found;
}
