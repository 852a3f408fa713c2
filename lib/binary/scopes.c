/* The function, loops and inlined functions around an address. */
#include "lib/binary/code.h"

#include "lib/binary/algorithms.h"
#include "lib/binary/function.h"
#include "lib/binary/loop_sources.h"

/* In bytes: how code is grouped where nothing tells a function's bounds. */
enum { UNKNOWN_CODE_SPAN = 4096 };

typedef struct {
    TcBinary *binary;
    const TcMachineFunction *routine;
    GArray *scopes;
    TcInstance *reached;  /* the last instance listed */
    guint function_index; /* of its scope */
} Chain;

static void clear_scope(gpointer data)
{
    TcScope *scope = data;
    g_free(scope->function);
    g_free(scope->file);
}

static TcScope make_scope(const Chain *chain, const char *function, TcPosition position,
                          guint64 low, guint64 end)
{
    TcDwarfUnit *unit = chain->routine->unit;
    return (TcScope){
        .function = g_strdup(function),
        .file = position.file ? tc_unit_path(unit, position.file) : NULL,
        .language = position.file ? tc_unit_language(unit, position.file) : TC_LANGUAGE_UNKNOWN,
        .line = position.file ? position.line : 0,
        .low = low,
        .high = end - 1,
    };
}

/* The loop of a library's algorithm is also given where the user calls that. */
static void add_algorithm(Chain *chain, const char *callee, Dwarf_Die *die, TcPosition call)
{
    const char *algorithm = chain->binary->routines->loop_sources && call.file
                                ? tc_algorithm_named(callee, die ? dwarf_decl_file(die) : NULL)
                                : NULL;
    if (!algorithm)
        return;
    const TcScope *caller = &g_array_index(chain->scopes, TcScope, chain->function_index);
    TcScope scope = make_scope(chain, caller->function, call, caller->low, caller->high + 1);
    scope.is_loop = TRUE;
    scope.algorithm = algorithm;
    if (tc_binary_is_users_file(chain->binary, scope.file))
        g_array_append_val(chain->scopes, scope);
    else
        clear_scope(&scope);
}

static void add_called_algorithm(Chain *chain, guint64 address)
{
    const TcMachineFunction *routine = chain->routine;
    const int index = tc_instructions_find(routine->instructions, address);
    const TcInstruction *call =
        index < 0 ? NULL : &g_array_index(routine->instructions, TcInstruction, index);
    const TcMachineFunction *callee = call && call->step == TC_STEP_CALL && call->target
                                          ? tc_machine_function_at(chain->binary, call->target)
                                          : NULL;
    if (callee)
        add_algorithm(chain, callee->name, callee->die,
                      tc_instance_position(chain->reached, routine->unit, address));
}

static void descend(Chain *chain, TcInstance *instance)
{
    if (instance == chain->reached ||
        tc_instance_common(chain->reached, instance) != chain->reached)
        return;
    descend(chain, instance->parent);
    add_algorithm(chain, tc_instance_name(instance), &instance->die, tc_instance_call(instance));
    TcScope scope = make_scope(chain, tc_instance_name(instance), tc_instance_declaration(instance),
                               instance->low, instance->high);
    scope.inlined = TRUE;
    chain->reached = instance;
    chain->function_index = chain->scopes->len;
    g_array_append_val(chain->scopes, scope);
}

static gboolean is_listed(const Chain *chain, const TcScope *loop)
{
    for (guint i = chain->function_index + 1; loop->file && i < chain->scopes->len; i++) {
        const TcScope *outer = &g_array_index(chain->scopes, TcScope, i);
        if (outer->line == loop->line && g_strcmp0(outer->file, loop->file) == 0)
            return TRUE;
    }
    return FALSE;
}

static void add_loop(Chain *chain, const TcBinaryLoop *loop)
{
    const TcMachineFunction *routine = chain->routine;
    const TcLoopPlace place = routine->places ? routine->places[loop->index] : (TcLoopPlace){0};
    const gboolean inlined = place.owner && place.owner->parent;
    if (inlined)
        descend(chain, place.owner);
    TcScope scope = make_scope(chain, inlined ? tc_instance_name(place.owner) : routine->name,
                               place.position, loop->low, loop->high);
    scope.is_loop = TRUE;
    if (is_listed(chain, &scope))
        clear_scope(&scope);
    else
        g_array_append_val(chain->scopes, scope);
}

static void add_loops(Chain *chain, guint64 address)
{
    const TcMachineFunction *routine = chain->routine;
    const int index = routine->loops ? tc_instructions_find(routine->instructions, address) : -1;
    g_autoptr(GPtrArray) outwards = g_ptr_array_new();
    for (TcBinaryLoop *loop = index < 0 ? NULL : routine->loops->innermost[index]; loop;
         loop = loop->parent)
        g_ptr_array_add(outwards, loop);
    for (guint i = outwards->len; i > 0; i--)
        add_loop(chain, outwards->pdata[i - 1]);
}

GArray *tc_binary_scopes(TcBinary *binary, guint64 address)
{
    GArray *scopes = g_array_new(FALSE, FALSE, sizeof(TcScope));
    g_array_set_clear_func(scopes, clear_scope);
    TcMachineFunction *routine = tc_machine_function_at(binary, address);
    if (!routine) {
        const guint64 low = address - address % UNKNOWN_CODE_SPAN;
        TcScope unknown = {.low = low, .high = low + (UNKNOWN_CODE_SPAN - 1)};
        return g_array_append_val(scopes, unknown);
    }
    tc_machine_function_analyze(binary, routine);
    tc_machine_function_place_loops(binary, routine);

    TcInstance *root = routine->instances ? routine->instances->pdata[0] : NULL;
    Chain chain = {.binary = binary, .routine = routine, .scopes = scopes, .reached = root};
    TcScope function =
        make_scope(&chain, routine->name, root ? tc_instance_declaration(root) : (TcPosition){0},
                   routine->low, routine->high);
    g_array_append_val(scopes, function);
    add_loops(&chain, address);
    if (root) {
        descend(&chain, tc_instance_at(root, address));
        add_called_algorithm(&chain, address);
    }
    return scopes;
}
