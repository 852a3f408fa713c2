/* Operators, brackets and array constructors. */
#include "lib/source/fortran/parser.h"

enum { DEEPEST_EXPRESSION = 200 };

typedef enum {
    DEFINED_BINARY,
    EQUIVALENCE,
    DISJUNCTION,
    CONJUNCTION,
    NEGATION,
    RELATION,
    CONCATENATION,
    SUM,
    PRODUCT,
    POWER,
    DEFINED_UNARY,
} Precedence;

typedef struct {
    const char *spelling, *generic;
    TcOperator operation;
    Precedence precedence;
} Operator;

/* A spelling comes before any that starts it. */
static const Operator operators[] = {{"**", "**", TC_OP_OTHER, POWER},
                                     {"//", "//", TC_OP_OTHER, CONCATENATION},
                                     {"==", "==", TC_OP_EQUAL, RELATION},
                                     {"/=", "/=", TC_OP_NOT_EQUAL, RELATION},
                                     {"<=", "<=", TC_OP_LESS_EQUAL, RELATION},
                                     {">=", ">=", TC_OP_GREATER_EQUAL, RELATION},
                                     {"<", "<", TC_OP_LESS, RELATION},
                                     {">", ">", TC_OP_GREATER, RELATION},
                                     {"*", "*", TC_OP_MULTIPLY, PRODUCT},
                                     {"/", "/", TC_OP_DIVIDE, PRODUCT},
                                     {"+", "+", TC_OP_ADD, SUM},
                                     {"-", "-", TC_OP_SUBTRACT, SUM},
                                     {".eq.", "==", TC_OP_EQUAL, RELATION},
                                     {".ne.", "/=", TC_OP_NOT_EQUAL, RELATION},
                                     {".le.", "<=", TC_OP_LESS_EQUAL, RELATION},
                                     {".ge.", ">=", TC_OP_GREATER_EQUAL, RELATION},
                                     {".lt.", "<", TC_OP_LESS, RELATION},
                                     {".gt.", ">", TC_OP_GREATER, RELATION},
                                     {".and.", ".and.", TC_OP_AND, CONJUNCTION},
                                     {".or.", ".or.", TC_OP_OR, DISJUNCTION},
                                     {".eqv.", ".eqv.", TC_OP_EQUIVALENT, EQUIVALENCE},
                                     {".neqv.", ".neqv.", TC_OP_NOT_EQUIVALENT, EQUIVALENCE},
                                     {".xor.", ".xor.", TC_OP_NOT_EQUIVALENT, EQUIVALENCE}};

static TcNode *expression_from(Parser *p, Precedence least);

/* ".name.", without moving; or NULL. */
static const char *dotted_word(const Parser *p)
{
    Parser ahead = *p;
    return tcf_accept(&ahead, ".") && tcf_accept_name(&ahead) && tcf_accept(&ahead, ".")
               ? tcf_text(&ahead, p->at)
               : NULL;
}

static Operator next_operator(const Parser *p)
{
    if (tcf_looks_at(p, "/)"))
        return (Operator){0};
    for (guint i = 0; i < G_N_ELEMENTS(operators); i++)
        if (tcf_looks_at(p, operators[i].spelling))
            return operators[i];
    const char *word = dotted_word(p);
    return (Operator){word, word, TC_OP_NONE, DEFINED_BINARY};
}

static TcType common_type(TcType left, TcType right)
{
    if (!left.kind || !right.kind)
        return (TcType){0};
    TcType type = left.kind >= right.kind ? left : right;
    if (left.kind == right.kind || MIN(left.kind, right.kind) == TC_KIND_REAL) {
        gint64 kind =
            left.bytes && right.bytes ? MAX(tcf_kind_value(left), tcf_kind_value(right)) : 0;
        type.bytes = type.kind == TC_KIND_COMPLEX ? 2 * kind : kind;
    }
    return type;
}

TcNode *tcf_operation(Parser *p, TcOperator operation, TcNode *left, TcNode *right, guint start)
{
    TcNode *node = tcf_node(p, right ? TC_BINARY : TC_UNARY, start);
    node->operation = operation;
    node->type = left->type;
    tc_node_append(node, left);
    if (right) {
        tc_node_append(node, right);
        node->type = operation >= TC_OP_LESS && operation <= TC_OP_NOT_EQUAL
                         ? tcf_default_type(p->scope->input, TC_KIND_LOGICAL)
                         : common_type(left->type, right->type);
        node->type.rank = MAX(left->type.rank, right->type.rank);
    }
    return node;
}

static TcNode *apply(Parser *p, Operator op, TcNode *left, TcNode *right, guint start)
{
    TcNode *node = tcf_defined_operation(p, op.generic, left, right, start);
    if (node)
        return node;
    if (!op.operation && op.generic[0] == '.')
        tcf_fail(p, "an operator is not known");
    if (!op.operation)
        return left;
    node = tcf_operation(p, op.operation, left, right, start);
    if (op.operation == TC_OP_OTHER)
        node->text = g_intern_static_string(op.spelling);
    return node;
}

void tcf_loop_control(Parser *p, TcNode *loop, Entity *index, const char *separator)
{
    guint start = p->at;
    const char *name = tcf_name(p);
    TcNode *place =
        tcf_name_node(p, index ? index : tcf_resolve(p, name, tcf_extent(p, start)), name, start);
    tcf_expect(p, "=");
    tc_node_append(loop, tcf_assign(p, place, tcf_expression(p), start));
    tcf_expect(p, separator);
    tc_node_append(loop, tcf_expression(p));
    tc_node_append(loop, tcf_accept(p, separator) ? tcf_expression(p) : tcf_empty(p));
}

