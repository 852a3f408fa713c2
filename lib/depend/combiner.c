#include "lib/depend/combiner.h"

#include "lib/base/each.h"

/* A function that only compares and copies can tell no more of its arguments than their order. So
 * it is run on each order, and these stand for the values. */
typedef enum { UNKNOWN, LESS, GREATER, SUM, PRODUCT, IS_FALSE, IS_TRUE } Value;

typedef struct {
    GHashTable *values; /* from a TcSymbol */
    Value result;
    gboolean has_returned, is_lost;
} Run;

static Value combine(TcOperator operation, Value left, Value right)
{
    if (!left || left > GREATER || !right || right > GREATER)
        return UNKNOWN;
    switch (operation) {
    case TC_OP_ADD:
    case TC_OP_MULTIPLY:
        return left == right ? UNKNOWN : operation == TC_OP_ADD ? SUM : PRODUCT;
    case TC_OP_MAXIMUM:
        return MAX(left, right);
    case TC_OP_MINIMUM:
        return MIN(left, right);
    case TC_OP_LESS:
    case TC_OP_GREATER_EQUAL:
        return (left < right) == (operation == TC_OP_LESS) ? IS_TRUE : IS_FALSE;
    case TC_OP_GREATER:
    case TC_OP_LESS_EQUAL:
        return (left > right) == (operation == TC_OP_GREATER) ? IS_TRUE : IS_FALSE;
    default:
        return UNKNOWN;
    }
}

static Value evaluate(const Run *run, const TcNode *node)
{
    switch (node->kind) {
    case TC_NAME:
        return GPOINTER_TO_UINT(g_hash_table_lookup(run->values, node->symbol));
    case TC_ADDRESS:
        return evaluate(run, node->children[0]);
    case TC_BINARY:
        return combine(node->operation, evaluate(run, node->children[0]),
                       evaluate(run, node->children[1]));
    case TC_CHOICE: {
        Value condition = evaluate(run, node->children[0]);
        return condition < IS_FALSE ? UNKNOWN
                                    : evaluate(run, node->children[condition == IS_TRUE ? 1 : 2]);
    }
    default:
        return UNKNOWN;
    }
}

static void set(Run *run, const TcSymbol *symbol, Value value)
{
    run->is_lost |= !symbol || !value || symbol->key || symbol->flags & TC_SYMBOL_REFERENCE;
    g_hash_table_insert(run->values, (gpointer)symbol, GUINT_TO_POINTER(value));
    run->result = symbol && symbol->flags & TC_SYMBOL_RESULT ? value : run->result;
}

static void execute(Run *run, const TcNode *statement)
{
    const TcNode *last = statement->count ? statement->children[statement->count - 1] : NULL;
    if (statement->kind == TC_BLOCK) {
        for (guint i = 0; i < statement->count && !run->has_returned; i++)
            execute(run, statement->children[i]);
    } else if (statement->kind == TC_IF) {
        Value condition = evaluate(run, statement->children[0]);
        run->is_lost |= condition < IS_FALSE;
        if (condition == IS_TRUE || statement->count > 2)
            execute(run, condition == IS_TRUE ? statement->children[1] : last);
    } else if (statement->kind == TC_RETURN) {
        run->result = last ? evaluate(run, last) : run->result;
        run->has_returned = TRUE;
    } else if (last && (statement->kind == TC_DECLARE ||
                        (statement->kind == TC_ASSIGN && !statement->operation))) {
        set(run, (statement->kind == TC_DECLARE ? statement : statement->children[0])->symbol,
            evaluate(run, last));
    } else {
        run->is_lost |= statement->kind != TC_EMPTY && statement->kind != TC_DECLARE;
    }
}

static Value result_of(const TcRoutine *routine, Value first, Value second)
{
    g_autoptr(GHashTable) values = g_hash_table_new(NULL, NULL);
    g_hash_table_insert(values, routine->parameters->pdata[0], GUINT_TO_POINTER(first));
    g_hash_table_insert(values, routine->parameters->pdata[1], GUINT_TO_POINTER(second));
    Run run = {values, UNKNOWN, FALSE, FALSE};
    execute(&run, routine->body);
    return run.is_lost ? UNKNOWN : run.result;
}

static gboolean is_same_type(TcType first, TcType second)
{
    return first.kind == second.kind && first.bytes == second.bytes &&
           first.is_unsigned == second.is_unsigned && !first.rank;
}

TcOperator tc_combiner_of(TcAnalysis *analysis, const TcNode *call, TcType type)
{
    static const TcOperator operators[IS_TRUE + 1] = {[LESS] = TC_OP_MINIMUM,
                                                      [GREATER] = TC_OP_MAXIMUM,
                                                      [SUM] = TC_OP_ADD,
                                                      [PRODUCT] = TC_OP_MULTIPLY};
    const TcRoutine *callee = call->flags & TC_NODE_INDIRECT
                                  ? NULL
                                  : tc_program_callee(tc_analysis_program(analysis), call);
    if (!callee || callee->parameters->len != 2 ||
        !is_same_type((call->type.kind == TC_KIND_POINTER ? call->parent : call)->type, type))
        return TC_OP_NONE;
    TC_EACH (const TcSymbol, symbol, callee->symbols)
        if (!is_same_type(symbol->type, type))
            return TC_OP_NONE;
    Value result = result_of(callee, LESS, GREATER);
    return result == result_of(callee, GREATER, LESS) ? operators[result] : TC_OP_NONE;
}
