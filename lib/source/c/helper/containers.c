/* Lowers what the library's containers, iterators and numbers do to the operations that they mean.
 */
#include "lib/source/c/helper/lowering.h"

#include "lib/source/expression.h"

static const char smart_pointers[] = "unique_ptr shared_ptr __shared_ptr __shared_ptr_access";

static TcNode *argument(Lowering *lowering, const Call *call, guint index)
{
    const Syntax *syntax = index < call->arguments->len ? call->arguments->pdata[index] : NULL;
    return syntax ? lower_expression(lowering, syntax) : NULL;
}

/* The object counts as the first operand. */
static TcNode *operand(Lowering *lowering, const Call *call, guint index)
{
    return call->has_object && !index ? call_object(lowering, call)
                                      : argument(lowering, call, index - call->has_object);
}

static CXType first_operand_type(const Call *call)
{
    if (call->has_object)
        return clang_getCursorType(clang_getCursorSemanticParent(call->callee));
    const Syntax *first = call->arguments->len ? call->arguments->pdata[0] : NULL;
    return clang_getCursorType(first ? first->cursor : clang_getNullCursor());
}

static TcNode *elements(Lowering *lowering, const Call *call)
{
    TcNode *container = operand(lowering, call, 0);
    if (container->type.rank)
        return container;
    /* A std::array holds its elements, where the others point to them. */
    const gboolean is_inside = g_str_equal(type_library_name(first_operand_type(call)), "array");
    TcNode *all = is_inside ? node_with(node_like(lowering, TC_MEMBER, container), container, NULL)
                            : pointee_of(lowering, container);
    all->type =
        type_of(clang_Type_getTemplateArgumentAsType(type_referred(first_operand_type(call)), 0));
    if (is_inside) {
        all->text = g_intern_static_string("elements");
        all->type.rank = 1;
    }
    return all;
}

static TcNode *start_of(Lowering *lowering, const Call *call)
{
    const CXType result = type_referred(clang_getCursorType(call->syntax->cursor));
    return address_of(lowering, elements(lowering, call),
                      type_points_to_const(result.kind == CXType_Record
                                               ? clang_Type_getTemplateArgumentAsType(result, 0)
                                               : result));
}

static TcNode *element(Lowering *lowering, const Call *call, TcNode *array, TcNode *index)
{
    TcNode *node = node_at(lowering, TC_ELEMENT, call->syntax);
    if (array->kind == TC_POINTEE)
        array->type = node->type;
    return node_with(node, array, index ? index : node_like(lowering, TC_EMPTY, node));
}

/* A valarray can also be indexed by a slice or a mask. */
static gboolean has_integer_index(const Call *call)
{
    return call->arguments->len == 1 &&
           type_of(clang_getArgType(clang_getCursorType(call->callee), 0)).kind == TC_KIND_INTEGER;
}

static TcNode *lower_access(Lowering *lowering, const Call *call)
{
    const char *name = call->name;
    if (call->has_object && is_one_of(name, "operator[] at") && has_integer_index(call)) {
        TcNode *array = elements(lowering, call);
        TcNode *node = element(lowering, call, array, argument(lowering, call, 0));
        node->flags |= *name == 'a' ? TC_NODE_CHECKED : 0;
        return node;
    }
    if (call->arguments->len + call->has_object != 1)
        return NULL;
    if (is_one_of(name, "front back")) {
        TcNode *array = elements(lowering, call);
        return element(lowering, call, array,
                       *name == 'f' ? integer_node(lowering, 0, array) : NULL);
    }
    if (g_str_equal(name, "operator*"))
        return node_moved(elements(lowering, call), call->syntax);
    if (is_one_of(name, "data c_str begin cbegin get operator->"))
        return node_moved(start_of(lowering, call), call->syntax);
    if (!is_one_of(name, "end cend rbegin rend crbegin crend"))
        return NULL;
    TcNode *start = start_of(lowering, call);
    TcNode *length =
        node_with(node_like(lowering, TC_INQUIRY, start), operand(lowering, call, 0), NULL);
    length->type = (TcType){.kind = TC_KIND_INTEGER, .is_unsigned = TRUE, .bytes = sizeof(size_t)};
    length->text = g_intern_string("size");
    return lower_operator(lowering, call->syntax, "+", start, length);
}

