/* References to procedures: which one is meant, and how each argument is passed. */
#include "lib/source/fortran/parser.h"

#include "lib/source/expression.h"
#include "lib/source/kind.h"
#include "lib/source/literal.h"

enum { LONGEST_INTERFACE_CHAIN = 16 };

Argument tcf_argument(Parser *p)
{
    gboolean is_by_value = tcf_accept(p, "%val");
    gboolean is_by_reference = tcf_accept(p, "%ref");
    if (!is_by_value && !is_by_reference)
        tcf_accept(p, "%");
    gboolean starts_with_name = g_ascii_isalpha(tcf_peek(p));
    TcNode *value = tcf_expression(p);
    return (Argument){.value = value,
                      .is_variable =
                          (starts_with_name || is_by_reference) && tc_node_is_place(value)};
}

GArray *tcf_arguments(Parser *p)
{
    GArray *arguments = g_array_new(FALSE, FALSE, sizeof(Argument));
    if (!tcf_accept(p, "(") || tcf_accept(p, ")"))
        return arguments;
    do {
        if (tcf_accept(p, "*") || tcf_accept(p, "&")) {
            tcf_add_side_exit(p);
            continue;
        }
        const char *keyword = tcf_accept_keyword(p);
        Argument argument = tcf_argument(p);
        argument.keyword = keyword;
        g_array_append_val(arguments, argument);
    } while (tcf_accept(p, ","));
    tcf_expect(p, ")");
    return arguments;
}

TcNode *tcf_pass(Parser *p, const Argument *argument, guint flags)
{
    return argument->is_variable ? tcf_address(p, argument->value, flags) : argument->value;
}

/* The procedure or the interface that says what its arguments are; or NULL. */
static Scope *signature_of(const Entity *entity)
{
    for (guint i = 0; entity && i < LONGEST_INTERFACE_CHAIN; i++) {
        if (entity->definition)
            return entity->definition->kind == SCOPE_TYPE ? NULL : entity->definition;
        gboolean is_binding =
            entity->scope->kind == SCOPE_TYPE && !(entity->attributes & IS_POINTER);
        const char *name = entity->interface ? entity->interface : is_binding ? entity->name : NULL;
        entity = name ? tcf_lookup(entity->scope, name) : NULL;
    }
    return NULL;
}

/* The argument for each of the signature's dummies, or NULL; NULL if they do not fit. */
static GPtrArray *associate(const Scope *signature, const GArray *arguments, const Argument *object,
                            const char *passed)
{
    const GPtrArray *dummies = signature->dummies;
    g_autoptr(GPtrArray) slots = g_ptr_array_new();
    g_ptr_array_set_size(slots, dummies->len);
    for (guint i = object ? 0 : 1, next = 0; i <= arguments->len; i++) {
        const Argument *argument = i ? &g_array_index(arguments, Argument, i - 1) : object;
        const char *keyword = i ? argument->keyword : passed;
        guint slot = keyword ? 0 : next;
        while (slot < dummies->len &&
               (slots->pdata[slot] ||
                (keyword && !tcf_is(keyword, ((Entity *)dummies->pdata[slot])->name))))
            slot++;
        if (slot == dummies->len)
            return NULL;
        slots->pdata[slot] = (gpointer)argument;
        next = keyword ? next : slot;
    }
    return g_steal_pointer(&slots);
}

typedef enum { MISMATCH, DOUBTFUL, ELEMENTAL_MATCH, MATCH } Match;

