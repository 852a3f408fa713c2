/* Lowers calls, constructions, new and delete. */
#include "lib/source/c/helper/lowering.h"

#include "lib/source/expression.h"

static gboolean never_returns(CXCursor function)
{
    if (strstr(take_string(clang_getTypeSpelling(clang_getCursorType(function))), "noreturn"))
        return TRUE;
    if (!clang_Cursor_hasAttrs(function))
        return FALSE;
    CXPrintingPolicy policy = clang_getCursorPrintingPolicy(function);
    clang_PrintingPolicy_setProperty(policy, CXPrintingPolicy_TerseOutput, 1);
    const char *declaration = take_string(clang_getCursorPrettyPrinted(function, policy));
    clang_PrintingPolicy_dispose(policy);
    return strstr(declaration, "[[noreturn]]") || strstr(declaration, "_Noreturn");
}

TcNode *call_node(Lowering *lowering, CXCursor callee, const TcNode *model)
{
    TcNode *node = node_like(lowering, TC_CALL, model);
    node->text = cursor_name(callee);
    node->callee = routine_of(lowering, callee);
    node->name = node->callee ? node->callee->key : linker_key(lowering, callee);
    if (!node->callee && is_library_function(callee))
        node->flags |= TC_NODE_LIBRARY | library_flags(callee);
    else if (never_returns(callee))
        node->flags |= TC_NODE_STOPS;
    return node;
}

static void clear_call(Call *call)
{
    g_ptr_array_unref(call->arguments);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Call, clear_call)

static Call read_call(const Syntax *syntax)
{
    Call call = {.syntax = syntax,
                 .callee = clang_getCursorReferenced(syntax->cursor),
                 .arguments = g_ptr_array_new()};
    for (int i = 0; i < clang_Cursor_getNumArguments(syntax->cursor); i++) {
        const Syntax *argument =
            syntax_find(syntax, clang_Cursor_getArgument(syntax->cursor, (unsigned)i));
        const gboolean is_default = argument && argument->kind == CXCursor_UnexposedExpr &&
                                    !argument->count && !argument->extent.text;
        g_ptr_array_add(call.arguments, is_default ? NULL : (gpointer)argument);
    }
    for (guint i = 0;
         i < MIN(syntax->count, 2) && !call.function && call.callee.kind != CXCursor_Constructor;
         i++)
        if (!g_ptr_array_find(call.arguments, syntax->children[i], NULL))
            call.function = syntax->children[i];
    const Syntax *named = call.function ? syntax_stripped(call.function) : NULL;
    if (named && named->kind != CXCursor_CallExpr && clang_Cursor_isNull(call.callee))
        call.callee = clang_getCursorReferenced(named->cursor);
    if (!cursor_is_function(call.callee) || (named && named->kind == CXCursor_CallExpr))
        call.callee = clang_getNullCursor();
    call.name = cursor_name(call.callee);
    call.has_object = named && cursor_is_function(call.callee) &&
                      call.callee.kind != CXCursor_FunctionDecl &&
                      !clang_CXXMethod_isStatic(call.callee);
    if (call.has_object && named->kind == CXCursor_MemberRefExpr)
        call.object = named->count ? named->children[0] : NULL;
    else if (call.has_object && call.arguments->len)
        call.object = g_ptr_array_remove_index(call.arguments, 0);
    return call;
}

static TcNode *object_or_pointer(Lowering *lowering, const Call *call)
{
    return call->object ? lower_value(lowering, call->object) : this_node(lowering, call->syntax);
}

TcNode *call_object(Lowering *lowering, const Call *call)
{
    TcNode *object = object_or_pointer(lowering, call);
    if (object->type.kind != TC_KIND_POINTER)
        return object;
    object = pointee_of(lowering, object);
    object->type = type_of(clang_getCursorType(clang_getCursorSemanticParent(call->callee)));
    return object;
}

static TcNode *lower_default(Lowering *lowering, const Call *call, guint index, const TcNode *node)
{
    const CXCursor parameter = clang_Cursor_getArgument(call->callee, index);
    const CXCursor value = clang_Cursor_getVarDeclInitializer(parameter);
    if (node->flags & TC_NODE_LIBRARY || clang_Cursor_isNull(value))
        return node_like(lowering, TC_EMPTY, node);
    g_autoptr(Syntax) syntax = syntax_new(lowering, value);
    TcNode *lowered = lower_as(lowering, syntax, clang_getCursorType(parameter));
    lowered->extent = node->extent;
    return lowered;
}

static CXType function_type(const Call *call)
{
    if (!clang_Cursor_isNull(call->callee) || !call->function)
        return clang_getCursorType(call->callee);
    const CXType type = type_referred(clang_getCursorType(call->function->cursor));
    return type.kind == CXType_Pointer ? clang_getPointeeType(type) : type;
}