static TcNode *lower_overloaded(Lowering *lowering, const Call *call)
{
    const char *spelling = call->name + strlen("operator");
    const gboolean steps = is_one_of(spelling, "++ --");
    if (!steps && !is_one_of(spelling, "+ - * / = += -= *= /= == != < <= > >="))
        return NULL;
    TcNode *left = operand(lowering, call, 0);
    if (steps && call->arguments->len + call->has_object == 2)
        spelling = *spelling == '+' ? "x++" : "x--";
    return lower_operator(lowering, call->syntax, spelling, left,
                          steps ? NULL : operand(lowering, call, 1));
}

static gboolean has_operand_of_kind(const Call *call, TcTypeKind kind)
{
    const Syntax *second =
        !call->has_object && call->arguments->len == 2 ? call->arguments->pdata[1] : NULL;
    return type_of(first_operand_type(call)).kind == kind ||
           (second && type_of(clang_getCursorType(second->cursor)).kind == kind);
}

static TcNode *lower_extreme(Lowering *lowering, const Call *call)
{
    const TcTypeKind kind = type_of(clang_getCursorType(call->syntax->cursor)).kind;
    if (call->has_object || call->arguments->len != 2 ||
        (kind != TC_KIND_INTEGER && kind != TC_KIND_REAL))
        return NULL;
    TcNode *node =
        node_with(node_at(lowering, TC_BINARY, call->syntax), argument(lowering, call, 0), NULL);
    node->operation = strstr(call->name, "max") ? TC_OP_MAXIMUM : TC_OP_MINIMUM;
    return node_with(node, argument(lowering, call, 1), NULL);
}

TcNode *lower_library_operation(Lowering *lowering, const Call *call)
{
    const char *name = call->name;
    const guint operands = call->arguments->len + call->has_object;
    if (!operands || (!call->has_object && !call->arguments->pdata[0]))
        return NULL;
    TcNode *node = lower_atomic_call(lowering, call);
    if (node)
        return node;
    if (is_one_of(name, "max min fmax fmin fmaxf fminf fmaxl fminl"))
        return lower_extreme(lowering, call);
    if (g_str_equal(name, "__builtin_expect") ||
        (operands == 1 && !call->has_object && is_one_of(name, "move forward as_const")))
        return argument(lowering, call, 0);
    const CXType type = first_operand_type(call);
    const char *class = type_library_name(type);
    if (operands == 1 && is_one_of(name, "size ssize length empty capacity") &&
        (*class || type_is_array(type_referred(type)))) {
        TcNode *inquiry = node_with(node_at(lowering, TC_INQUIRY, call->syntax),
                                    operand(lowering, call, 0), NULL);
        inquiry->text = name;
        return inquiry;
    }
    /* Neighbouring elements of a vector<bool> share a word, so it keeps its calls. */
    if (g_str_equal(class, "vector") &&
        type_of(clang_Type_getTemplateArgumentAsType(type_referred(type), 0)).kind ==
            TC_KIND_LOGICAL)
        return NULL;
    const gboolean is_iterator = has_operand_of_kind(call, TC_KIND_ITERATOR);
    if (is_one_of(class, SEQUENCES) || is_one_of(class, smart_pointers) ||
        (call->has_object &&
         (is_iterator || strstr(class, "iterator") || strstr(class, "_Node_const_iter")) &&
         !strstr(class, "stream") && !strstr(class, "insert") && !strstr(class, "_Bit_")))
        node = lower_access(lowering, call);
    if (!node && g_str_has_prefix(name, "operator") &&
        (is_iterator || has_operand_of_kind(call, TC_KIND_COMPLEX)))
        node = lower_overloaded(lowering, call);
    return node;
}
