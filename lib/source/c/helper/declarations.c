/* Lowers the start and the end of a local variable's life. */
#include "lib/source/c/helper/lowering.h"

static TcNode *declaration_of(Lowering *lowering, const Syntax *variable, TcExtent statement)
{
    TcNode *node = node_at(lowering, TC_DECLARE, variable);
    node->symbol = symbol_of(lowering, variable->cursor);
    g_array_append_val(node->symbol->declarations, statement);
    return node;
}

/* Each name of `auto [a, b]` refers to a part of a variable that has none. */
static void append_bindings(Lowering *lowering, TcNode *block, const Syntax *variable,
                            TcSymbol *whole, TcExtent statement)
{
    for (guint i = 0; i < variable->count; i++) {
        const Syntax *binding = variable->children[i];
        if (binding->kind != CXCursor_UnexposedDecl)
            continue;
        TcNode *node = declaration_of(lowering, binding, statement);
        node->symbol->flags |= TC_SYMBOL_BINDING | TC_SYMBOL_REFERENCE;
        TcNode *part = member_node(lowering, name_node(lowering, whole, binding), binding->cursor);
        tc_node_append(block, node_with(node, address_of(lowering, part, FALSE), NULL));
    }
}

/* For `struct s x;` clang shows a call of a constructor that does nothing. */
static gboolean is_left_unset(const Syntax *variable, const Syntax *value)
{
    return value->kind == CXCursor_CallExpr && !value->count &&
           clang_isPODType(type_element(clang_getCursorType(variable->cursor))) &&
           clang_getCursorReferenced(value->cursor).kind == CXCursor_Constructor &&
           !(value->extent.text && value->extent.end &&
             strchr(")}", value->extent.text->bytes[value->extent.end - 1]));
}

static const Syntax *initializer_of(const Syntax *variable)
{
    return clang_Cursor_isNull(clang_Cursor_getVarDeclInitializer(variable->cursor))
               ? NULL
               : syntax_last(variable);
}

static void append_initial_value(Lowering *lowering, TcNode *declaration, const Syntax *variable)
{
    const Syntax *value = initializer_of(variable);
    gboolean constructs;
    if (value && clang_isExpression(value->kind) && !is_left_unset(variable, value))
        tc_node_append(declaration,
                       lower_initializer(lowering, value, clang_getCursorType(variable->cursor),
                                         name_node(lowering, declaration->symbol, variable),
                                         &constructs));
}

void lower_variable(Lowering *lowering, TcNode *block, const Syntax *variable, TcExtent statement)
{
    if (is_named_constant(variable->cursor))
        return;
    TcNode *node = declaration_of(lowering, variable, statement);
    TcSymbol *symbol = node->symbol;
    if (symbol->duration != TC_AUTOMATIC) {
        note_static_initializer(lowering, variable->cursor);
        if (symbol->owner && lowering->dialect == TC_DIALECT_CXX)
            append_initial_value(lowering, node, variable);
        if (symbol->owner)
            tc_node_append(block, node);
        return;
    }
    /* The bounds of an array whose length varies are read here. */
    for (guint i = 0; !symbol->bytes && symbol->type.rank && i < variable->count; i++)
        if (variable->children[i] != initializer_of(variable) &&
            clang_isExpression(variable->children[i]->kind))
            tc_node_append(block, lower_value(lowering, variable->children[i]));
    append_initial_value(lowering, node, variable);
    /* A reference to a temporary is as good as a variable. */
    if (node->count && node->children[0]->kind != TC_ADDRESS &&
        node->children[0]->type.kind != TC_KIND_POINTER)
        symbol->flags &= ~TC_SYMBOL_REFERENCE;
    tc_node_append(block, node);
    append_bindings(lowering, block, variable, symbol, statement);
}

TcNode *lower_range_variable(Lowering *lowering, const Syntax *variable, TcNode *element,
                             TcNode *body)
{
    TcNode *node = declaration_of(lowering, variable, variable->extent);
    const CXType type = clang_getCursorType(variable->cursor);
    element->type = node->symbol->type;
    append_bindings(lowering, body, variable, node->symbol, variable->extent);
    return node_with(node,
                     type_is_reference(type) ? address_of(lowering, element, type_is_const(type))
                                             : element,
                     NULL);
}

void append_destruction(Lowering *lowering, TcNode *parent, const TcNode *place, CXType type)
{
    const Class *class = type_is_reference(type) ? NULL : class_of(lowering, type);
    if (!class || !class->runs_users_code)
        return;
    if (!clang_Cursor_isNull(class->destructor))
        tc_node_append(parent,
                       node_with(call_node(lowering, class->destructor, place),
                                 address_of(lowering, node_copy(lowering, place), FALSE), NULL));
    for (guint i = class->parts->len; i--;) {
        const CXCursor part = g_array_index(class->parts, CXCursor, i);
        append_destruction(lowering, parent,
                           part.kind == CXCursor_FieldDecl
                               ? member_node(lowering, node_copy(lowering, place), part)
                               : place,
                           clang_getCursorType(part));
    }
}

void append_destructors(Lowering *lowering, TcNode *block, const Syntax *statement)
{
    const Syntax end = {
        .extent = {block->extent.text, MAX(block->extent.end, 1) - 1, block->extent.end}};
    for (guint i = statement->kind == CXCursor_DeclStmt ? statement->count : 0; i--;) {
        const CXCursor variable = statement->children[i]->cursor;
        const CXType type = clang_getCursorType(variable);
        if (clang_Cursor_hasVarDeclGlobalStorage(variable) == 0 && class_of(lowering, type))
            append_destruction(lowering, block,
                               name_node(lowering, symbol_of(lowering, variable), &end), type);
    }
}
