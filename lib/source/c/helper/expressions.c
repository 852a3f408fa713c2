/* Lowers expressions other than calls. */
#include "lib/source/c/helper/lowering.h"

#include "lib/source/expression.h"

#include <math.h>

static const struct {
    const char *spelling;
    TcOperator operation;
} operators[] = {
    {"+", TC_OP_ADD},        {"-", TC_OP_SUBTRACT},       {"*", TC_OP_MULTIPLY},
    {"/", TC_OP_DIVIDE},     {"%", TC_OP_REMAINDER},      {"&", TC_OP_BIT_AND},
    {"|", TC_OP_BIT_OR},     {"^", TC_OP_BIT_XOR},        {"&&", TC_OP_AND},
    {"||", TC_OP_OR},        {"<", TC_OP_LESS},           {"<=", TC_OP_LESS_EQUAL},
    {">", TC_OP_GREATER},    {">=", TC_OP_GREATER_EQUAL}, {"==", TC_OP_EQUAL},
    {"!=", TC_OP_NOT_EQUAL}, {",", TC_OP_COMMA},          {"", TC_OP_NONE},
};

static void set_operation(TcNode *node, const char *spelling)
{
    for (gsize i = 0; i < G_N_ELEMENTS(operators); i++)
        if (g_str_equal(operators[i].spelling, spelling)) {
            node->operation = operators[i].operation;
            return;
        }
    node->operation = TC_OP_OTHER;
    node->text = g_intern_string(spelling);
}

const char *string_value(const Syntax *syntax)
{
    const Syntax *literal = syntax_stripped(syntax);
    if (literal->kind != CXCursor_StringLiteral)
        return NULL;
    const char *quoted = cursor_name(literal->cursor);
    g_autofree char *inside = g_strndup(quoted + 1, MAX(strlen(quoted), 2) - 2),
                    *value = g_strcompress(inside);
    return g_intern_string(value);
}

/* NULL if clang cannot work it out. */
static TcNode *evaluated(Lowering *lowering, const Syntax *syntax, CXCursor cursor)
{
    const enum CXTypeKind kind = clang_getCursorType(cursor).kind;
    CXEvalResult result =
        kind == CXType_Dependent || kind == CXType_Invalid ? NULL : clang_Cursor_Evaluate(cursor);
    if (!result)
        return NULL;
    TcNode *node = NULL;
    const TcNode model = {.extent = syntax->extent};
    if (clang_EvalResult_getKind(result) == CXEval_Int) {
        node = integer_node(lowering, clang_EvalResult_getAsLongLong(result), &model);
    } else if (clang_EvalResult_getKind(result) == CXEval_Float) {
        const double value = clang_EvalResult_getAsDouble(result);
        char text[G_ASCII_DTOSTR_BUF_SIZE];
        const gboolean is_whole = fabs(value) < 0x1p63 && value == trunc(value);
        node = integer_node(lowering, is_whole ? (gint64)value : 0, &model);
        node->flags = is_whole ? TC_NODE_EVALUATED : 0;
        node->text = g_intern_string(g_ascii_dtostr(text, sizeof text, value));
    }
    clang_EvalResult_dispose(result);
    if (node && !syntax->is_partial && syntax->extent.end > syntax->extent.start) {
        g_autofree char *written = tc_extent_copy_text(syntax->extent);
        if (!strchr(written, '\n'))
            node->text = g_intern_string(written);
    }
    return node ? node_moved(node, syntax) : NULL;
}

static TcNode *lower_literal(Lowering *lowering, const Syntax *syntax)
{
    TcNode *node =
        syntax->kind == CXCursor_StringLiteral ? NULL : evaluated(lowering, syntax, syntax->cursor);
    if (node)
        return node;
    if (syntax->kind == CXCursor_CXXNullPtrLiteralExpr || syntax->kind == CXCursor_GNUNullExpr)
        return node_moved(integer_node(lowering, 0, &(TcNode){0}), syntax);
    node = node_at(lowering, TC_CONSTANT, syntax);
    g_autofree char *written = tc_extent_copy_text(syntax->extent);
    node->text = syntax->kind == CXCursor_StringLiteral ? cursor_name(syntax->cursor)
                                                        : g_intern_string(written);
    return node;
}

