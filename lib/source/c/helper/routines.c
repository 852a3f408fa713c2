/* Finds a file's routines and variables, and the instances of templates that they reach. */
#include "lib/source/c/helper/lowering.h"

typedef struct {
    TcRoutine *routine;
    CXCursor definition;
    gboolean is_pattern;
} Waiting;

static gboolean is_in_template(CXCursor cursor)
{
    for (; clang_isDeclaration(clang_getCursorKind(cursor));
         cursor = clang_getCursorSemanticParent(cursor))
        if (cursor.kind == CXCursor_FunctionTemplate || cursor.kind == CXCursor_ClassTemplate ||
            cursor.kind == CXCursor_ClassTemplatePartialSpecialization)
            return TRUE;
    return FALSE;
}

static const char *key_by_place(const char *prefix, const TcRoutine *routine)
{
    g_autofree char *key =
        g_strdup_printf("%s::%s:%u:%u", prefix, routine->name, routine->extent.start,
                        routine->host ? routine->unit->routines->len : 0);
    return g_intern_string(key);
}

static gboolean says_before_body(TcExtent extent, guint body, const char *word)
{
    extent.end = CLAMP(body, extent.start, extent.end);
    g_autoptr(GPtrArray) words = words_in(extent);
    return g_ptr_array_find(words, g_intern_string(word), NULL);
}

static guint routine_flags(CXCursor function, gboolean is_lambda)
{
    const enum CXCursorKind kind = function.kind == CXCursor_FunctionTemplate
                                       ? clang_getTemplateCursorKind(function)
                                       : function.kind;
    guint flags = 0;
    if (kind != CXCursor_FunctionDecl && !is_lambda && !clang_CXXMethod_isStatic(function))
        flags |= TC_ROUTINE_METHOD;
    if (clang_CXXMethod_isVirtual(function))
        flags |= TC_ROUTINE_VIRTUAL;
    if (clang_getCanonicalType(clang_getCursorResultType(function)).kind != CXType_Void)
        flags |= TC_ROUTINE_RETURNS_VALUE;
    if (clang_Cursor_isVariadic(function))
        flags |= TC_ROUTINE_VARIADIC;
    if (!clang_Cursor_isNull(clang_getSpecializedCursorTemplate(function)))
        flags |= TC_ROUTINE_INSTANCE;
    return flags;
}

TcRoutine *lambda_of(Lowering *lowering, CXType type)
{
    const CXCursor class = clang_getTypeDeclaration(type_referred(type));
    return g_hash_table_lookup(lowering->lambdas, &class);
}

static gboolean is_lambda_class(CXCursor class)
{
    const char *name = take_string(clang_getTypeSpelling(clang_getCursorType(class)));
    return class.kind == CXCursor_ClassDecl && strstr(name, "(lambda at ") &&
           g_str_has_suffix(name, ")");
}

/* Only a call shows what a lambda returns. */
static void note_result(Lowering *lowering, TcRoutine *lambda, CXType result)
{
    if (!type_is_reference(result))
        return;
    TC_NODE_EACH (node, lambda->body) {
        if (node->kind == TC_RETURN && node->count) {
            node->children[0] = address_of(lowering, node->children[0], type_is_const(result));
            tc_routine_number(lambda);
        }
    }
}

