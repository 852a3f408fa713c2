#include "lib/depend/path.h"

#include <string.h>

typedef struct {
    TcTrail *trail;
    TcPath *path;
    const TcOperation *operation;
} Step;

static const TcValue *unknown(const TcTrail *trail, gint64 number)
{
    return tc_value(trail->values, TC_VALUE_UNKNOWN, number, NULL, NULL);
}

static const TcValue *opaque(Step step, const char *name, const TcValue *first,
                             const TcValue *second)
{
    return tc_value(step.trail->values, TC_VALUE_OPAQUE, g_quark_from_string(name), first, second);
}

/* A check of bounds jumps over its error, and that does not begin a statement. */
static const TcOperation *start_of_statement(const TcFunction *function, const TcOperation *at)
{
    enum { MOST_CHECKS = 16 };
    at = tc_function_block_start(function, at);
    for (int i = 0; i < MOST_CHECKS && at > function->operations && at[-1].step == TC_STEP_TRAP;
         i++) {
        const TcOperation *error = tc_function_block_start(function, at - 1);
        if (error == function->operations || error[-1].step != TC_STEP_BRANCH ||
            error[-1].target != at->address)
            break;
        at = tc_function_block_start(function, error - 1);
    }
    return at;
}

TcPath tc_path_start(TcTrail *trail)
{
    enum { LONGEST_LEAD = 400 }; /* instructions; starting late only loses equalities */
    const TcOperation *start = start_of_statement(trail->function, trail->load);
    TcPath path = {.next = trail->load - MIN(trail->load - start, LONGEST_LEAD),
                   .compared = {unknown(trail, TC_FLAGS), unknown(trail, TC_FLAGS)},
                   .orders = TC_ANY_ORDER};
    for (int i = 0; i < TC_FLAGS; i++)
        path.registers[i] = unknown(trail, i);
    return path;
}

gboolean tc_trail_is_temporary(const TcTrail *trail, const TcValue *address, gint64 *offset)
{
    if (address->kind != TC_VALUE_COMBINED || address->number != TC_SUM ||
        address->first != unknown(trail, TC_RBP) || address->second->kind != TC_VALUE_CONSTANT)
        return FALSE;
    *offset = address->second->number;
    return !tc_function_variable_at(trail->function, *offset);
}

static const TcValue *address_of(Step step, const TcOperand *operand)
{
    TcValues *values = step.trail->values;
    const TcValue *address = tc_value_constant(values, operand->value);
    if (operand->base != TC_NO_REGISTER)
        address = tc_value_combine(values, TC_SUM, step.path->registers[operand->base], address);
    if (operand->index == TC_NO_REGISTER)
        return address;
    return tc_value_combine(values, TC_SUM, address,
                            tc_value_combine(values, TC_PRODUCT,
                                             step.path->registers[operand->index],
                                             tc_value_constant(values, operand->scale)));
}

static const TcValue *stored_at(const TcPath *path, const TcValue *address)
{
    for (guint i = path->store_count; i-- > 0;)
        if (path->stores[i].address == address)
            return path->stores[i].value;
    return NULL;
}

static const TcValue *load(Step step, const TcValue *address)
{
    TcTrail *trail = step.trail;
    if (address->kind == TC_VALUE_REFERENCE)
        return tc_value_combine(trail->values, (TcShape)address->number, load(step, address->first),
                                load(step, address->second));
    trail->escapes |= address->shape != TC_UNRELATED;
    if (address == trail->address) {
        g_array_append_val(trail->covered, step.operation->address);
        trail->escapes |= step.path->called;
        return step.path->result ? step.path->result
                                 : tc_value(trail->values, TC_VALUE_FOLLOWED, 0, NULL, NULL);
    }
    const TcValue *known = stored_at(step.path, address);
    if (known)
        return known;
    TcValue *loaded = (TcValue *)tc_value(trail->values, TC_VALUE_LOAD, 0, address, NULL);
    loaded->loaded_at = step.operation->address;
    return loaded;
}

