/* Makes the nodes that several kinds of syntax need. */
#include "lib/source/c/helper/lowering.h"

#include "lib/source/expression.h"

static const TcType pointer_type = {.kind = TC_KIND_POINTER};

TcNode *node_moved(TcNode *node, const Syntax *syntax)
{
    node->extent = syntax->extent;
    node->flags =
        (node->flags & ~TC_NODE_FROM_MACRO) | (syntax->is_partial ? TC_NODE_FROM_MACRO : 0);
    if (clang_isExpression(syntax->kind))
        node->type = type_of(clang_getCursorType(syntax->cursor));
    /* libclang shows the value of a parameter that is written as an array with that type. */
    if (node->kind == TC_NAME)
        node->type = node->symbol->type;
    else if (node->type.rank && !tc_node_is_place(node))
        node->type = pointer_type;
    return node;
}

TcNode *node_at(Lowering *lowering, TcNodeKind kind, const Syntax *syntax)
{
    return node_moved(tc_node_new(lowering->unit, kind, syntax->extent), syntax);
}

TcNode *node_like(Lowering *lowering, TcNodeKind kind, const TcNode *model)
{
    TcNode *node = tc_node_new(lowering->unit, kind, model->extent);
    node->flags = model->flags & TC_NODE_FROM_MACRO;
    return node;
}

TcNode *node_with(TcNode *node, TcNode *first, TcNode *second)
{
    if (first)
        tc_node_append(node, first);
    if (second)
        tc_node_append(node, second);
    return node;
}

TcNode *node_copy(Lowering *lowering, const TcNode *node)
{
    TcNode *copy = tc_node_new(lowering->unit, TC_EMPTY, node->extent);
    *copy = *node;
    copy->children = NULL;
    copy->count = 0;
    copy->loop = node->loop ? g_memdup2(node->loop, sizeof *node->loop) : NULL;
    for (guint i = 0; i < node->count; i++)
        tc_node_append(copy, node_copy(lowering, node->children[i]));
    return copy;
}

TcNode *name_node(Lowering *lowering, TcSymbol *symbol, const Syntax *syntax)
{
    TcNode *name = tc_node_new(lowering->unit, TC_NAME, syntax->extent);
    name->symbol = symbol;
    name->text = symbol->name;
    return node_moved(name, syntax);
}

TcNode *integer_node(Lowering *lowering, gint64 value, const TcNode *model)
{
    TcNode *node = node_like(lowering, TC_CONSTANT, model);
    g_autofree char *text = g_strdup_printf("%" G_GINT64_FORMAT, value);
    node->flags |= TC_NODE_EVALUATED;
    node->type = (TcType){.kind = TC_KIND_INTEGER, .bytes = sizeof(int)};
    node->value = value;
    node->text = g_intern_string(text);
    return node;
}

TcNode *member_node(Lowering *lowering, TcNode *record, CXCursor field)
{
    TcNode *member = node_with(node_like(lowering, TC_MEMBER, record), record, NULL);
    const CXType type = clang_getCursorType(field);
    member->text = member_name(field);
    member->type = type_is_reference(type) ? pointer_type : type_of(type);
    if (record->kind == TC_POINTEE)
        record->type.kind = TC_KIND_RECORD;
    return member;
}

TcNode *this_node(Lowering *lowering, const Syntax *syntax)
{
    return lowering->frame.self ? name_node(lowering, lowering->frame.self, syntax)
                                : node_at(lowering, TC_OPAQUE, syntax);
}

/* A temporary has no place, so its value stands for its address. */
TcNode *address_of(Lowering *lowering, TcNode *place, gboolean is_read_only)
{
    if (place->kind == TC_CHOICE || (place->kind == TC_BINARY && place->operation == TC_OP_COMMA)) {
        for (guint i = 1; i < place->count; i++) {
            place->children[i] = address_of(lowering, place->children[i], is_read_only);
            place->type = place->children[i]->type;
        }
        return place;
    }
    if (place->kind == TC_ASSIGN && place->count && !(place->flags & TC_NODE_POSTFIX) &&
        !is_read_only)
        return sequence(lowering, place,
                        address_of(lowering, node_copy(lowering, place->children[0]), FALSE));
    if (!tc_node_is_place(place))
        return place;
    TcNode *address = node_with(node_like(lowering, TC_ADDRESS, place), place, NULL);
    address->type = pointer_type;
    address->flags |= is_read_only ? TC_NODE_READ_ONLY : 0;
    return address;
}