/* The library calls what it is given, which may touch anything unless the tree shows what it is. */
static TcNode *note_callback(Lowering *lowering, TcNode *node, const Syntax *syntax,
                             TcNode *argument)
{
    const CXType type = type_referred(clang_getCursorType(syntax->cursor));
    const Class *class = class_of(lowering, type);
    TcRoutine *lambda = lambda_of(lowering, type);
    if (lambda && argument->kind != TC_CLOSURE) {
        TcNode *closure = node_like(lowering, TC_CLOSURE, argument);
        closure->callee = lambda;
        closure->name = lambda->key;
        closure->text = lambda->name;
        return tc_node_is_place(argument) || argument->kind == TC_ADDRESS
                   ? closure
                   : sequence(lowering, argument, closure);
    }
    if (argument->kind != TC_CLOSURE &&
        ((class && class->is_callable) || clang_getPointeeType(type).kind == CXType_FunctionProto ||
         g_str_equal(type_library_name(type), "function")))
        node->flags &= ~TC_NODE_STATELESS;
    return argument;
}

static void append_arguments(Lowering *lowering, const Call *call, TcNode *node)
{
    const CXType type = function_type(call);
    const gboolean only_reads = node->flags & TC_NODE_LIBRARY && strstr(call->name, "printf");
    for (guint i = 0; i < call->arguments->len; i++) {
        const Syntax *syntax = call->arguments->pdata[i];
        const CXType wanted = clang_getArgType(type, i);
        TcNode *argument =
            syntax ? lower_as(lowering, syntax, wanted) : lower_default(lowering, call, i, node);
        if (syntax && node->flags & TC_NODE_LIBRARY && !(node->flags & TC_NODE_OUTPUT))
            argument = note_callback(lowering, node, syntax, argument);
        if (only_reads && wanted.kind == CXType_Invalid && argument->type.kind == TC_KIND_POINTER)
            argument->flags |= TC_NODE_READ_ONLY;
        if (!i && node->flags & TC_NODE_LIBRARY && !call->has_object &&
            library_overwrites_first(call->name))
            argument->flags |= TC_NODE_WRITE_ONLY;
        tc_node_append(node, argument);
    }
}

/* A stream that is a string in memory does no I/O. */
static void note_string_stream(const Call *call, TcNode *node)
{
    const Syntax *stream = call->has_object       ? call->object
                           : call->arguments->len ? call->arguments->pdata[0]
                                                  : NULL;
    if (!stream || !(node->flags & (TC_NODE_INPUT | TC_NODE_OUTPUT)))
        return;
    const TcNode *first = node->children[0];
    while (first->count && (first->kind == TC_ADDRESS || first->kind == TC_POINTEE))
        first = first->children[0];
    if (strstr(type_library_name(clang_getCursorType(syntax_stripped(stream)->cursor)),
               "stringstream") ||
        (first->kind == TC_CALL && first->flags & TC_NODE_STATELESS &&
         g_str_equal(first->text, node->text)))
        node->flags =
            (node->flags & ~(TC_NODE_INPUT | TC_NODE_OUTPUT)) | TC_NODE_STATELESS | TC_NODE_KEEPS;
}

static TcNode *unnamed_object(Lowering *lowering, const Syntax *syntax)
{
    TcNode *storage = node_at(lowering, TC_COMPOUND, syntax);
    storage->flags |= TC_NODE_ON_STACK;
    storage->type = (TcType){.kind = TC_KIND_POINTER};
    return node_moved(pointee_of(lowering, storage), syntax);
}

static gboolean is_copy(const Call *call)
{
    return call->arguments->len && call->arguments->pdata[0] &&
           (clang_CXXConstructor_isCopyConstructor(call->callee) ||
            clang_CXXConstructor_isMoveConstructor(call->callee));
}

static gboolean is_elided(const Call *call)
{
    return clang_Cursor_isNull(call->callee) && !call->function && call->arguments->len &&
           call->arguments->pdata[0] &&
           type_referred(clang_getCursorType(call->syntax->cursor)).kind == CXType_Record;
}

/* What the compiler writes for a class runs only the code of its parts. */
static void note_generated(Lowering *lowering, const Call *call, TcNode *node)
{
    const Class *class =
        class_of(lowering, clang_getCursorType(clang_getCursorSemanticParent(call->callee)));
    if (!class || !clang_CXXMethod_isDefaulted(call->callee))
        return;
    for (guint i = 0; i < class->parts->len; i++) {
        const Class *part =
            class_of(lowering, clang_getCursorType(g_array_index(class->parts, CXCursor, i)));
        if (part && part->runs_users_code)
            return;
    }
    node->flags |= TC_NODE_LIBRARY | TC_NODE_STATELESS | (call->arguments->len ? TC_NODE_KEEPS : 0);
}