TcRoutine *routine_of(Lowering *lowering, CXCursor function)
{
    const CXCursor definition = clang_getCursorDefinition(function);
    if (clang_Cursor_isNull(definition))
        return NULL;
    TcRoutine *routine = g_hash_table_lookup(lowering->routines, &definition);
    if (routine || !cursor_is_users(definition) || clang_CXXMethod_isDefaulted(definition))
        return routine;
    const CXCursor class = clang_getCursorSemanticParent(definition);
    TcRoutine *lambda = g_hash_table_lookup(lowering->lambdas, &class);
    const guint flags = routine_flags(definition, is_lambda_class(class));
    if (lambda && !(flags & TC_ROUTINE_INSTANCE)) {
        note_result(lowering, lambda, clang_getCursorResultType(definition));
        cursor_table_insert(lowering->routines, definition, lambda);
        return lambda;
    }
    const gboolean is_pattern = is_in_template(definition);
    if (lowering->frame.is_pattern && !is_pattern)
        return NULL;
    routine = tc_routine_new(lowering->unit, cursor_name(definition), lowering->dialect);
    cursor_table_insert(lowering->routines, definition, routine);
    routine->flags = flags;
    routine->host = lambda ? lambda->host : NULL;
    routine->extent = lambda ? lambda->extent : cursor_extent(lowering, definition);
    routine->key = is_pattern ? key_by_place(cursor_file_name(definition), routine)
                              : linker_key(lowering, definition);
    if (g_str_equal(routine->key, "main"))
        routine->flags |= TC_ROUTINE_MAIN;
    const Waiting waiting = {routine, definition, is_pattern};
    g_queue_push_tail(&lowering->waiting, g_memdup2(&waiting, sizeof waiting));
    return routine;
}

static TcSymbol *self_of(const TcRoutine *routine)
{
    while (routine && !(routine->flags & TC_ROUTINE_METHOD))
        routine = routine->host;
    return routine && routine->parameters->len ? routine->parameters->pdata[0] : NULL;
}

static Frame enter(Lowering *lowering, TcRoutine *routine, CXType result, gboolean is_pattern)
{
    if (routine->flags & TC_ROUTINE_METHOD) {
        TcSymbol *self = tc_symbol_new(lowering->unit, "this");
        self->type.kind = TC_KIND_POINTER;
        self->bytes = sizeof(void *);
        self->spelling = g_intern_string("__typeof__(this)");
        self->flags = TC_SYMBOL_PARAMETER | TC_SYMBOL_CONST | TC_SYMBOL_COPYABLE;
        self->owner = routine;
        g_ptr_array_add(routine->parameters, self);
        g_ptr_array_add(routine->symbols, self);
    }
    const Frame outer = lowering->frame;
    lowering->frame = (Frame){.routine = routine,
                              .self = self_of(routine),
                              .result = result,
                              .is_pattern = is_pattern,
                              .labels = g_hash_table_new(NULL, NULL)};
    return outer;
}

static void drop_labels(TcNode *node, GHashTable *targets)
{
    guint kept = 0;
    for (guint i = 0; i < node->count; i++) {
        TcNode *child = node->children[i];
        drop_labels(child, targets);
        if (child->kind != TC_LABEL || g_hash_table_contains(targets, child))
            node->children[kept++] = child;
    }
    node->count = kept;
}

static void drop_unused_labels(TcRoutine *routine)
{
    g_autoptr(GHashTable) targets = g_hash_table_new(NULL, NULL);
    tc_routine_number(routine);
    TC_NODE_EACH (node, routine->body) {
        if (node->kind == TC_GOTO && node->target && !node->target->parent) /* it was not parsed */
            ((TcNode *)node)->target = NULL;
        if (node->kind == TC_GOTO)
            g_hash_table_add(targets, node->target);
    }
    if (!g_hash_table_contains(targets, NULL))
        drop_labels(routine->body, targets);
}

static void leave(Lowering *lowering, Frame outer)
{
    if (g_hash_table_size(lowering->frame.labels))
        drop_unused_labels(lowering->frame.routine);
    tc_routine_number(lowering->frame.routine);
    merge_union_members(lowering, lowering->frame.routine);
    g_hash_table_unref(lowering->frame.labels);
    lowering->frame = outer;
}

static void lower_member_initializers(Lowering *lowering, TcNode *block, const Syntax *constructor)
{
    for (guint i = 0; i + 1 < constructor->count; i++) {
        const Syntax *target = constructor->children[i], *value = constructor->children[i + 1];
        if (!clang_isReference(target->kind) || !clang_isExpression(value->kind))
            continue;
        const CXCursor field = clang_getCursorReferenced(target->cursor);
        TcNode *place = pointee_of(lowering, this_node(lowering, target));
        if (target->kind == CXCursor_MemberRef)
            place = member_node(lowering, place, field);
        gboolean constructs;
        TcNode *initial =
            lower_initializer(lowering, value, clang_getCursorType(field), place, &constructs);
        tc_node_append(block, constructs
                                  ? initial
                                  : node_with(node_at(lowering, TC_ASSIGN, value), place, initial));
    }
}