TcNode *pointee_of(Lowering *lowering, TcNode *pointer)
{
    if (pointer->type.rank && tc_node_is_place(pointer))
        return node_with(node_like(lowering, TC_ELEMENT, pointer), pointer,
                         integer_node(lowering, 0, pointer));
    if (pointer->kind == TC_ADDRESS && pointer->children[0]->kind == TC_POINTEE)
        return pointer->children[0];
    return node_with(node_like(lowering, TC_POINTEE, pointer), pointer, NULL);
}

TcNode *decayed(Lowering *lowering, TcNode *node)
{
    return node->type.rank && tc_node_is_place(node) ? address_of(lowering, node, FALSE) : node;
}

TcNode *sequence(Lowering *lowering, TcNode *first, TcNode *second)
{
    TcNode *both = node_with(node_like(lowering, TC_BINARY, second), first, second);
    both->operation = TC_OP_COMMA;
    both->type = second->type;
    return both;
}

static void add_variable(Lowering *lowering, TcNode *opaque, TcSymbol *symbol, GHashTable *seen)
{
    if (symbol && g_hash_table_add(seen, symbol))
        tc_node_append(opaque,
                       address_of(lowering,
                                  name_node(lowering, symbol, &(Syntax){.extent = opaque->extent}),
                                  FALSE));
}

static void add_referenced(Lowering *lowering, TcNode *opaque, const Syntax *syntax,
                           GHashTable *seen)
{
    const CXCursor used = clang_getCursorReferenced(syntax->cursor);
    if (syntax->kind == CXCursor_DeclRefExpr &&
        (used.kind == CXCursor_VarDecl || used.kind == CXCursor_ParmDecl) &&
        !is_named_constant(used))
        add_variable(lowering, opaque, symbol_of(lowering, used), seen);
    if (syntax->kind == CXCursor_CXXThisExpr ||
        (syntax->kind == CXCursor_MemberRefExpr && !syntax->count))
        add_variable(lowering, opaque, lowering->frame.self, seen);
    for (guint i = 0; i < syntax->count; i++)
        add_referenced(lowering, opaque, syntax->children[i], seen);
}

static gboolean is_within(const TcRoutine *routine, const TcRoutine *owner)
{
    while (routine && routine != owner)
        routine = routine->host;
    return routine == owner;
}

/* Clang drops what it cannot parse, so the words of the text count too. */
TcNode *opaque_node(Lowering *lowering, TcExtent extent, const Syntax *syntax)
{
    TcNode *opaque = syntax ? node_at(lowering, TC_OPAQUE, syntax)
                            : tc_node_new(lowering->unit, TC_OPAQUE, extent);
    opaque->extent = extent;
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    if (syntax)
        add_referenced(lowering, opaque, syntax, seen);
    g_autoptr(GPtrArray) words = words_in(extent);
    for (guint i = 0; i < words->len; i++) {
        const GPtrArray *namesakes = g_hash_table_lookup(lowering->named, words->pdata[i]);
        for (guint j = 0; namesakes && j < namesakes->len; j++)
            if (is_within(lowering->frame.routine, ((TcSymbol *)namesakes->pdata[j])->owner))
                add_variable(lowering, opaque, namesakes->pdata[j], seen);
    }
    return opaque;
}

TcNode *named_opaque_node(Lowering *lowering, const char *what, const Syntax *syntax)
{
    TcNode *opaque = opaque_node(lowering, syntax->extent, syntax);
    opaque->text = g_intern_static_string(what);
    return opaque;
}