/* GCC reads such a variable only from the temporaries that hold its parts. */
static gboolean copies_complex_part(Step step)
{
    const TcOperand *memory = step.operation->memory;
    const TcVariable *variable = memory->base == TC_RBP
                                     ? tc_function_variable_at(step.trail->function, memory->value)
                                     : NULL;
    return variable && variable->is_complex && !variable->is_array && step.trail->address &&
           tc_trail_is_temporary(step.trail, step.trail->address, &(gint64){0});
}

static void store(Step step, const TcValue *address, const TcValue *value)
{
    TcTrail *trail = step.trail;
    TcPath *path = step.path;
    if (address == trail->address) {
        g_array_append_val(trail->covered, step.operation->address);
        path->result = value;
        return;
    }
    if (copies_complex_part(step))
        g_array_append_val(trail->covered, step.operation->address);
    else if (!tc_trail_is_temporary(trail, address, &(gint64){0}))
        trail->escapes |= address->shape || value->shape || path->orders != TC_ANY_ORDER;
    else if (step.operation->operands[1].kind == TC_REGISTER &&
             step.operation->operands[1].base >= 0)
        path->spilled |= TC_BIT(step.operation->operands[1].base);
    if (path->store_count == TC_MOST_PATH_STORES) {
        trail->escapes |= path->stores[0].value->shape != TC_UNRELATED;
        memmove(path->stores, path->stores + 1, --path->store_count * sizeof *path->stores);
    }
    path->stores[path->store_count].address = address;
    path->stores[path->store_count++].value = value;
}

static const TcValue *read_operand(Step step, guint index)
{
    const TcOperand *operand = &step.operation->operands[index];
    if (operand->kind == TC_MEMORY)
        return load(step, address_of(step, operand));
    if (operand->kind != TC_REGISTER || operand->base == TC_NO_REGISTER)
        return tc_value_constant(step.trail->values, operand->value);
    const TcValue *value = step.path->registers[operand->base];
    gboolean truncates =
        value->shape && value->kind != TC_VALUE_TRUTH && operand->size < step.trail->size;
    return truncates ? opaque(step, "truncate", value, NULL) : value;
}

static void set_register(TcPath *path, int number, const TcValue *value)
{
    if (number == TC_NO_REGISTER || number == TC_RBP)
        return;
    path->registers[number] = value;
    path->spilled &= ~TC_BIT(number);
}

static void write_first(Step step, const TcValue *value)
{
    const TcOperand *operand = &step.operation->operands[0];
    if (operand->kind == TC_MEMORY)
        store(step, address_of(step, operand), value);
    else
        set_register(step.path, operand->base, value);
}

static void compare(TcPath *path, const TcValue *first, const TcValue *second)
{
    path->compared[0] = first;
    path->compared[1] = second;
    path->compared_floats = FALSE;
}

/* The orders for which a jump, cmov or set with this ending acts; 0 for parity and overflow. */
static guint orders_of(const char *ending)
{
    gboolean negated = ending[0] == 'n';
    ending += negated;
    guint orders = (strpbrk(ending, "ag") ? TC_GREATER : 0) |
                   (strpbrk(ending, "bls") ? TC_LESS : 0) | (strchr(ending, 'e') ? TC_EQUAL : 0);
    return orders && negated ? orders ^ TC_ANY_ORDER : orders;
}

static const TcValue *condition(Step step, const char *ending)
{
    const TcValue *first = step.path->compared[0], *second = step.path->compared[1];
    guint orders = orders_of(ending);
    step.trail->is_unsigned |=
        (first->shape || second->shape) && strpbrk(ending, "ab") && !step.path->compared_floats;
    if (!orders)
        return opaque(step, ending, first, second);
    if (first->kind == TC_VALUE_TRUTH && tc_value_is(second, 0)) {
        orders = (orders & TC_GREATER ? first->number : 0) |
                 (orders & TC_EQUAL ? first->number ^ TC_ANY_ORDER : 0);
        second = first->second;
        first = first->first;
    }
    return tc_value(step.trail->values, TC_VALUE_TRUTH, orders, first, second);
}