static void add_parameters(Lowering *lowering, CXCursor function)
{
    GPtrArray *parameters = lowering->frame.routine->parameters;
    const int count = clang_Cursor_getNumArguments(function);
    for (int i = 0; i < count; i++)
        g_ptr_array_add(parameters,
                        symbol_of(lowering, clang_Cursor_getArgument(function, (unsigned)i)));
    g_autoptr(GArray) children = count < 0 ? cursor_children(function) : NULL;
    for (guint i = 0; children && i < children->len; i++)
        if (g_array_index(children, CXCursor, i).kind == CXCursor_ParmDecl)
            g_ptr_array_add(parameters, symbol_of(lowering, g_array_index(children, CXCursor, i)));
}

static void lower_routine(Lowering *lowering, const Waiting *waiting)
{
    TcRoutine *routine = waiting->routine;
    const Frame outer = enter(lowering, routine, clang_getCursorResultType(waiting->definition),
                              waiting->is_pattern);
    add_parameters(lowering, waiting->definition);
    g_autoptr(Syntax) syntax = syntax_new(lowering, waiting->definition);
    const Syntax *body = syntax_last(syntax);
    if (body && clang_isStatement(body->kind)) {
        if (says_before_body(routine->extent, body->extent.start, "constexpr"))
            routine->flags |= TC_ROUTINE_PURE;
        routine->body = node_at(lowering, TC_BLOCK, body);
        lower_member_initializers(lowering, routine->body, syntax);
        lower_body(lowering, routine->body, body);
    } else {
        routine->body = node_with(node_at(lowering, TC_BLOCK, syntax),
                                  opaque_node(lowering, syntax->extent, syntax), NULL);
    }
    leave(lowering, outer);
}

/* What is captured by value is read where the lambda is made, and [n = size()] is a variable of the
 * host that is set there. */
static TcNode *lower_captures(Lowering *lowering, const Syntax *lambda, TcNode *closure)
{
    for (guint i = lambda->count; i--;) {
        const Syntax *part = lambda->children[i];
        if (syntax_stripped(part)->kind == CXCursor_DeclRefExpr)
            closure = sequence(lowering, lower_value(lowering, part), closure);
        const CXCursor variable = clang_getCursorReferenced(lambda->children[i]->cursor);
        if (lambda->children[i]->kind != CXCursor_VariableRef ||
            variable.kind != CXCursor_VarDecl ||
            g_hash_table_contains(lowering->symbols, &variable))
            continue;
        g_autoptr(Syntax) capture = syntax_new(lowering, variable);
        TcNode *declared = node_at(lowering, TC_COMPOUND, capture);
        lower_variable(lowering, declared, capture, capture->extent);
        if (declared->count)
            closure = sequence(lowering, declared, closure);
    }
    return closure;
}

TcNode *lower_lambda(Lowering *lowering, const Syntax *lambda)
{
    const Syntax *body = syntax_last(lambda);
    const CXCursor class = clang_getTypeDeclaration(clang_getCursorType(lambda->cursor));
    TcNode *closure = node_at(lowering, TC_CLOSURE, lambda),
           *result = lower_captures(lowering, lambda, closure);
    TcRoutine *routine = tc_routine_new(lowering->unit, "operator()", lowering->dialect);
    cursor_table_insert(lowering->lambdas, class, routine);
    routine->host = lowering->frame.routine;
    routine->extent = lambda->extent;
    routine->key = key_by_place(routine->host->key, routine);
    routine->flags = routine->host->flags & TC_ROUTINE_INSTANCE;
    closure->callee = routine;
    closure->name = routine->key;
    closure->text = routine->name;

    gboolean is_pattern = lowering->frame.is_pattern;
    for (guint i = 0; i < lambda->count; i++)
        is_pattern |= lambda->children[i]->kind == CXCursor_ParmDecl &&
                      strstr(take_string(clang_getTypeSpelling(
                                 clang_getCursorType(lambda->children[i]->cursor))),
                             "auto");
    const Frame outer =
        enter(lowering, routine, clang_getCursorType(clang_getNullCursor()), is_pattern);
    for (guint i = 0; i < lambda->count; i++)
        if (lambda->children[i]->kind == CXCursor_ParmDecl)
            g_ptr_array_add(routine->parameters, symbol_of(lowering, lambda->children[i]->cursor));
    routine->body = node_at(lowering, TC_BLOCK, body);
    /* What it writes may be its own copies, which last from one call to the next. */
    if (says_before_body(lambda->extent, body->extent.start, "mutable"))
        tc_node_append(routine->body, named_opaque_node(lowering, "a mutable lambda", body));
    lower_body(lowering, routine->body, body);
    leave(lowering, outer);
    TC_NODE_EACH (node, routine->body) {
        if (node->kind == TC_RETURN && node->count)
            routine->flags |= TC_ROUTINE_RETURNS_VALUE;
    }
    return result;
}