static Match match_argument(const Parser *p, const Entity *dummy, const TcNode *actual,
                            gboolean is_elemental)
{
    const TypeSpec *spec = tcf_spec_of(dummy), *record = tcf_record_of(p, actual);
    TcType type = actual->type;
    if ((dummy->attributes & IS_PROCEDURE) || type.kind == TC_KIND_POINTER)
        return dummy->attributes & (IS_PROCEDURE | IS_POINTER) && type.kind == TC_KIND_POINTER
                   ? MATCH
               : type.kind ? MISMATCH
                           : DOUBTFUL;
    if (!type.kind)
        return DOUBTFUL;
    gboolean takes_any_rank =
        dummy->bounds.statement &&
        g_str_has_prefix(dummy->bounds.statement->text + dummy->bounds.at, "..");
    Match rank = type.rank == dummy->rank || takes_any_rank ? MATCH
                 : is_elemental                             ? ELEMENTAL_MATCH
                                                            : MISMATCH;
    if (!spec->type.kind || !rank)
        return rank;
    if (type.kind != spec->type.kind)
        return MISMATCH;
    if (type.kind != TC_KIND_RECORD)
        return type.bytes == spec->type.bytes   ? rank
               : type.bytes && spec->type.bytes ? MISMATCH
                                                : DOUBTFUL;
    if (!record || !spec->record)
        return DOUBTFUL;
    const Scope *ancestor = record->record;
    while (ancestor && ancestor != spec->record && spec->is_polymorphic)
        ancestor = ancestor->base;
    return ancestor == spec->record ? rank : MISMATCH;
}

static Match match(const Parser *p, const Entity *specific, const GArray *arguments,
                   const Argument *object)
{
    const Scope *signature = signature_of(specific);
    if (!signature)
        return DOUBTFUL;
    g_autoptr(GPtrArray) slots = associate(
        signature, arguments, specific->attributes & IS_NOPASS ? NULL : object, specific->passed);
    Match result = !slots ? MISMATCH : signature->is_elemental ? ELEMENTAL_MATCH : MATCH;
    for (guint i = 0; result && i < slots->len; i++) {
        const Entity *dummy = signature->dummies->pdata[i];
        const Argument *argument = slots->pdata[i];
        Match one = argument ? match_argument(p, dummy, argument->value, signature->is_elemental)
                    : dummy->attributes & IS_OPTIONAL ? MATCH
                                                      : MISMATCH;
        result = MIN(result, one);
    }
    return result;
}

/* NULL if none fits, or if `is_doubtful` says that it cannot be told which does. */
static Entity *select_specific(const Parser *p, const Entity *generic, const Scope *record,
                               const GArray *arguments, const Argument *object,
                               gboolean *is_doubtful)
{
    Entity *best = NULL;
    Match best_match = DOUBTFUL;
    for (guint i = 0; i < generic->members->len; i++) {
        const Entity *stand_in = generic->members->pdata[i];
        Entity *specific = record ? tcf_component(record, stand_in->name)
                                  : tcf_lookup(stand_in->scope, stand_in->name);
        Match found = specific ? match(p, specific, arguments, object) : DOUBTFUL;
        *is_doubtful |= found == DOUBTFUL;
        if (found > best_match) {
            best = specific;
            best_match = found;
        }
    }
    return best;
}

static TcNode *pass_to(Parser *p, Argument argument, const Entity *dummy)
{
    guint attributes = dummy->attributes;
    if (attributes & IS_POINTER && argument.is_variable)
        argument.value = tcf_bare(argument.value);
    /* On entry an allocatable is freed if it is allocated, which reads it. */
    return tcf_pass(p, &argument,
                    attributes & (IS_IN | IS_VALUE) && !(attributes & IS_POINTER)
                        ? TC_NODE_READ_ONLY
                    : attributes & IS_OUT && !(attributes & IS_ALLOCATABLE) ? TC_NODE_WRITE_ONLY
                                                                            : 0);
}

static void set_callee(Parser *p, TcNode *node, const char *key)
{
    const Scope *callee = key ? g_hash_table_lookup(p->program->procedures, key) : NULL;
    node->name = key;
    node->callee = callee ? callee->routine : NULL;
}

static const char *key_of(const Parser *p, const Entity *entity)
{
    if (entity->definition && entity->definition->kind != SCOPE_TYPE)
        return entity->definition->key;
    return tcf_external_key(p->scope->input, entity->name);
}