/* Splits a path on `truth`: `path` is the one where it holds. */
static void fork_on(Step step, const TcValue *truth, TcPath *other)
{
    *other = *step.path;
    if (!truth->shape)
        return;
    gboolean swapped = truth->second->shape == TC_SAME;
    const TcValue *own = swapped ? truth->second : truth->first,
                  *rival = swapped ? truth->first : truth->second;
    guint orders = (guint)truth->number;
    if (swapped)
        orders = (orders & TC_EQUAL) | (orders & TC_LESS) << 2 | (orders & TC_GREATER) >> 2;
    step.trail->escapes |= truth->kind != TC_VALUE_TRUTH || own->shape != TC_SAME || rival->shape ||
                           (step.trail->rival && step.trail->rival != rival);
    step.trail->rival = rival;
    step.path->orders &= orders;
    other->orders &= ~orders;
}

static gboolean is_among(const char *word, const char *words)
{
    gsize length = strlen(word);
    for (const char *at = words; length && (at = strstr(at, word)); at++)
        if ((at == words || at[-1] == ' ') && (!at[length] || at[length] == ' '))
            return TRUE;
    return FALSE;
}

/* The result of a library function that has no effects, or NULL. Sets the register that gets it. */
static const TcValue *pure_call(Step step, const char *callee, int *result)
{
    const TcValue *const *in = step.path->registers, *x = in[TC_XMM0], *y = in[TC_XMM0 + 1];
    TcValues *values = step.trail->values;
    *result = TC_XMM0;
    if (is_among(callee, "fmax fmaxf _ZSt4fmaxff"))
        return tc_value_combine(values, TC_MAXIMUM, x, y);
    if (is_among(callee, "fmin fminf _ZSt4fminff"))
        return tc_value_combine(values, TC_MINIMUM, x, y);
    if (is_among(callee, "fabs fabsf sqrt sqrtf exp expf log logf sin sinf cos cosf _ZSt3absd "
                         "_ZSt3absf _ZSt4fabsf _ZSt4sqrtf"))
        return opaque(step, callee, x, NULL);
    if (is_among(callee, "pow powf hypot hypotf cabs"))
        return opaque(step, callee, x, y);
    *result = TC_RAX;
    if (is_among(callee, "abs labs llabs"))
        return opaque(step, callee, in[TC_RDI], NULL);
    if (g_str_has_prefix(callee, "_ZSt3max") || g_str_has_prefix(callee, "_ZSt3min"))
        return tc_value(values, TC_VALUE_REFERENCE,
                        strstr(callee, "3max") ? TC_MAXIMUM : TC_MINIMUM, in[TC_RDI], in[TC_RSI]);
    return NULL;
}

static void call(Step step)
{
    TcPath *path = step.path;
    int result_register;
    const char *callee = step.operation->callee;
    const TcValue *result = pure_call(step, callee ? callee : "", &result_register);
    for (int i = 0; i < TC_FLAGS; i++) {
        if (!result && TC_BIT(i) & TC_ARGUMENT_REGISTERS & ~path->spilled)
            step.trail->escapes |= path->registers[i]->shape != TC_UNRELATED;
        if (TC_BIT(i) & TC_CLOBBERED_REGISTERS)
            set_register(path, i, unknown(step.trail, (gint64)step.operation->address << 8 | i));
    }
    if (result)
        set_register(path, result_register, result);
    step.trail->escapes |= !result && path->orders != TC_ANY_ORDER;
    path->called |= !result && step.trail->address;
}

