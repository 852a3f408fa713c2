#include "lib/depend/targets.h"

#include "lib/depend/paths.h"

/* What holds the routine: C has that just before the call. Its node is NULL if it is not known. */
static TcTerm pointer_of(TcUses *uses, TcTerm call)
{
    const TcNode *parent = call.node->parent;
    TcTerm pointer = {parent->operation == TC_OP_COMMA && call.node->position ? parent->children[0]
                                                                              : NULL,
                      call.frame};
    TC_EACH (const TcSymbol, parameter, call.frame->routine->parameters)
        if (!pointer.node && parameter->name == call.node->text)
            pointer = tc_argument_for(parameter, call.frame);
    for (guint depth = 0; pointer.node && pointer.node->kind != TC_CLOSURE && depth < 8; depth++) {
        const TcNode *node = pointer.node;
        pointer = node->kind == TC_ADDRESS || node->kind == TC_POINTEE
                      ? (TcTerm){node->children[0], pointer.frame}
                  : node->kind != TC_NAME ? (TcTerm){0}
                  : node->symbol->flags & TC_SYMBOL_REFERENCE
                      ? tc_argument_for(node->symbol, pointer.frame)
                      : tc_sole_value(uses, pointer);
    }
    return pointer;
}

static gboolean takes(const TcRoutine *routine, const TcNode *call)
{
    gboolean fits = routine->parameters->len == call->count &&
                    (routine->flags & TC_ROUTINE_RETURNS_VALUE || tc_node_is_statement(call));
    for (guint i = 0; fits && i < call->count; i++) {
        const TcSymbol *parameter = routine->parameters->pdata[i];
        const TcNode *argument = call->children[i];
        if (!(parameter->flags & TC_SYMBOL_REFERENCE))
            fits = (parameter->type.kind == TC_KIND_POINTER) ==
                   (argument->kind == TC_ADDRESS || argument->type.kind == TC_KIND_POINTER);
    }
    return fits;
}

static void add(GPtrArray *targets, const TcRoutine *routine)
{
    if (routine && !g_ptr_array_find(targets, routine, NULL))
        g_ptr_array_add(targets, (gpointer)routine);
}

void tc_add_possible_targets(TcUses *uses, TcTerm call, GPtrArray *targets)
{
    TcProgram *program = tc_analysis_program(uses->analysis);
    TcTerm pointer = pointer_of(uses, call);
    if (pointer.node && pointer.node->kind == TC_CLOSURE) {
        g_ptr_array_set_size(targets, 0);
        add(targets, tc_program_callee(program, pointer.node));
        return;
    }
    gboolean is_virtual = FALSE;
    TC_EACH (const TcRoutine, seen, targets)
        is_virtual |= (seen->flags & TC_ROUTINE_VIRTUAL) != 0;
    if (is_virtual)
        tc_program_parse_mentioning(program, call.node->text);
    TC_EACH (const TcRoutine, method, tc_analysis_virtual_methods(uses->analysis, call.node->text))
        if (takes(method, call.node))
            add(targets, method);
    /* Finding a routine can parse a file, which adds to the list. */
    for (guint i = 0; !is_virtual && i < tc_analysis_closures(uses->analysis)->len; i++) {
        const TcRoutine *routine =
            tc_program_callee(program, tc_analysis_closures(uses->analysis)->pdata[i]);
        if (routine && takes(routine, call.node) &&
            (!routine->host || tc_dialect_is_fortran(routine->dialect)))
            add(targets, routine);
    }
}

static gboolean is_of_std_function(const TcNode *call)
{
    return call->kind == TC_CALL && call->name &&
           g_regex_match_simple("^_ZNK?St(3__1)?8function", call->name, G_REGEX_RAW, 0);
}

GPtrArray *tc_held_routines(TcUses *uses, TcTerm call)
{
    GPtrArray *held = g_ptr_array_new();
    if (g_strcmp0(call.node->text, "operator()") != 0 || !is_of_std_function(call.node))
        return held;
    for (guint i = 0; i < tc_analysis_closures(uses->analysis)->len; i++) {
        const TcNode *closure = tc_analysis_closures(uses->analysis)->pdata[i],
                     *user = closure->parent;
        while (user->kind == TC_ADDRESS || user->kind == TC_CONVERT)
            user = user->parent;
        const TcRoutine *routine =
            is_of_std_function(user)
                ? tc_program_callee(tc_analysis_program(uses->analysis), closure)
                : NULL;
        if (routine && routine->parameters->len + 1 == call.node->count)
            add(held, routine);
    }
    return held;
}