static TcNode *make_call(Parser *p, const Entity *entity, const Scope *signature,
                         const GArray *arguments, const Argument *object, guint start)
{
    TcNode *call = tcf_node(p, TC_CALL, start);
    call->text = entity->name;
    g_autoptr(GPtrArray) slots =
        signature ? associate(signature, arguments, object, entity->passed) : NULL;
    guint rank = 0;
    for (guint i = 0; slots && i < slots->len; i++) {
        const Argument *argument = slots->pdata[i];
        if (argument && signature->is_elemental)
            rank = MAX(rank, argument->value->type.rank);
        tc_node_append(call, argument ? pass_to(p, *argument, signature->dummies->pdata[i])
                                      : tcf_empty(p));
    }
    if (!slots && object)
        tc_node_append(call, tcf_pass(p, object, 0));
    for (guint i = 0; !slots && i < arguments->len; i++)
        tc_node_append(call, tcf_pass(p, &g_array_index(arguments, Argument, i), 0));
    if (signature && signature->result)
        tcf_set_type(p, call, tcf_spec_of(signature->result), MAX(rank, signature->result->rank));
    return call;
}

static TcNode *unresolved_call(Parser *p, const Entity *entity, const GArray *arguments,
                               const Argument *object, guint start)
{
    TcNode *call = make_call(p, entity, NULL, arguments, object, start);
    call->flags |= TC_NODE_INDIRECT;
    return call;
}

static TcNode *specific_call(Parser *p, Entity *entity, const GArray *arguments, guint start,
                             gboolean is_function)
{
    gboolean is_indirect = entity->attributes & (IS_DUMMY | IS_POINTER);
    const Scope *signature = signature_of(entity);
    const char *key = is_indirect ? NULL : key_of(p, entity);
    const Scope *callee = key ? g_hash_table_lookup(p->program->procedures, key) : NULL;
    TcNode *call = make_call(p, entity, signature ? signature : callee, arguments, NULL, start);
    if (is_function && !signature && (entity->spec.spelling || !call->type.kind))
        tcf_set_type(p, call, tcf_spec_of(entity), 0);
    set_callee(p, call, key);
    if (is_indirect) {
        call->flags |= TC_NODE_INDIRECT;
        call->symbol = tcf_symbol(entity);
    }
    if (!callee && tcf_is(entity->name, "mpi_abort"))
        call->flags |= TC_NODE_STOPS;
    return call;
}

static TcNode *structure_constructor(Parser *p, Entity *type, const GArray *arguments, guint start)
{
    TcNode *node = tcf_node(p, TC_COMPOUND, start);
    for (guint i = 0; i < arguments->len; i++) {
        const Argument *argument = &g_array_index(arguments, Argument, i);
        const GPtrArray *components = type->definition->entities;
        const Entity *component =
            argument->keyword ? tcf_component(type->definition, argument->keyword)
            : i < components->len && !type->definition->base ? components->pdata[i]
                                                             : NULL;
        gboolean may_point = !component || component->attributes & IS_POINTER;
        tc_node_append(node, may_point ? tcf_pass(p, argument, 0) : argument->value);
    }
    type->spec =
        (TypeSpec){.type.kind = TC_KIND_RECORD, .record = type->definition, .spelling = type->name};
    tcf_set_type(p, node, &type->spec, 0);
    return node;
}

/* NULL if it is known only at run time. */
static const char *written_name(const Parser *p, const TcNode *value)
{
    if (value->kind != TC_CONSTANT)
        return NULL;
    const Entity *constant = tcf_lookup(p->scope, value->text);
    g_autofree char *name =
        tc_fortran_literal_value(constant && constant->literal ? constant->literal : value->text);
    return g_intern_string(name);
}

