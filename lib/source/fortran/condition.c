/* Evaluates the expression of an #if. */
#include "lib/source/fortran/macros.h"

#include <string.h>

enum { DEEPEST_CONDITION = 200 };

typedef struct {
    const char *at;
    guint depth;
    gboolean has_failed;
} Condition;

/* A spelling comes before any that starts it. */
static const struct {
    const char *spelling;
    char code;
    guint precedence;
} operators[] = {{"||", 'o', 1}, {"&&", 'a', 2}, {"==", 'e', 6}, {"!=", 'n', 6}, {"<=", 'l', 7},
                 {">=", 'g', 7}, {"<<", 'L', 8}, {">>", 'R', 8}, {"|", '|', 3},  {"^", '^', 4},
                 {"&", '&', 5},  {"<", '<', 7},  {">", '>', 7},  {"+", '+', 9},  {"-", '-', 9},
                 {"*", '*', 10}, {"/", '/', 10}, {"%", '%', 10}};

static gboolean take(Condition *condition, char c)
{
    condition->at += strspn(condition->at, " \t");
    gboolean is_there = *condition->at == c;
    condition->at += is_there && c;
    return is_there;
}

static gint64 apply(char code, gint64 left, gint64 right)
{
    guint64 a = left, b = right;
    switch (code) {
    case 'o':
        return a || b;
    case 'a':
        return a && b;
    case 'e':
        return a == b;
    case 'n':
        return a != b;
    case 'l':
        return left <= right;
    case 'g':
        return left >= right;
    case '<':
        return left < right;
    case '>':
        return left > right;
    case 'L':
        return b < 64 ? a << b : 0;
    case 'R':
        return left >> MIN(b, 63);
    case '|':
        return a | b;
    case '^':
        return a ^ b;
    case '&':
        return a & b;
    case '+':
        return a + b;
    case '-':
        return a - b;
    case '*':
        return a * b;
    case '/':
        return right == -1 ? (gint64)-a : right ? left / right : 0;
    default:
        return right && right != -1 ? left % right : 0;
    }
}

static gint64 evaluate(Condition *condition, guint precedence);

static gint64 operand(Condition *condition)
{
    const guint unary = 11;
    if (take(condition, '!'))
        return !evaluate(condition, unary);
    if (take(condition, '~'))
        return ~evaluate(condition, unary);
    if (take(condition, '-'))
        return apply('-', 0, evaluate(condition, unary));
    if (take(condition, '+'))
        return evaluate(condition, unary);
    if (take(condition, '(')) {
        gint64 value = evaluate(condition, 0);
        condition->has_failed |= !take(condition, ')');
        return value;
    }
    const char *start = condition->at;
    while (tc_fortran_is_name_character(*condition->at))
        condition->at++;
    condition->has_failed |= condition->at == start;
    return g_ascii_strtoll(start, NULL, 0);
}

static gint64 evaluate(Condition *condition, guint precedence)
{
    condition->has_failed |= condition->depth > DEEPEST_CONDITION;
    if (condition->has_failed)
        return 0;
    condition->depth++;
    gint64 value = operand(condition);
    while (!take(condition, 0) && !condition->has_failed) {
        guint i = 0;
        while (i < G_N_ELEMENTS(operators) &&
               strncmp(condition->at, operators[i].spelling, strlen(operators[i].spelling)) != 0)
            i++;
        if (i == G_N_ELEMENTS(operators) || operators[i].precedence < precedence)
            break;
        condition->at += strlen(operators[i].spelling);
        value = apply(operators[i].code, value, evaluate(condition, operators[i].precedence + 1));
    }
    if (!precedence && take(condition, '?')) {
        gint64 first = evaluate(condition, 0);
        condition->has_failed |= !take(condition, ':');
        gint64 second = evaluate(condition, 0);
        value = value ? first : second;
    }
    condition->depth--;
    return value;
}

gboolean tcf_condition_value(const char *text, gint64 *value)
{
    Condition condition = {.at = text};
    *value = evaluate(&condition, 0);
    return take(&condition, 0) && !condition.has_failed;
}