static TcNode *lower_construction(Lowering *lowering, const Call *call, const TcNode *place,
                                  gboolean *constructs)
{
    const Syntax *syntax = call->syntax;
    const CXType type = clang_getCursorType(syntax->cursor);
    const Class *class = class_of(lowering, type);
    if (is_copy(call) && class && class->copies_bytewise)
        return lower_value(lowering, call->arguments->pdata[0]);
    const TcTypeKind kind = type_of(type).kind;
    if (kind == TC_KIND_COMPLEX || kind == TC_KIND_ITERATOR ||
        (!call->arguments->len && clang_isPODType(type_element(type)))) {
        TcNode *value = node_at(lowering, TC_COMPOUND, syntax);
        for (guint i = 0; i < call->arguments->len; i++)
            if (call->arguments->pdata[i])
                tc_node_append(value, lower_value(lowering, call->arguments->pdata[i]));
        value->kind = value->count == 1 ? TC_CONVERT : TC_COMPOUND;
        return value;
    }
    TcNode *node = node_moved(call_node(lowering, call->callee, &(TcNode){0}), syntax);
    note_generated(lowering, call, node);
    TcNode *object = place ? node_copy(lowering, place) : unnamed_object(lowering, syntax);
    tc_node_append(node, address_of(lowering, object, FALSE));
    append_arguments(lowering, call, node);
    *constructs = TRUE;
    if (place)
        return node;
    TcNode *lifetime = node_with(node_at(lowering, TC_COMPOUND, syntax), node, NULL);
    append_destruction(lowering, lifetime, object, type);
    return lifetime->count > 1 ? lifetime : node;
}

TcNode *lower_initializer(Lowering *lowering, const Syntax *syntax, CXType type,
                          const TcNode *place, gboolean *constructs)
{
    *constructs = FALSE;
    const Syntax *inner = syntax_stripped(syntax);
    if (type_is_reference(type))
        return lower_as(lowering, syntax, type);
    if (inner->kind == CXCursor_CXXFunctionalCastExpr && inner->count && class_of(lowering, type))
        return lower_initializer(lowering, syntax_last(inner), type, place, constructs);
    if (inner->kind != CXCursor_CallExpr)
        return lower_value(lowering, syntax);
    g_auto(Call) call = read_call(inner);
    if (is_elided(&call))
        return lower_initializer(lowering, call.arguments->pdata[0], type, place, constructs);
    return call.callee.kind == CXCursor_Constructor
               ? lower_construction(lowering, &call, place, constructs)
               : lower_value(lowering, syntax);
}

static TcNode *lower_object_argument(Lowering *lowering, const Call *call)
{
    const gboolean is_const = clang_CXXMethod_isConst(call->callee) != 0;
    TcNode *object = object_or_pointer(lowering, call);
    if (object->type.kind != TC_KIND_POINTER)
        return address_of(lowering, object, is_const);
    object->flags |= is_const ? TC_NODE_READ_ONLY : 0;
    return object;
}

static TcNode *lower_direct_call(Lowering *lowering, const Call *call, TcNode **before)
{
    /* A lambda that is called where it is written is known only once it is lowered. */
    TcNode *self = call->has_object ? lower_object_argument(lowering, call) : NULL;
    TcNode *node = node_moved(call_node(lowering, call->callee, &(TcNode){0}), call->syntax);
    note_generated(lowering, call, node);
    /* An object that is named, and is no reference, has its declared class. */
    const Syntax *object = call->object ? syntax_stripped(call->object) : NULL;
    const gboolean is_exact =
        object && object->kind == CXCursor_DeclRefExpr &&
        clang_getCanonicalType(clang_getCursorType(clang_getCursorReferenced(object->cursor)))
                .kind == CXType_Record;
    if (clang_Cursor_isDynamicCall(call->syntax->cursor) && !is_exact)
        node->flags = (node->flags | TC_NODE_INDIRECT) & ~TC_NODE_STATELESS;
    if (self && node->flags & TC_NODE_LIBRARY &&
        is_one_of(call->name, "clear assign operator= resize") && self->kind == TC_ADDRESS &&
        self->children[0]->type.is_container)
        self->flags |= TC_NODE_WRITE_ONLY;
    if (self) {
        if (!node->callee || node->callee->flags & TC_ROUTINE_METHOD)
            tc_node_append(node, self);
        else if (self->kind != TC_ADDRESS && self->kind != TC_CLOSURE)
            *before = self;
    }
    append_arguments(lowering, call, node);
    note_string_stream(call, node);
    if (node->flags & TC_NODE_LIBRARY && strstr(call->name, "longjmp")) {
        node->kind = TC_THROW;
        node->flags &= TC_NODE_FROM_MACRO;
        node->text = g_intern_string("longjmp\n");
        node->children[0] = node->children[node->count - 1];
        node->count = 1;
    }
    return node;
}