static TcNode *folded(Lowering *lowering, const Syntax *syntax, TcNode *node)
{
    for (guint i = 0; i < node->count; i++)
        if (node->children[i]->kind != TC_CONSTANT)
            return node;
    TcNode *constant = evaluated(lowering, syntax, syntax->cursor);
    return constant ? constant : node;
}

static TcNode *lower_operands(Lowering *lowering, TcNodeKind kind, const Syntax *syntax)
{
    TcNode *node = node_at(lowering, kind, syntax);
    for (guint i = 0; i < syntax->count; i++)
        if (clang_isExpression(syntax->children[i]->kind))
            tc_node_append(node, lower_value(lowering, syntax->children[i]));
    return node;
}

static TcNode *lower_reference(Lowering *lowering, const Syntax *syntax, CXCursor used)
{
    switch (used.kind) {
    case CXCursor_VarDecl:
    case CXCursor_ParmDecl:
    case CXCursor_UnexposedDecl: {
        TcNode *node = is_named_constant(used) ? evaluated(lowering, syntax, used) : NULL;
        if (node)
            return node;
        node = name_node(lowering, symbol_of(lowering, used), syntax);
        g_autofree char *written = node->symbol->owner ? NULL : tc_extent_copy_text(syntax->extent);
        if (written && !syntax->starts_in_macro && syntax->kind == CXCursor_DeclRefExpr && *written)
            node->text = g_intern_string(written);
        return node;
    }
    case CXCursor_FunctionDecl:
    case CXCursor_CXXMethod: {
        TcNode *closure = call_node(lowering, used, &(TcNode){0});
        closure->kind = TC_CLOSURE;
        return node_moved(closure, syntax);
    }
    default:
        return lower_literal(lowering, syntax);
    }
}

static TcNode *lower_member(Lowering *lowering, const Syntax *syntax)
{
    const CXCursor field = clang_getCursorReferenced(syntax->cursor);
    if (field.kind == CXCursor_VarDecl || field.kind == CXCursor_EnumConstantDecl)
        return lower_reference(lowering, syntax, field);
    if (field.kind != CXCursor_FieldDecl)
        return opaque_node(lowering, syntax->extent, syntax);
    TcNode *record = syntax->count ? lower_expression(lowering, syntax->children[0])
                                   : this_node(lowering, syntax);
    if (record->type.kind == TC_KIND_POINTER || record->type.rank)
        record = pointee_of(lowering, record);
    TcNode *member = member_node(lowering, record, field);
    member->flags |= clang_Cursor_isBitField(field) ? TC_NODE_BIT_FIELD : 0;
    if (type_is_reference(clang_getCursorType(field))) {
        member->extent = syntax->extent;
        member = pointee_of(lowering, member);
    }
    return node_moved(member, syntax);
}

static TcNode *lower_subscript(Lowering *lowering, const Syntax *syntax)
{
    TcNode *array = lower_expression(lowering, syntax->children[0]),
           *index = lower_expression(lowering, syntax->children[1]);
    if (index->type.rank || index->type.kind == TC_KIND_POINTER) { /* i[a] */
        TcNode *other = array;
        array = index;
        index = other;
    }
    TcNode *element = node_at(lowering, TC_ELEMENT, syntax);
    if (!array->type.rank &&
        clang_getCanonicalType(clang_getCursorType(syntax->children[0]->cursor)).kind !=
            CXType_Vector) {
        array = pointee_of(lowering, array);
        array->type = element->type;
    }
    return node_with(element, array, index);
}

