/* What a register or a slot holds, as an expression. Equal expressions are the same pointer. One
 * value is followed: the old value of a variable that is being updated. */
#pragma once

#include <glib.h>

/* How an expression depends on the followed value. From TC_SUM on, they are OpenMP's operators. */
typedef enum {
    TC_UNRELATED,
    TC_SAME,
    TC_TANGLED, /* in some way that is no reduction */
    TC_SUM,
    TC_PRODUCT,
    TC_BIT_AND,
    TC_BIT_OR,
    TC_BIT_XOR,
    TC_MAXIMUM,
    TC_MINIMUM,
    TC_LOGICAL_AND,
    TC_LOGICAL_OR,
} TcShape;

/* Which outcomes of a comparison are meant. */
enum { TC_LESS = 1, TC_EQUAL = 2, TC_GREATER = 4, TC_ANY_ORDER = 7 };

typedef enum {
    TC_VALUE_CONSTANT,
    TC_VALUE_UNKNOWN, /* `number` tells one from another */
    TC_VALUE_FOLLOWED,
    TC_VALUE_LOAD,
    TC_VALUE_COMBINED,  /* by the operator in `number` */
    TC_VALUE_INVERTED,  /* `first` with the inverse of `second`: a difference or a quotient */
    TC_VALUE_OPAQUE,    /* some function of the two, which `number` names */
    TC_VALUE_TRUTH,     /* 1 if the two are in one of the orders in `number` */
    TC_VALUE_REFERENCE, /* to the greater or lesser of what the two point to */
} TcValueKind;

typedef struct TcValue TcValue;
struct TcValue {
    TcValueKind kind;
    gint64 number;
    const TcValue *first, *second;
    TcShape shape;
    guint64 loaded_at; /* the instruction that last gave it, if it is a load */
};

typedef GHashTable TcValues;

TcValues *tc_values_new(void);

/* `values` owns what these return. */
const TcValue *tc_value(TcValues *values, TcValueKind kind, gint64 number, const TcValue *first,
                        const TcValue *second);
const TcValue *tc_value_constant(TcValues *values, gint64 number);

/* Folds constants into sums, so that equal addresses are equal expressions. */
const TcValue *tc_value_combine(TcValues *values, TcShape how, const TcValue *first,
                                const TcValue *second);

static inline gboolean tc_value_is(const TcValue *value, gint64 constant)
{
    return value->kind == TC_VALUE_CONSTANT && value->number == constant;
}
