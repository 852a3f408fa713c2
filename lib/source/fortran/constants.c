/* Literals, and the values of constant expressions. Only whole numbers have values. */
#include "lib/source/fortran/parser.h"

enum { DEEPEST_FOLD = 500 };

/* A double holds every whole number up to this, and a float up to the second. */
static const double exact_in_double = 9007199254740992.0, exact_in_float = 16777216.0;

static gboolean is_at_dotted_word(const Parser *p)
{
    const char *start = p->statement->text + p->at + 1, *end = start;
    while (g_ascii_isalpha(*end))
        end++;
    return end > start && *end == '.';
}

static void accept_kind_suffix(Parser *p, TcType *type)
{
    if (!tcf_accept(p, "_"))
        return;
    const char *name = tcf_accept_name(p);
    const Entity *entity = name ? tcf_lookup(p->scope, name) : NULL;
    gint64 kind = !name                                         ? tcf_accept_label(p)
                  : entity && entity->attributes & IS_EVALUATED ? entity->value
                                                                : 0;
    *type = tcf_type(p->scope->input, type->kind, kind);
}

static void read_number(Parser *p, TcNode *node)
{
    const Input *input = p->scope->input;
    guint start = p->at;
    node->type = tcf_default_type(input, TC_KIND_INTEGER);
    tcf_accept_label(p);
    if (tcf_peek(p) == '.' && !is_at_dotted_word(p)) {
        p->at++;
        tcf_accept_label(p);
        node->type = tcf_default_type(input, TC_KIND_REAL);
    }
    const char *rest = p->statement->text + p->at;
    if (*rest && strchr("edq", *rest) &&
        g_ascii_isdigit(rest[1 + (rest[1] == '+' || rest[1] == '-')])) {
        p->at += 2;
        tcf_accept_label(p);
        node->type = tcf_type(input, TC_KIND_REAL,
                              *rest == 'e'   ? input->real_bytes
                              : *rest == 'd' ? input->double_bytes
                                             : 16);
    }
    g_autofree char *digits = g_strndup(p->statement->text + start, p->at - start);
    accept_kind_suffix(p, &node->type);
    double value = g_ascii_strtod(g_strdelimit(digits, "dq", 'e'), NULL);
    if (node->type.kind == TC_KIND_INTEGER) {
        if (g_ascii_string_to_signed(digits, 10, 0, G_MAXINT64, &node->value, NULL))
            node->flags |= TC_NODE_EVALUATED;
    } else if (value <= exact_in_double && value == (double)(gint64)value) {
        node->value = (gint64)value;
        node->flags |= TC_NODE_EVALUATED;
    }
}

static gboolean is_quote(char c)
{
    return c == '\'' || c == '"';
}

static void set_bits(Parser *p, TcNode *node, char base, guint quote)
{
    node->type = tcf_default_type(p->scope->input, TC_KIND_INTEGER);
    node->value = (gint64)g_ascii_strtoull(p->statement->text + quote + 1, NULL,
                                           base == 'b'   ? 2
                                           : base == 'o' ? 8
                                                         : 16);
    node->flags |= TC_NODE_EVALUATED;
}

TcNode *tcf_accept_literal(Parser *p)
{
    const char *text = p->statement->text;
    guint start = p->at, quote = start;
    while (tc_fortran_is_name_character(text[quote]))
        quote++;
    gboolean is_truth = tcf_looks_at(p, ".true.") || tcf_looks_at(p, ".false.");
    if (!is_truth && !is_quote(text[quote]) && !g_ascii_isdigit(text[start + (text[start] == '.')]))
        return NULL;
    TcNode *node = tcf_node(p, TC_CONSTANT, start);
    if (is_truth) {
        node->value = tcf_accept(p, ".true.");
        tcf_accept(p, ".false.");
        node->flags |= TC_NODE_EVALUATED;
        node->type = tcf_default_type(p->scope->input, TC_KIND_LOGICAL);
        accept_kind_suffix(p, &node->type);
    } else if (is_quote(text[quote])) {
        p->at = p->statement->after[quote];
        node->type.kind = TC_KIND_CHARACTER;
        if (quote == start + 1 && strchr("bozx", text[start]))
            set_bits(p, node, text[start], quote);
        else if (tcf_peek(p) && strchr("bozx", tcf_peek(p)))
            set_bits(p, node, text[p->at++], quote);
    } else {
        read_number(p, node);
    }
    node->text = tcf_text(p, start);
    return tcf_close(p, node, start);
}

static gboolean power(gint64 base, gint64 exponent, gint64 *value)
{
    *value = 1;
    if (exponent < 0 || exponent > 64)
        return FALSE;
    while (exponent--)
        if (__builtin_mul_overflow(*value, base, value))
            return FALSE;
    return TRUE;
}