/* Where the index is, in the bracket at the cursor; 0 if that holds no implied DO. */
static guint find_control(Parser ahead)
{
    if (!tcf_accept(&ahead, "(") || tcf_peek(&ahead) == '/')
        return 0;
    for (;;) {
        tcf_seek(&ahead, tcf_find(&ahead, ","));
        if (!tcf_accept(&ahead, ","))
            return 0;
        guint start = ahead.at;
        if (tcf_accept_keyword(&ahead))
            return start;
    }
}

TcNode *tcf_accept_implied_do(Parser *p, TcNode *(*item)(Parser *), gboolean owns_index)
{
    guint start = p->at, control = find_control(*p);
    if (!control || p->depth > DEEPEST_EXPRESSION)
        return NULL;
    p->depth++;
    Scope *outer = p->scope;
    TcNode *loop = tcf_node(p, TC_LOOP, start), *body = tcf_implicit_block(p, start);
    loop->loop->style = TC_LOOP_IMPLIED;
    tcf_seek(p, control);
    tcf_loop_control(p, loop, owns_index ? tcf_enter_index(p, loop, NULL) : NULL, ",");
    loop->loop->header = tcf_extent(p, control);
    tcf_expect(p, ")");
    guint end = p->at;
    tcf_seek(p, start + 1);
    while (p->at < control) {
        tc_node_append(body, item(p));
        tcf_close(p, body, start + 1);
        tcf_expect(p, ",");
    }
    tcf_seek(p, end);
    tc_node_append(loop, body);
    loop->type = body->count ? body->children[0]->type : loop->type;
    loop->type.rank = 1;
    p->scope = outer;
    p->depth--;
    return tcf_close(p, loop, start);
}

static TcNode *constructor_item(Parser *p)
{
    TcNode *loop = tcf_accept_implied_do(p, constructor_item, TRUE);
    return loop ? loop : tcf_expression(p);
}

static TcNode *array_constructor(Parser *p, guint start, const char *closer)
{
    TcNode *node = tcf_node(p, TC_COMPOUND, start);
    TypeSpec spec = {0};
    gboolean is_typed = tcf_accept_type_prefix(p, &spec);
    if (!tcf_looks_at(p, closer)) {
        do
            tc_node_append(node, constructor_item(p));
        while (tcf_accept(p, ","));
    }
    tcf_expect(p, closer);
    const TypeSpec *record = node->count ? tcf_record_of(p, node->children[0]) : NULL;
    if (record)
        tcf_set_type(p, node, record, 1);
    node->type = is_typed || !node->count ? spec.type : node->children[0]->type;
    node->type.rank = 1;
    return tcf_close(p, node, start);
}

static TcNode *complex_constant(Parser *p, const TcNode *real, guint start)
{
    TcType part = common_type(real->type, tcf_expression(p)->type);
    tcf_expect(p, ")");
    TcNode *node = tcf_node(p, TC_CONSTANT, start);
    node->text = tcf_text(p, start);
    node->type = part.kind == TC_KIND_REAL
                     ? (TcType){.kind = TC_KIND_COMPLEX, .bytes = 2 * part.bytes}
                     : tcf_default_type(p->scope->input, TC_KIND_COMPLEX);
    return node;
}

static TcNode *primary(Parser *p)
{
    guint start = p->at;
    if (tcf_accept(p, "(/"))
        return array_constructor(p, start, "/)");
    if (tcf_accept(p, "["))
        return array_constructor(p, start, "]");
    if (!tcf_accept(p, "("))
        return tcf_designator(p);
    TcNode *inner = tcf_expression(p);
    if (tcf_accept(p, ","))
        return complex_constant(p, inner, start);
    tcf_expect(p, ")");
    return inner;
}

/* gfortran allows a sign after another operator, as in a ** -b. */
static TcNode *operand(Parser *p, Precedence least)
{
    guint start = p->at;
    const char *word = dotted_word(p);
    Operator op = {word, word, TC_OP_NONE, DEFINED_UNARY};
    if (tcf_peek(p) == '-')
        op = (Operator){"-", "-", TC_OP_NEGATE, MAX(PRODUCT, least)};
    else if (tcf_peek(p) == '+')
        op = (Operator){"+", "+", TC_OP_NONE, MAX(PRODUCT, least)};
    else if (tcf_is(word, ".not."))
        op = (Operator){word, word, TC_OP_NOT, NEGATION};
    else if (!word || tcf_is(word, ".true.") || tcf_is(word, ".false."))
        return primary(p);
    tcf_expect(p, op.spelling);
    return apply(p, op, expression_from(p, op.precedence), NULL, start);
}

static TcNode *expression_from(Parser *p, Precedence least)
{
    if (p->depth > DEEPEST_EXPRESSION) {
        tcf_fail(p, "this expression is nested too deeply");
        return tcf_empty(p);
    }
    p->depth++;
    guint start = p->at;
    TcNode *left = operand(p, least);
    for (Operator op; (op = next_operator(p)).spelling && op.precedence >= least;) {
        tcf_expect(p, op.spelling);
        TcNode *right = expression_from(p, op.precedence + (op.precedence != POWER));
        left = apply(p, op, left, right, start);
    }
    p->depth--;
    return left;
}

TcNode *tcf_expression(Parser *p)
{
    return expression_from(p, DEFINED_BINARY);
}

TcNode *tcf_bracketed(Parser *p)
{
    tcf_expect(p, "(");
    TcNode *node = tcf_expression(p);
    tcf_expect(p, ")");
    return node;
}
