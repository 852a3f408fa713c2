#include "lib/depend/value.h"

static guint hash(gconstpointer key)
{
    const TcValue *value = key;
    return (g_int64_hash(&value->number) * 31 + g_direct_hash(value->first)) * 31 +
           g_direct_hash(value->second) + value->kind;
}

static gboolean equal(gconstpointer first, gconstpointer second)
{
    const TcValue *a = first, *b = second;
    return a->kind == b->kind && a->number == b->number && a->first == b->first &&
           a->second == b->second;
}

TcValues *tc_values_new(void)
{
    return g_hash_table_new_full(hash, equal, g_free, NULL);
}

static TcShape shape_of(const TcValue *value)
{
    TcShape first = value->first ? value->first->shape : TC_UNRELATED,
            second = value->second ? value->second->shape : TC_UNRELATED,
            how = (TcShape)value->number;
    if (!first && !second)
        return value->kind == TC_VALUE_FOLLOWED ? TC_SAME : TC_UNRELATED;
    gboolean reduces = value->kind == TC_VALUE_COMBINED   ? !first || !second
                       : value->kind == TC_VALUE_INVERTED ? !second
                                                          : FALSE;
    TcShape inner = first ? first : second;
    return reduces && (inner == TC_SAME || inner == how) ? how : TC_TANGLED;
}

const TcValue *tc_value(TcValues *values, TcValueKind kind, gint64 number, const TcValue *first,
                        const TcValue *second)
{
    TcValue wanted = {kind, number, first, second, TC_UNRELATED, 0};
    TcValue *known = g_hash_table_lookup(values, &wanted);
    if (!known) {
        wanted.shape = shape_of(&wanted);
        g_hash_table_add(values, known = g_memdup2(&wanted, sizeof wanted));
    }
    return known;
}

const TcValue *tc_value_constant(TcValues *values, gint64 number)
{
    return tc_value(values, TC_VALUE_CONSTANT, number, NULL, NULL);
}

static gboolean adds_constant(const TcValue *value)
{
    return value->kind == TC_VALUE_COMBINED && value->number == TC_SUM &&
           value->second->kind == TC_VALUE_CONSTANT;
}

static const TcValue *sum(TcValues *values, const TcValue *first, const TcValue *second)
{
    guint64 constant = 0;
    const TcValue *terms[] = {first, second};
    for (gsize i = 0; i < G_N_ELEMENTS(terms); i++) {
        if (terms[i]->kind == TC_VALUE_CONSTANT) {
            constant += terms[i]->number;
            terms[i] = NULL;
        } else if (adds_constant(terms[i])) {
            constant += terms[i]->second->number;
            terms[i] = terms[i]->first;
        }
    }
    const TcValue *rest = !terms[0] || !terms[1]
                              ? (terms[0] ? terms[0] : terms[1])
                              : tc_value(values, TC_VALUE_COMBINED, TC_SUM, MIN(terms[0], terms[1]),
                                         MAX(terms[0], terms[1]));
    const TcValue *offset = tc_value_constant(values, (gint64)constant);
    if (!rest || !constant)
        return rest ? rest : offset;
    return tc_value(values, TC_VALUE_COMBINED, TC_SUM, rest, offset);
}

const TcValue *tc_value_combine(TcValues *values, TcShape how, const TcValue *first,
                                const TcValue *second)
{
    if (how == TC_SUM)
        return sum(values, first, second);
    if (how == TC_BIT_AND && first->kind == TC_VALUE_CONSTANT && second->kind == TC_VALUE_CONSTANT)
        return tc_value_constant(values, first->number & second->number);
    if (tc_value_is(second, 1) &&
        (how == TC_PRODUCT || (how == TC_BIT_AND && first->kind == TC_VALUE_TRUTH)))
        return first;
    if (tc_value_is(second, 1) && how == TC_BIT_XOR && first->kind == TC_VALUE_TRUTH)
        return tc_value(values, TC_VALUE_TRUTH, first->number ^ TC_ANY_ORDER, first->first,
                        first->second);
    return tc_value(values, TC_VALUE_COMBINED, how, first, second);
}
