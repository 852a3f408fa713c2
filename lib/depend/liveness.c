#include "lib/depend/liveness.h"

typedef enum { PASSES, READS, KILLS } Effect;
typedef Effect Judge(const TcOperation *operation, const void *question);

static gboolean is_read_from(const TcFunction *function, const TcOperation *start, Judge *judge,
                             const void *question)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) waiting = g_ptr_array_new();
    g_ptr_array_add(waiting, (gpointer)start);
    while (waiting->len) {
        const TcOperation *at = g_ptr_array_steal_index(waiting, waiting->len - 1);
        for (; at->step != TC_STEP_TRAP && g_hash_table_add(seen, (gpointer)at); at++) {
            Effect effect = judge(at, question);
            const TcOperation *target = tc_function_operation(function, at->target);
            gboolean jumps = effect == PASSES && tc_operation_jumps(at);
            if (effect == READS || (jumps && !target && !at->is_switch))
                return TRUE;
            if (jumps && target)
                g_ptr_array_add(waiting, (gpointer)target);
            for (guint i = 0; jumps && at->is_switch && i < function->count; i++)
                if (function->operations[i].is_case)
                    g_ptr_array_add(waiting, &function->operations[i]);
            if (effect == KILLS || at->step == TC_STEP_JUMP || at->step == TC_STEP_RETURN)
                break;
        }
    }
    return FALSE;
}

/* Code that is not position-independent also has addresses as constants and displacements. */
static gboolean may_hold_address(const TcOperation *operation, const TcOperand *operand, int base)
{
    enum { LOWEST_FIXED_ADDRESS = 0x200000 };
    if (operand->kind == TC_MEMORY && operand->base == base)
        return TRUE;
    return base == TC_NO_REGISTER && operand->kind != TC_REGISTER &&
           operation->address >= LOWEST_FIXED_ADDRESS;
}

/* GCC finds an element of an array of records so, with the array's offset in other instructions. */
static gboolean adds_frame_pointer(const TcOperation *operation)
{
    return operation->operands[1].kind == TC_REGISTER && operation->operands[1].base == TC_RBP &&
           tc_operation_is(operation, "add");
}

gboolean tc_operation_names(const TcOperation *operation, TcSlot slot)
{
    if (slot.is_indexed && adds_frame_pointer(operation))
        return TRUE;
    for (guint i = 0; i < operation->count && operation->step == TC_STEP_PLAIN; i++) {
        const TcOperand *operand = &operation->operands[i];
        if (operand->value >= slot.low && operand->value < slot.high &&
            may_hold_address(operation, operand, slot.base))
            return TRUE;
    }
    return FALSE;
}

gboolean tc_code_names(const TcOperation *first, const TcOperation *last, TcSlot slot)
{
    for (; first <= last; first++)
        if (tc_operation_names(first, slot))
            return TRUE;
    return FALSE;
}

typedef struct {
    TcSlot slot;
    const TcOperation *barrier;
} SlotQuestion;

static Effect judge_slot(const TcOperation *operation, const void *data)
{
    const SlotQuestion *question = data;
    if (operation == question->barrier)
        return KILLS;
    if (!tc_operation_names(operation, question->slot))
        return PASSES;
    if (operation->loads || !operation->stores)
        return READS;
    const TcOperand *memory = operation->memory;
    return memory->index == TC_NO_REGISTER && memory->value == question->slot.low &&
                   memory->value + memory->size >= question->slot.high
               ? KILLS
               : PASSES;
}

gboolean tc_slot_is_live(const TcFunction *function, const TcOperation *start, TcSlot slot,
                         const TcOperation *barrier)
{
    return is_read_from(function, start, judge_slot, &(SlotQuestion){slot, barrier});
}

typedef struct {
    const TcFunction *function;
    const TcOperation *start;
    guint64 bit;
} RegisterQuestion;

static gboolean encloses(const RegisterQuestion *question, const TcOperation *call)
{
    const TcFunction *function = question->function;
    const TcOperation *last = question->start - 1;
    if (call < last || tc_function_block_start(function, call) > last ||
        (call->callee && g_str_has_prefix(call->callee, "threadcast_")))
        return FALSE;
    return tc_function_position(function, call) <= tc_function_position(function, last);
}

static Effect judge_register(const TcOperation *operation, const void *data)
{
    const RegisterQuestion *question = data;
    if (operation->reads & question->bit)
        return READS;
    if (operation->step == TC_STEP_RETURN)
        return question->function->result_registers & question->bit ? READS : KILLS;
    if (operation->step == TC_STEP_CALL && question->bit & TC_CLOBBERED_REGISTERS)
        return question->bit & TC_ARGUMENT_REGISTERS && encloses(question, operation) ? READS
                                                                                      : KILLS;
    if (tc_operation_jumps(operation) && !operation->target)
        return KILLS; /* a switch, which is a statement of its own */
    return operation->writes & question->bit ? KILLS : PASSES;
}

gboolean tc_register_is_live(const TcFunction *function, const TcOperation *start, int number)
{
    return is_read_from(function, start, judge_register,
                        &(RegisterQuestion){function, start, TC_BIT(number)});
}
