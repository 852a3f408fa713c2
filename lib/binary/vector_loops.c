/* The loops that the compiler has vectorised. */
#include "lib/binary/code.h"

#include "lib/binary/function.h"

#include <string.h>

typedef struct {
    guint64 address; /* of a store of a vector or, if it has none, of other work on one */
    gboolean stores, has_scalar_reals;
    guint vector_bytes, element_bytes;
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
    if (!decoded || !decoded->detail->x86.op_count)
        return;
    const char *name = decoded->mnemonic;
    const cs_x86_op *target = decoded->detail->x86.operands;
    gboolean is_real = g_regex_match(arithmetic, name, 0, NULL),
             is_scalar = is_real && name[strlen(name) - 2] == 's',
             stores = target->type == X86_OP_MEM && target->size >= TC_PLAIN_VECTOR_BYTES &&
                      (target->mem.base != X86_REG_RSP || target->mem.index);
    work->has_scalar_reals |= is_scalar;
    if (is_real && !is_scalar && g_str_has_suffix(name, "d"))
        work->element_bytes = sizeof(double);
    if (stores || (!work->stores && ((is_real && !is_scalar) || strstr(name, "padd"))))
        work->address = instruction->address;
    work->stores |= stores;
    if (work->address == instruction->address)
        work->vector_bytes = MAX(work->vector_bytes, target->size);
}

static gboolean holds_another(const TcBinaryLoops *loops, const TcBinaryLoop *loop)
{
    for (guint i = 0; i < loop->index; i++)
        if (((const TcBinaryLoop *)loops->all->pdata[i])->parent == loop)
            return TRUE;
    return FALSE;
}

static Work work_of(TcBinary *binary, const TcMachineFunction *routine, const TcBinaryLoop *loop)
{
    const GArray *all = routine->instructions;
    Work work = {.element_bytes = sizeof(float)};
    for (guint i = tc_instructions_find(all, loop->low);
         i < all->len && g_array_index(all, TcInstruction, i).address < loop->high; i++)
        if (routine->loops->innermost[i] == loop)
            tc_machine_instruction_visit(binary, &g_array_index(all, TcInstruction, i), note_work,
                                         &work);
    return work;
}

GArray *tc_binary_vector_loops(TcBinary *binary, guint64 address, guint first, guint last)
{
    GArray *found = g_array_new(FALSE, FALSE, sizeof(TcVectorLoop));
    TcMachineFunction *routine = tc_machine_function_at(binary, address);
    if (!routine || !routine->unit)
        return found;
    tc_machine_function_analyze(binary, routine);
    tc_machine_function_place_loops(binary, routine);
    TcInstance *owner =
        routine->places ? tc_instance_at(routine->instances->pdata[0], address) : NULL;
    g_autoptr(GHashTable) scalar_lines = g_hash_table_new(NULL, NULL);
    for (guint i = 0; owner && i < routine->loops->all->len; i++) {
        const TcBinaryLoop *loop = routine->loops->all->pdata[i];
        guint line = routine->places[i].position.line;
        if (routine->places[i].owner != owner || line < first || line > last ||
            holds_another(routine->loops, loop))
            continue;
        Work work = work_of(binary, routine, loop);
        if (!work.address || work.has_scalar_reals) {
            g_hash_table_add(scalar_lines, GUINT_TO_POINTER(line));
            continue;
        }
        TcVectorLoop one = {line, tc_instance_position(owner, routine->unit, work.address).line,
                            work.vector_bytes / work.element_bytes,
                            .needs_known_count =
                                routine->die && tc_function_needs_known_count(routine->die)};
        one.work_line = one.work_line < line || one.work_line > last ? line : one.work_line;
        g_array_append_val(found, one);
    }
    for (guint i = 0; i < found->len; i++) {
        TcVectorLoop *one = &g_array_index(found, TcVectorLoop, i);
        one->has_scalar_copy = g_hash_table_contains(scalar_lines, GUINT_TO_POINTER(one->line));
    }
    return found;
}