static TcNode *lower_prefix(Lowering *lowering, const Syntax *syntax, const char *spelling,
                            TcNode *operand)
{
    if (is_one_of(spelling, "++ -- x++ x--")) {
        TcNode *step = node_at(lowering, TC_ASSIGN, syntax);
        step->operation = spelling[1] == '+' ? TC_OP_ADD : TC_OP_SUBTRACT;
        step->flags |= *spelling == 'x' ? TC_NODE_POSTFIX : 0;
        return node_with(step, operand, integer_node(lowering, 1, step));
    }
    if (is_one_of(spelling, "+ __extension__") ||
        (operand->kind == TC_CLOSURE && is_one_of(spelling, "& *")))
        return operand;
    if (*spelling == '*')
        return node_moved(pointee_of(lowering, operand), syntax);
    if (*spelling == '&') {
        TcNode *address = address_of(lowering, operand, FALSE);
        if (address->kind == TC_CONSTANT)
            address = node_with(node_at(lowering, TC_COMPOUND, syntax), address, NULL);
        return node_moved(address, syntax);
    }
    const gboolean is_part = *spelling == '_';
    TcNode *node = node_with(node_at(lowering, is_part ? TC_MEMBER : TC_UNARY, syntax),
                             decayed(lowering, operand), NULL);
    if (!is_part)
        node->operation = *spelling == '-'   ? TC_OP_NEGATE
                          : *spelling == '!' ? TC_OP_NOT
                                             : TC_OP_OTHER;
    if (is_part || node->operation == TC_OP_OTHER)
        node->text = g_intern_string(spelling);
    return folded(lowering, syntax, node);
}

/* C++ can assign to what is no place in this form, as in (c ? a : b) = 1. */
static TcNode *as_place(Lowering *lowering, TcNode *target)
{
    if (tc_node_is_place(target))
        return target;
    const TcType type = target->type;
    TcNode *place = pointee_of(lowering, address_of(lowering, target, FALSE));
    place->type = type;
    return place;
}

TcNode *lower_operator(Lowering *lowering, const Syntax *syntax, const char *spelling, TcNode *left,
                       TcNode *right)
{
    if (!right)
        return lower_prefix(lowering, syntax, spelling,
                            is_one_of(spelling, "++ -- x++ x--") ? as_place(lowering, left) : left);
    right = decayed(lowering, right);
    if (g_str_has_suffix(spelling, "=") && !is_one_of(spelling, "== != <= >=")) {
        TcNode *assignment =
            node_with(node_at(lowering, TC_ASSIGN, syntax), as_place(lowering, left), right);
        g_autofree char *operation = g_strndup(spelling, strlen(spelling) - 1);
        set_operation(assignment, operation);
        return assignment;
    }
    TcNode *node = node_with(node_at(lowering, TC_BINARY, syntax), decayed(lowering, left), right);
    set_operation(node, spelling);
    return folded(lowering, syntax, node);
}

static TcNode *lower_builtin_operator(Lowering *lowering, const Syntax *syntax)
{
    const char *spelling = syntax_operator(syntax);
    const guint operands = syntax->kind == CXCursor_UnaryOperator ? 1 : 2;
    if (!spelling || syntax->count != operands || is_one_of(spelling, ".* ->*"))
        return opaque_node(lowering, syntax->extent, syntax);
    TcNode *left = lower_expression(lowering, syntax->children[0]);
    TcNode *node =
        lower_operator(lowering, syntax, spelling, left,
                       operands == 2 ? lower_expression(lowering, syntax->children[1]) : NULL);
    note_atomic_target(node, syntax->children[0]);
    return node;
}

static TcNode *lower_size(Lowering *lowering, const Syntax *syntax)
{
    const Syntax *operand = syntax->count == 1 ? syntax_stripped(syntax->children[0]) : NULL;
    TcNode *constant = evaluated(lowering, syntax, syntax->cursor);
    if (operand && operand->kind == CXCursor_DeclRefExpr &&
        syntax->children[0]->extent.end == syntax->extent.end) {
        TcNode *name = lower_expression(lowering, operand);
        if (name->kind == TC_NAME)
            return node_with(node_at(lowering, TC_INQUIRY, syntax), name, NULL);
    }
    return constant ? constant : lower_operands(lowering, TC_COMPOUND, syntax);
}