static gboolean apply(const TcNode *node, gint64 a, gint64 b, gint64 *value)
{
    gboolean can_divide = b && (b != -1 || a != G_MININT64);
    switch (node->operation) {
    case TC_OP_ADD:
        return !__builtin_add_overflow(a, b, value);
    case TC_OP_SUBTRACT:
        return !__builtin_sub_overflow(a, b, value);
    case TC_OP_MULTIPLY:
        return !__builtin_mul_overflow(a, b, value);
    case TC_OP_NEGATE:
        return !__builtin_sub_overflow(0, a, value);
    case TC_OP_DIVIDE:
        *value = can_divide ? a / b : 0;
        return can_divide && (node->type.kind == TC_KIND_INTEGER || !(a % b));
    case TC_OP_REMAINDER: /* MOD and MODULO agree only on these */
        *value = can_divide ? a % b : 0;
        return a >= 0 && b > 0;
    case TC_OP_MAXIMUM:
        *value = MAX(a, b);
        return TRUE;
    case TC_OP_MINIMUM:
        *value = MIN(a, b);
        return TRUE;
    case TC_OP_BIT_AND:
    case TC_OP_AND:
        *value = a & b;
        return TRUE;
    case TC_OP_BIT_OR:
    case TC_OP_OR:
        *value = a | b;
        return TRUE;
    case TC_OP_BIT_XOR:
        *value = a ^ b;
        return TRUE;
    case TC_OP_NOT:
        *value = !a;
        return TRUE;
    case TC_OP_LESS:
        *value = a < b;
        return TRUE;
    case TC_OP_LESS_EQUAL:
        *value = a <= b;
        return TRUE;
    case TC_OP_GREATER:
        *value = a > b;
        return TRUE;
    case TC_OP_GREATER_EQUAL:
        *value = a >= b;
        return TRUE;
    case TC_OP_EQUAL:
    case TC_OP_EQUIVALENT:
        *value = a == b;
        return TRUE;
    case TC_OP_NOT_EQUAL:
    case TC_OP_NOT_EQUIVALENT:
        *value = a != b;
        return TRUE;
    default:
        return tcf_is(node->text, "**") && power(a, b, value);
    }
}

/* gfortran's kinds on x86-64, with their decimal precision and range. */
typedef struct {
    gint64 kind, precision, range;
} Model;

static const Model integer_models[] = {{1, 0, 2},  {2, 0, 4},   {4, 0, 9},
                                       {8, 0, 18}, {16, 0, 38}, {0}};
static const Model real_models[] = {{4, 6, 37}, {8, 15, 307}, {10, 18, 4931}, {16, 33, 4931}, {0}};

static gboolean select_kind(const Model *model, gint64 precision, gint64 range, gint64 *value)
{
    while (model->kind && (model->precision < precision || model->range < range))
        model++;
    *value = model->kind;
    return model->kind != 0;
}

static gboolean fold_inquiry(const TcNode *node, gint64 *value)
{
    TcType type = node->children[0]->type;
    *value = tcf_kind_value(type);
    if (tcf_is(node->text, "kind"))
        return *value != 0;
    const Model *model = type.kind == TC_KIND_INTEGER ? integer_models : real_models;
    while (model->kind && model->kind != *value)
        model++;
    *value = tcf_is(node->text, "range") ? model->range : model->precision;
    return model->kind && (tcf_is(node->text, "range") || tcf_is(node->text, "precision"));
}

static gboolean fold_call(const TcNode *node, const gint64 *operands, gint64 *value)
{
    if (!(node->flags & TC_NODE_LIBRARY))
        return FALSE;
    if (tcf_is(node->text, "selected_int_kind"))
        return select_kind(integer_models, 0, operands[0], value);
    if (tcf_is(node->text, "selected_real_kind"))
        return select_kind(real_models, operands[0], operands[1], value);
    *value = operands[!operands[2]];
    if (tcf_is(node->text, "merge"))
        return TRUE;
    *value = ABS(MAX(operands[0], -G_MAXINT64));
    return tcf_is(node->text, "abs") || tcf_is(node->text, "iabs");
}

static gboolean fold(const TcNode *node, guint depth, gint64 *value)
{
    gint64 operands[3] = {0};
    *value = node->value;
    if (node->kind == TC_CONSTANT || node->type.rank)
        return (node->flags & TC_NODE_EVALUATED) != 0;
    if (depth > DEEPEST_FOLD || !node->count || node->count > G_N_ELEMENTS(operands))
        return FALSE;
    if (node->kind == TC_INQUIRY)
        return fold_inquiry(node, value);
    for (guint i = 0; i < node->count; i++)
        if (node->children[i]->kind != TC_EMPTY &&
            !fold(node->children[i], depth + 1, &operands[i]))
            return FALSE;
    if (node->kind == TC_CALL)
        return fold_call(node, operands, value);
    *value = operands[0];
    if (node->kind != TC_CONVERT && ((node->kind != TC_UNARY && node->kind != TC_BINARY) ||
                                     !apply(node, operands[0], operands[1], value)))
        return FALSE;
    double limit = node->type.bytes > sizeof(float) ? exact_in_double : exact_in_float;
    return node->type.kind != TC_KIND_REAL || ABS((double)*value) <= limit;
}

gboolean tcf_fold(const TcNode *node, gint64 *value)
{
    return fold(node, 0, value);
}

gboolean tcf_constant_expression(Parser *p, gint64 *value)
{
    TcUnit *unit = p->unit;
    p->unit = p->program->scratch;
    const TcNode *node = tcf_expression(p);
    p->unit = unit;
    return tcf_fold(node, value);
}