static TcNode *annotation(Parser *p, const char *name, const GArray *arguments, guint start)
{
    if (!g_str_has_prefix(name, "annotate_"))
        return NULL;
    name += strlen("annotate_");
    const TcKind *kind =
        tc_kind_by_name(name, strlen(name) - (g_str_has_suffix(name, "_64") ? 3 : 0));
    if (!kind)
        return NULL;
    TcNode *node = tcf_node(p, TC_ANNOTATION, start);
    node->text = g_intern_string(kind->name);
    for (guint i = 0; i < arguments->len; i++) {
        TcNode *value = g_array_index(arguments, Argument, i).value;
        if (kind->named && !i) {
            node->name = written_name(p, value);
        } else {
            gboolean takes_variable = !i && (kind->c_only || g_str_has_suffix(kind->name, "_uses"));
            tc_node_append(node, takes_variable ? tcf_address(p, value, 0) : value);
        }
    }
    return node;
}

static gboolean may_be_intrinsic(const Parser *p, const Entity *entity)
{
    if (entity->attributes & IS_INTRINSIC)
        return TRUE;
    /* The OpenMP routines are often declared EXTERNAL. */
    if (g_str_has_prefix(entity->name, "omp_"))
        return !g_hash_table_contains(p->program->procedures, key_of(p, entity));
    return !(entity->attributes & (IS_PROCEDURE | IS_DUMMY | IS_RESULT | IS_TYPE));
}

static TcNode *resolve_call(Parser *p, Entity *entity, GArray *arguments, guint start,
                            gboolean is_function)
{
    TcNode *node = is_function ? NULL : annotation(p, entity->name, arguments, start);
    if (node)
        return node;
    gboolean is_doubtful = FALSE;
    Entity *specific =
        entity->members ? select_specific(p, entity, NULL, arguments, NULL, &is_doubtful) : NULL;
    if (specific)
        return specific_call(p, specific, arguments, start, is_function);
    if (!is_doubtful && entity->attributes & IS_TYPE)
        return structure_constructor(p, entity, arguments, start);
    if (!is_doubtful && (entity->members || may_be_intrinsic(p, entity)))
        node = tcf_intrinsic(p, entity->name, arguments, start, is_function);
    if (node && !entity->members && !entity->symbol)
        entity->attributes = (entity->attributes & ~IS_FOREIGN) | IS_INTRINSIC;
    if (node)
        return node;
    if (entity->members)
        return unresolved_call(p, entity, arguments, NULL, start);
    if (!(entity->attributes & (IS_RESULT | IS_FOREIGN | IS_INTRINSIC))) {
        entity->attributes |= IS_PROCEDURE;
    }
    return specific_call(p, entity, arguments, start, is_function);
}

TcNode *tcf_call(Parser *p, Entity *entity, const char *name, guint start, gboolean is_function)
{
    g_autoptr(GArray) arguments = tcf_arguments(p);
    TcNode *node = resolve_call(p, entity, arguments, start, is_function);
    if (node->kind == TC_CALL && !(node->flags & TC_NODE_LIBRARY))
        node->text = name;
    return node;
}

static TcNode *binding_call(Parser *p, const Entity *binding, const GArray *arguments,
                            const Argument *object, const TypeSpec *spec, guint start)
{
    const Scope *signature = signature_of(binding);
    TcNode *call = make_call(p, binding, signature, arguments,
                             binding->attributes & IS_NOPASS ? NULL : object, start);
    if (!signature && binding->spec.spelling)
        tcf_set_type(p, call, &binding->spec, 0);
    if (signature && spec && !(binding->attributes & IS_POINTER) &&
        (!spec->is_polymorphic || binding->attributes & IS_NON_OVERRIDABLE))
        set_callee(p, call, signature->key);
    else
        call->flags |= TC_NODE_INDIRECT;
    return call;
}