static gboolean do_arithmetic(Step step)
{
    static const struct {
        const char *names;
        TcShape how;
        gboolean inverts;
    } table[] = {{"add addsd addss inc dec", TC_SUM, FALSE},
                 {"sub subsd subss", TC_SUM, TRUE},
                 {"imul mulsd mulss", TC_PRODUCT, FALSE},
                 {"divsd divss", TC_PRODUCT, TRUE},
                 {"and", TC_BIT_AND, FALSE},
                 {"or", TC_BIT_OR, FALSE},
                 {"xor", TC_BIT_XOR, FALSE},
                 {"maxsd maxss", TC_MAXIMUM, FALSE},
                 {"minsd minss", TC_MINIMUM, FALSE}};
    const TcOperation *operation = step.operation;
    TcValues *values = step.trail->values;
    gsize row = 0;
    while (row < G_N_ELEMENTS(table) && !is_among(operation->name, table[row].names))
        row++;
    if (row == G_N_ELEMENTS(table) || (operation->count == 1 && table[row].how != TC_SUM))
        return FALSE;
    const TcValue *first = read_operand(step, operation->count == 3),
                  *second =
                      operation->count == 1
                          ? tc_value_constant(values, tc_operation_is(operation, "inc") ? 1 : -1)
                          : read_operand(step, operation->count - 1);
    const TcValue *result;
    if (tc_operation_is(operation, "sub") && second->kind == TC_VALUE_CONSTANT)
        result = tc_value_combine(values, TC_SUM, first,
                                  tc_value_constant(values, (gint64)(0 - (guint64)second->number)));
    else if (table[row].inverts)
        result = tc_value(values, TC_VALUE_INVERTED, table[row].how, first, second);
    else if (tc_operation_is(operation, "and") && first->shape == TC_SAME &&
             tc_value_is(second, 1) && step.trail->size == 1)
        result = first; /* how clang reads a bool */
    else
        result = tc_value_combine(values, table[row].how, first, second);
    write_first(step, result);
    if (tc_operation_is(operation, "sub"))
        compare(step.path, first, second);
    else if (operation->writes & TC_BIT(TC_FLAGS))
        compare(step.path, result, tc_value_constant(values, 0));
    return TRUE;
}

/* Its results are some function of all that it reads. */
static void do_other(Step step)
{
    const TcOperation *operation = step.operation;
    const TcValue *result = opaque(step, operation->name, NULL, NULL);
    for (guint i = !operation->reads_first; i < operation->count; i++)
        result = opaque(step, "", result, read_operand(step, i));
    for (int i = 0; i < TC_FLAGS; i++)
        if (operation->reads & TC_BIT(i) && i != TC_RSP)
            result = opaque(step, "", result, step.path->registers[i]);
    if (operation->reads & TC_BIT(TC_FLAGS))
        result = opaque(step, "", result, condition(step, "e"));
    /* The x87 stack and pushed words are not followed, so nothing is known of what leaves them. */
    if (operation->name[0] == 'f' || is_among(operation->name, "push pop")) {
        step.trail->escapes |= result->shape != TC_UNRELATED;
        result = unknown(step.trail, (gint64)operation->address << 8);
    }
    if (operation->stores)
        write_first(step, result);
    for (int i = 0; i < TC_FLAGS; i++)
        if (operation->writes & TC_BIT(i))
            set_register(step.path, i, i == TC_RDX ? opaque(step, "high", result, NULL) : result);
    if (operation->operands[0].kind == TC_REGISTER && operation->operands[0].base == TC_RDX &&
        operation->writes & TC_BIT(TC_RDX))
        set_register(step.path, TC_RDX, result);
    if (operation->writes & TC_BIT(TC_FLAGS))
        compare(step.path, result, result);
}

/* clang writes fmax with masks that choose between the maximum and what a NaN would give. */
static gboolean choose_number(Step step)
{
    const TcOperation *operation = step.operation;
    const TcValue *zero = tc_value_constant(step.trail->values, 0);
    if (g_str_has_prefix(operation->name, "cmpunord")) {
        write_first(step, zero);
        return TRUE;
    }
    gboolean masks = is_among(operation->name, "pand andpd andps"),
             inverts = is_among(operation->name, "pandn andnpd andnps");
    if (operation->count != 2 || operation->memory ||
        !(masks || inverts || is_among(operation->name, "por orpd orps")))
        return FALSE;
    const TcValue *first = read_operand(step, 0), *second = read_operand(step, 1);
    if (first != zero && (second != zero || inverts))
        return FALSE;
    write_first(step, masks ? zero : first == zero ? second : first);
    return TRUE;
}