static TcNode *lower_cast(Lowering *lowering, const Syntax *syntax)
{
    const Syntax *operand = syntax_last(syntax);
    if (!operand)
        return lower_literal(lowering, syntax);
    const CXType type = clang_getCursorType(syntax->cursor);
    TcNode *value = lower_value(lowering, operand);
    if (type_referred(type).kind == CXType_Record)
        return value;
    /* An expression's type never shows that the cast is to a reference. */
    g_autofree char *head = tc_extent_copy_text(
        (TcExtent){syntax->extent.text, syntax->extent.start,
                   CLAMP(operand->extent.start, syntax->extent.start, syntax->extent.end)});
    if (lowering->dialect == TC_DIALECT_CXX && strchr(head, '&'))
        return node_moved(pointee_of(lowering, address_of(lowering, value, FALSE)), syntax);
    return folded(lowering, syntax, node_with(node_at(lowering, TC_CONVERT, syntax), value, NULL));
}

/* ({ ...; value; }). The flow of control is not followed within an expression. */
static TcNode *lower_statement_expression(Lowering *lowering, const Syntax *syntax)
{
    TcNode *block = node_at(lowering, TC_BLOCK, syntax->children[0]);
    lower_body(lowering, block, syntax->children[0]);
    gboolean branches = FALSE;
    for (guint i = 0; i < block->count; i++)
        branches |= block->children[i]->kind < TC_OPAQUE && block->children[i]->kind != TC_DECLARE;
    return node_with(node_at(lowering, TC_COMPOUND, syntax), block,
                     branches ? opaque_node(lowering, syntax->extent, syntax) : NULL);
}

static TcNode *lower_list(Lowering *lowering, const Syntax *syntax)
{
    TcNode *list = lower_operands(lowering, TC_COMPOUND, syntax);
    const CXType type = type_referred(clang_getCursorType(syntax->cursor));
    const TcType plain = type_of(type);
    if (plain.rank || plain.kind == TC_KIND_OTHER || plain.kind == TC_KIND_RECORD ||
        list->count > 1)
        return list;
    return list->count ? list->children[0] : node_moved(integer_node(lowering, 0, list), syntax);
}

static TcNode *lower_compound_literal(Lowering *lowering, const Syntax *syntax)
{
    TcNode *storage = lower_operands(lowering, TC_COMPOUND, syntax);
    storage->flags |= TC_NODE_ON_STACK;
    storage->type = (TcType){.kind = TC_KIND_POINTER};
    return node_moved(pointee_of(lowering, storage), syntax);
}

static TcNode *lower_throw(Lowering *lowering, const Syntax *syntax)
{
    TcNode *node = lower_operands(lowering, TC_THROW, syntax);
    if (syntax->count)
        node->text = type_with_bases(lowering, clang_getCursorType(syntax->children[0]->cursor));
    return node;
}

/* libclang names neither implicit conversions nor va_arg, atomics, `a ?: b` and designators. */
static TcNode *lower_unexposed(Lowering *lowering, const Syntax *syntax)
{
    const Syntax *inner = syntax->count == 1 ? syntax->children[0] : NULL;
    const CXType type = clang_getCursorType(syntax->cursor);
    if (inner && clang_isExpression(inner->kind) &&
        !g_str_has_prefix(
            take_string(
                clang_getTypeSpelling(clang_getPointeeType(clang_getCursorType(inner->cursor)))),
            lowering->dialect == TC_DIALECT_C ? "struct __va_list_tag" : "__va_list_tag"))
        return lower_expression(lowering, inner);
    if (type.kind == CXType_Void && syntax->count && syntax->extent.text &&
        strchr(".[", syntax->extent.text->bytes[syntax->extent.start]))
        return lower_value(lowering, syntax_last(syntax));
    TcNode *known = syntax->count ? lower_atomic_expression(lowering, syntax)
                                  : evaluated(lowering, syntax, syntax->cursor);
    if (known)
        return known;
    return syntax->count ? opaque_node(lowering, syntax->extent, syntax)
                         : node_at(lowering, TC_COMPOUND, syntax);
}

/* Only one branch is evaluated, and it is the one that has the type of the whole. */
static TcNode *lower_generic(Lowering *lowering, const Syntax *syntax)
{
    const Syntax *chosen = NULL;
    for (guint i = 1; i < syntax->count; i++)
        if (clang_equalTypes(clang_getCursorType(syntax->children[i]->cursor),
                             clang_getCursorType(syntax->cursor))) {
            if (chosen)
                return opaque_node(lowering, syntax->extent, syntax);
            chosen = syntax->children[i];
        }
    return chosen ? lower_expression(lowering, chosen)
                  : opaque_node(lowering, syntax->extent, syntax);
}