static void add_global(Lowering *lowering, CXCursor variable)
{
    if (is_in_template(variable) || is_named_constant(variable))
        return;
    const TcExtent statement = to_semicolon(cursor_extent(lowering, variable));
    g_array_append_val(symbol_of(lowering, variable)->declarations, statement);
    note_static_initializer(lowering, variable);
}

static enum CXChildVisitResult note_macro(CXCursor cursor, G_GNUC_UNUSED CXCursor parent,
                                          CXClientData lowering)
{
    const CXSourceLocation location = clang_getCursorLocation(cursor);
    if (cursor.kind != CXCursor_MacroExpansion || clang_Location_isInSystemHeader(location))
        return CXChildVisit_Continue;
    CXFile handle;
    unsigned start, end;
    clang_getExpansionLocation(location, &handle, NULL, NULL, &start);
    clang_getExpansionLocation(clang_getRangeEnd(clang_getCursorExtent(cursor)), NULL, NULL, NULL,
                               &end);
    if (handle)
        g_hash_table_insert(file_of(lowering, handle)->macro_ends, GUINT_TO_POINTER(start),
                            GUINT_TO_POINTER(end));
    return CXChildVisit_Continue;
}

static enum CXChildVisitResult find_definitions(CXCursor cursor, G_GNUC_UNUSED CXCursor parent,
                                                CXClientData lowering)
{
    if (!clang_isDeclaration(cursor.kind) || !cursor_is_users(cursor))
        return CXChildVisit_Continue;
    if (cursor.kind == CXCursor_VarDecl)
        add_global(lowering, cursor);
    else if (!cursor_is_function(cursor) && cursor.kind != CXCursor_FunctionTemplate)
        return CXChildVisit_Recurse;
    else if (clang_isCursorDefinition(cursor))
        routine_of(lowering, cursor);
    return CXChildVisit_Continue;
}

void lower_unit(CXTranslationUnit parsed, TcUnit *unit, TcDialect dialect, TcSourceTexts *texts)
{
    g_autoptr(GHashTable) files = g_hash_table_new_full(NULL, NULL, NULL, file_free),
                          symbols = cursor_table_new(NULL), routines = cursor_table_new(NULL),
                          lambdas = cursor_table_new(NULL), classes = cursor_table_new(class_free),
                          named = g_hash_table_new_full(NULL, NULL, NULL,
                                                        (GDestroyNotify)g_ptr_array_unref);
    Lowering lowering = {.parsed = parsed,
                         .unit = unit,
                         .dialect = dialect,
                         .texts = texts,
                         .files = files,
                         .symbols = symbols,
                         .routines = routines,
                         .lambdas = lambdas,
                         .classes = classes,
                         .named = named};
    files_read_skipped(&lowering);
    files_read_errors(&lowering);
    clang_visitChildren(clang_getTranslationUnitCursor(parsed), note_macro, &lowering);
    find_pragma_operators(&lowering);
    clang_visitChildren(clang_getTranslationUnitCursor(parsed), find_definitions, &lowering);
    for (Waiting *waiting; (waiting = g_queue_pop_head(&lowering.waiting)); g_free(waiting))
        lower_routine(&lowering, waiting);
    files_apply_threadprivate(&lowering);
}