static void do_plain(Step step)
{
    const TcOperation *operation = step.operation;
    const TcValue *zero = tc_value_constant(step.trail->values, 0);
    if (is_among(operation->name,
                 "mov movabs movzx movsx movsxd movsd movss movq movd movapd movaps "
                 "cvtss2sd cvtsd2ss")) {
        write_first(step, read_operand(step, operation->count - 1));
    } else if (tc_operation_is(operation, "lea")) {
        const TcValue *address = address_of(step, operation->memory),
                      *held = stored_at(step.path, address);
        step.trail->escapes |= held && held->shape;
        write_first(step, address);
    } else if (strstr(operation->name, "xor") && !operation->reads_first && operation->count == 2) {
        write_first(step, zero);
    } else if (is_among(operation->name, "cmp comisd comiss ucomisd ucomiss")) {
        compare(step.path, read_operand(step, 0), read_operand(step, 1));
        step.path->compared_floats = !tc_operation_is(operation, "cmp");
    } else if (tc_operation_is(operation, "test")) {
        const TcValue *first = read_operand(step, 0), *second = read_operand(step, 1);
        gboolean is_whole =
            first == second ||
            (tc_value_is(second, 1) && (first->kind == TC_VALUE_TRUTH || step.trail->size == 1));
        compare(step.path, is_whole ? first : opaque(step, "test", first, second), zero);
    } else if (is_among(operation->name, "andpd andps pand") && operation->count == 2 &&
               read_operand(step, 0) != zero && read_operand(step, 1) != zero) {
        const TcValue *first = read_operand(step, 0), *second = read_operand(step, 1);
        write_first(step, opaque(step, "mask", MIN(first, second), MAX(first, second)));
    } else if (g_str_has_prefix(operation->name, "set")) {
        write_first(step, condition(step, operation->name + strlen("set")));
    } else if (!is_among(operation->name, "cdqe cwde nop endbr64") && !do_arithmetic(step) &&
               !choose_number(step)) {
        do_other(step);
    }
}

static gboolean move_if(Step step, TcPath *other)
{
    const TcValue *truth = condition(step, step.operation->name + strlen("cmov")),
                  *value = read_operand(step, 1);
    if (truth->shape)
        fork_on(step, truth, other);
    else
        value = opaque(step, "cmov", truth, opaque(step, "", read_operand(step, 0), value));
    write_first(step, value);
    return truth->shape != TC_UNRELATED;
}

/* As after a failed check of bounds. */
static gboolean is_dead_end(const TcOperation *at)
{
    while (at->step <= TC_STEP_CALL)
        at++;
    return at->step == TC_STEP_TRAP;
}

static void take_address(Step step)
{
    TcTrail *trail = step.trail;
    trail->address = address_of(step, step.operation->memory);
    trail->size = step.operation->memory->size;
    if (trail->address->kind == TC_VALUE_REFERENCE)
        trail->address = trail->second_choice ? trail->address->second : trail->address->first;
}

gboolean tc_path_step(TcTrail *trail, TcPath *path, TcPath *other)
{
    const TcOperation *operation = path->next++;
    Step step = {trail, path, operation};
    if (operation == trail->load)
        take_address(step);
    if (operation->step == TC_STEP_CALL) {
        call(step);
    } else if (operation->step == TC_STEP_RETURN || operation->step == TC_STEP_TRAP) {
        trail->escapes = TRUE;
    } else if (tc_operation_is(operation, "jp")) {
        return FALSE; /* no reduction keeps its meaning for a NaN */
    } else if (tc_operation_jumps(operation)) {
        const TcOperation *target = tc_function_operation(trail->function, operation->target);
        const TcValue *truth = condition(step, operation->name + 1);
        if (operation->step == TC_STEP_BRANCH && target && !truth->shape &&
            (is_dead_end(path->next) || is_dead_end(target))) {
            path->next = is_dead_end(target) ? path->next : target;
            return FALSE;
        }
        if (operation->step == TC_STEP_BRANCH)
            fork_on(step, truth, other);
        trail->escapes |= !target || target <= operation;
        path->next = target ? target : operation;
        return operation->step == TC_STEP_BRANCH;
    } else if (g_str_has_prefix(operation->name, "cmov")) {
        return move_if(step, other);
    } else {
        do_plain(step);
    }
    return FALSE;
}