void tcf_mark_bound(const Scope *type)
{
    for (guint i = 0; i < type->entities->len; i++) {
        const Entity *binding = type->entities->pdata[i];
        const Scope *bound =
            binding->attributes & IS_PROCEDURE && !(binding->attributes & IS_POINTER)
                ? signature_of(binding)
                : NULL;
        if (bound && bound->routine) {
            bound->routine->flags |= TC_ROUTINE_VIRTUAL;
            bound->routine->binding = binding->name;
        }
    }
}

TcNode *tcf_bound_call(Parser *p, TcNode *object, Entity *binding, guint start)
{
    g_autoptr(GArray) arguments = tcf_arguments(p);
    const TypeSpec *spec = tcf_record_of(p, object);
    Argument self = {.value = object, .is_variable = TRUE};
    gboolean is_doubtful = FALSE;
    const Entity *specific =
        binding->members ? select_specific(p, binding, spec->record, arguments, &self, &is_doubtful)
                         : binding;
    return specific ? binding_call(p, specific, arguments, &self, spec, start)
                    : unresolved_call(p, binding, arguments, &self, start);
}

TcNode *tcf_closure(Parser *p, Entity *entity, const char *name, guint start)
{
    TcNode *node = tcf_node(p, TC_CLOSURE, start);
    node->text = name;
    node->type.kind = TC_KIND_POINTER;
    if (entity->attributes & IS_INTRINSIC)
        node->flags |= TC_NODE_LIBRARY | TC_NODE_STATELESS;
    else if (entity->attributes & IS_PROCEDURE)
        set_callee(p, node, key_of(p, entity));
    else
        tcf_fail(p, "a value is expected");
    return node;
}

/* Each operand is an ordinary argument here, whichever of them is the passed object. */
static TcNode *bound_operation(Parser *p, const char *name, const GArray *arguments, guint index,
                               guint start, gboolean *is_doubtful)
{
    const Argument *object = &g_array_index(arguments, Argument, index);
    const TypeSpec *spec = tcf_record_of(p, object->value);
    const Entity *generic = spec ? tcf_component(spec->record, name) : NULL;
    if (!generic || !generic->members)
        return NULL;
    const Entity *specific =
        select_specific(p, generic, spec->record, arguments, NULL, is_doubtful);
    return specific ? binding_call(p, specific, arguments, NULL, spec, start) : NULL;
}

TcNode *tcf_defined_operation(Parser *p, const char *spelling, TcNode *left, TcNode *right,
                              guint start)
{
    gboolean is_assignment = tcf_is(spelling, "=");
    gboolean has_record =
        left->type.kind == TC_KIND_RECORD || (right && right->type.kind == TC_KIND_RECORD);
    if (!p->program->has_defined_operators && !has_record)
        return NULL;
    g_autofree char *name =
        g_strdup_printf("%s(%s)", is_assignment ? "assignment" : "operator", spelling);
    g_autoptr(GArray) arguments = g_array_new(FALSE, FALSE, sizeof(Argument));
    Argument operands[] = {{.value = left, .is_variable = TRUE},
                           {.value = right, .is_variable = TRUE}};
    g_array_append_vals(arguments, operands, right ? 2 : 1);

    gboolean is_doubtful = has_record && !is_assignment;
    const Entity *generic = tcf_lookup(p->scope, name);
    if (generic && generic->members) {
        Entity *specific = select_specific(p, generic, NULL, arguments, NULL, &is_doubtful);
        if (specific)
            return specific_call(p, specific, arguments, start, !is_assignment);
    } else if (generic) {
        is_doubtful |= has_record || !left->type.kind || (right && !right->type.kind);
    }
    for (guint i = 0; i < arguments->len; i++) {
        TcNode *call = bound_operation(p, name, arguments, i, start, &is_doubtful);
        if (call)
            return call;
    }
    Entity unknown = {.name = g_intern_string(name)};
    return is_doubtful ? unresolved_call(p, &unknown, arguments, NULL, start) : NULL;
}