/* The parentheses of `#define N (4)` belong to the expansion, but leave no node. */
static TcNode *lower_parenthesized(Lowering *lowering, const Syntax *syntax)
{
    TcNode *node = lower_expression(lowering, syntax->children[0]);
    if (!syntax->is_partial && node->extent.start == syntax->extent.start &&
        node->extent.end == syntax->extent.end)
        node->flags &= ~TC_NODE_FROM_MACRO;
    return node;
}

TcNode *lower_expression(Lowering *lowering, const Syntax *syntax)
{
    switch (syntax->kind) {
    case CXCursor_ParenExpr:
        return syntax->count == 1 ? lower_parenthesized(lowering, syntax)
                                  : opaque_node(lowering, syntax->extent, syntax);
    case CXCursor_UnexposedExpr:
        return lower_unexposed(lowering, syntax);
    case CXCursor_IntegerLiteral:
    case CXCursor_FloatingLiteral:
    case CXCursor_ImaginaryLiteral:
    case CXCursor_StringLiteral:
    case CXCursor_CharacterLiteral:
    case CXCursor_CXXBoolLiteralExpr:
    case CXCursor_CXXNullPtrLiteralExpr:
    case CXCursor_GNUNullExpr:
    case CXCursor_SizeOfPackExpr:
    case CXCursor_AddrLabelExpr:
    case CXCursor_CXXTypeidExpr:
        return lower_literal(lowering, syntax);
    case CXCursor_DeclRefExpr:
        return lower_reference(lowering, syntax, clang_getCursorReferenced(syntax->cursor));
    case CXCursor_MemberRefExpr:
        return lower_member(lowering, syntax);
    case CXCursor_CXXThisExpr:
        return this_node(lowering, syntax);
    case CXCursor_ArraySubscriptExpr:
        return lower_subscript(lowering, syntax);
    case CXCursor_UnaryOperator:
    case CXCursor_BinaryOperator:
    case CXCursor_CompoundAssignOperator:
        return lower_builtin_operator(lowering, syntax);
    case CXCursor_ConditionalOperator:
        return folded(lowering, syntax, lower_operands(lowering, TC_CHOICE, syntax));
    case CXCursor_UnaryExpr:
        return lower_size(lowering, syntax);
    case CXCursor_CStyleCastExpr:
    case CXCursor_CXXStaticCastExpr:
    case CXCursor_CXXDynamicCastExpr:
    case CXCursor_CXXReinterpretCastExpr:
    case CXCursor_CXXConstCastExpr:
    case CXCursor_CXXFunctionalCastExpr:
        return lower_cast(lowering, syntax);
    case CXCursor_InitListExpr:
        return lower_list(lowering, syntax);
    case CXCursor_CompoundLiteralExpr:
        return lower_compound_literal(lowering, syntax);
    case CXCursor_StmtExpr:
        return lower_statement_expression(lowering, syntax);
    case CXCursor_GenericSelectionExpr:
        return lower_generic(lowering, syntax);
    case CXCursor_CallExpr:
        return lower_call(lowering, syntax);
    case CXCursor_CXXNewExpr:
        return lower_new(lowering, syntax);
    case CXCursor_CXXDeleteExpr:
        return lower_delete(lowering, syntax);
    case CXCursor_CXXThrowExpr:
        return lower_throw(lowering, syntax);
    case CXCursor_LambdaExpr:
        return lower_lambda(lowering, syntax);
    default:
        return opaque_node(lowering, syntax->extent, syntax);
    }
}

TcNode *lower_value(Lowering *lowering, const Syntax *syntax)
{
    return decayed(lowering, lower_expression(lowering, syntax));
}

TcNode *lower_as(Lowering *lowering, const Syntax *syntax, CXType wanted)
{
    if (type_is_reference(wanted))
        return address_of(lowering, lower_expression(lowering, syntax), type_is_const(wanted));
    TcNode *value = lower_value(lowering, syntax);
    if (type_points_to_const(wanted))
        value->flags |= TC_NODE_READ_ONLY;
    return value;
}