static TcNode *lower_indirect_call(Lowering *lowering, const Call *call, TcNode **before)
{
    TcNode *node = node_at(lowering, TC_CALL, call->syntax);
    g_autofree char *written = tc_extent_copy_text(call->function->extent);
    node->flags |= TC_NODE_INDIRECT;
    node->text = g_intern_string(written);
    *before = lower_value(lowering, call->function);
    if ((*before)->kind == TC_POINTEE && (*before)->type.kind == TC_KIND_OTHER)
        *before = (*before)->children[0];
    append_arguments(lowering, call, node);
    return node;
}

static gboolean is_plain_assignment(Lowering *lowering, const Call *call)
{
    if (!call->has_object || !g_str_equal(call->name, "operator=") ||
        !clang_CXXMethod_isDefaulted(call->callee))
        return FALSE;
    const Class *class =
        class_of(lowering, clang_getCursorType(clang_getCursorSemanticParent(call->callee)));
    return class && class->copies_bytewise;
}

TcNode *lower_call(Lowering *lowering, const Syntax *syntax)
{
    g_auto(Call) call = read_call(syntax);
    gboolean constructs;
    if (is_elided(&call))
        return lower_value(lowering, call.arguments->pdata[0]);
    if (call.callee.kind == CXCursor_Constructor)
        return lower_construction(lowering, &call, NULL, &constructs);
    if (!call.function)
        return opaque_node(lowering, syntax->extent, syntax);
    if (is_plain_assignment(lowering, &call)) {
        TcNode *target = call_object(lowering, &call);
        return lower_operator(lowering, syntax, "=", target,
                              lower_value(lowering, call.arguments->pdata[0]));
    }
    const gboolean is_direct = !clang_Cursor_isNull(call.callee);
    TcNode *node = is_direct && is_library_function(call.callee)
                       ? lower_library_operation(lowering, &call)
                       : NULL;
    if (node)
        return node;
    TcNode *before = NULL;
    node = is_direct ? lower_direct_call(lowering, &call, &before)
                     : lower_indirect_call(lowering, &call, &before);
    if (before)
        node = sequence(lowering, before, node);
    if (!type_is_reference(clang_getResultType(function_type(&call))))
        return node;
    node->type = (TcType){.kind = TC_KIND_POINTER};
    return node_moved(pointee_of(lowering, node), syntax);
}

static TcNode *memory_call(Lowering *lowering, const Syntax *syntax, const char *name, guint flag)
{
    TcNode *node = node_at(lowering, TC_CALL, syntax);
    node->text = node->name = g_intern_string(name);
    node->flags |= TC_NODE_LIBRARY | TC_NODE_STATELESS | flag;
    return node;
}

TcNode *lower_new(Lowering *lowering, const Syntax *syntax)
{
    TcNode *node = memory_call(lowering, syntax, "new", TC_NODE_ALLOCATES);
    for (guint i = 0; i < syntax->count; i++) {
        const Syntax *part = syntax->children[i];
        const CXType type = clang_getCursorType(part->cursor);
        /* Placement new gives back the storage that it was given. */
        if (type.kind == CXType_Pointer && clang_getPointeeType(type).kind == CXType_Void)
            node->flags = (node->flags & ~TC_NODE_ALLOCATES) | TC_NODE_KEEPS;
        gboolean constructs;
        tc_node_append(node, lower_initializer(lowering, part, type, unnamed_object(lowering, part),
                                               &constructs));
    }
    return node;
}

TcNode *lower_delete(Lowering *lowering, const Syntax *syntax)
{
    TcNode *pointer = lower_value(lowering, syntax->children[0]),
           *destruction = node_at(lowering, TC_COMPOUND, syntax);
    append_destruction(
        lowering, destruction, pointee_of(lowering, node_copy(lowering, pointer)),
        clang_getPointeeType(type_referred(clang_getCursorType(syntax->children[0]->cursor))));
    for (guint i = 0; i < destruction->count; i++)
        if (destruction->children[i]->callee &&
            destruction->children[i]->callee->flags & TC_ROUTINE_VIRTUAL)
            destruction->children[i]->flags |= TC_NODE_INDIRECT;
    TcNode *release =
        node_with(memory_call(lowering, syntax, "delete", TC_NODE_FREES), pointer, NULL);
    return destruction->count ? node_with(destruction, release, NULL) : release;
}
