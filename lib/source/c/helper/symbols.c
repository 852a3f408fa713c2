/* The symbol of each variable. */
#include "lib/source/c/helper/lowering.h"

gboolean is_named_constant(CXCursor variable)
{
    const CXType type = clang_getCanonicalType(clang_getCursorType(variable));
    if (clang_getCursorKind(variable) != CXCursor_VarDecl || !clang_isConstQualifiedType(type) ||
        clang_isVolatileQualifiedType(type))
        return FALSE;
    const TcType plain = type_of(type);
    if (plain.rank || (plain.kind != TC_KIND_INTEGER && plain.kind != TC_KIND_LOGICAL))
        return FALSE;
    CXEvalResult result = clang_Cursor_Evaluate(variable);
    const gboolean is_known = result && clang_EvalResult_getKind(result) == CXEval_Int;
    if (result)
        clang_EvalResult_dispose(result);
    return is_known;
}

const char *linker_key(Lowering *lowering, CXCursor declaration)
{
    const char *name = lowering->frame.is_pattern || clang_isInvalidDeclaration(declaration)
                           ? ""
                           : take_string(clang_Cursor_getMangling(declaration));
    if (!*name)
        name = cursor_name(declaration);
    if (clang_getCursorLinkage(declaration) == CXLinkage_External)
        return name;
    g_autofree char *key = g_strconcat(name, "@", lowering->unit->path, NULL);
    return g_intern_string(key);
}

static char *without_qualifiers(CXType type)
{
    GString *text = g_string_new(take_string(clang_getTypeSpelling(type)));
    const char *star = strrchr(text->str, '*');
    if (type.kind == CXType_Pointer && star)
        g_string_truncate(text, (gsize)(star + 1 - text->str));
    else if (g_str_has_prefix(text->str, "const "))
        g_string_erase(text, 0, strlen("const "));
    return g_string_free(text, FALSE);
}

static const char *spelling_of(Lowering *lowering, const TcSymbol *symbol, CXType type,
                               gboolean is_adjusted)
{
    if (type_is_reference(type))
        type = clang_getPointeeType(type);
    for (guint i = 0; i < symbol->type.rank; i++)
        type = clang_getArrayElementType(type_is_array(type) ? type : clang_getCanonicalType(type));
    const CXType canonical = clang_getCanonicalType(type);
    const gboolean is_builtin =
        canonical.kind >= CXType_FirstBuiltin && canonical.kind <= CXType_LastBuiltin;
    if (is_builtin && (type.kind == CXType_Auto ||
                       clang_isConstQualifiedType(canonical) != clang_isConstQualifiedType(type)))
        type = canonical;
    g_autofree char *written = without_qualifiers(type);
    /* In a template the type may be another in the next instance. */
    const gboolean varies = symbol->owner && lowering->frame.routine->flags & TC_ROUTINE_INSTANCE;
    if (!varies && !is_adjusted && type.kind != CXType_Auto && !strpbrk(written, "(["))
        return g_intern_string(written);
    g_autoptr(GString) text = g_string_new("__typeof__(");
    g_string_append(text, symbol->name);
    for (guint i = 0; i < symbol->type.rank; i++)
        g_string_append(text, "[0]");
    return g_intern_string(g_string_append_c(text, ')')->str);
}

static guint class_flags(Lowering *lowering, CXType type)
{
    const Class *class = class_of(lowering, type);
    if (!class || clang_isPODType(type_element(type)) || type_of(type).kind != TC_KIND_RECORD)
        return TC_SYMBOL_COPYABLE;
    return TC_SYMBOL_NONTRIVIAL | (class->has_default ? 0 : TC_SYMBOL_NO_DEFAULT) |
           (class->copies_bytewise ? TC_SYMBOL_COPYABLE : 0);
}

static void describe_type(Lowering *lowering, TcSymbol *symbol, CXType type)
{
    const CXType canonical = clang_getCanonicalType(type), referred = type_referred(type);
    const gboolean is_adjusted =
        symbol->flags & TC_SYMBOL_PARAMETER &&
        (type_is_array(canonical) || canonical.kind == CXType_FunctionProto ||
         canonical.kind == CXType_FunctionNoProto);
    if (is_adjusted) {
        symbol->type = (TcType){.kind = TC_KIND_POINTER};
        symbol->bytes = sizeof(void *);
        symbol->flags |= TC_SYMBOL_COPYABLE;
    } else {
        symbol->type = type_of(type);
        if (!lowering->frame.is_pattern && referred.kind != CXType_VariableArray)
            symbol->bytes = (guint64)MAX(clang_Type_getSizeOf(referred), 0);
        symbol->flags |= class_flags(lowering, type) |
                         (referred.kind == CXType_Enum ? TC_SYMBOL_ENUMERATION : 0) |
                         (type_is_reference(type) ? TC_SYMBOL_REFERENCE : 0) |
                         (type_is_const(type) ? TC_SYMBOL_CONST : 0);
        if (clang_isVolatileQualifiedType(referred) ||
            clang_isVolatileQualifiedType(type_element(type)))
            symbol->flags |= TC_SYMBOL_VOLATILE;
        if (clang_isRestrictQualifiedType(clang_getCanonicalType(type)))
            symbol->flags |= TC_SYMBOL_RESTRICT;
    }
    symbol->spelling = spelling_of(lowering, symbol, type, is_adjusted);
}

static gboolean is_qualified(CXCursor variable)
{
    for (CXCursor parent = clang_getCursorSemanticParent(variable);
         clang_isDeclaration(clang_getCursorKind(parent));
         parent = clang_getCursorSemanticParent(parent))
        if (clang_getCursorKind(parent) != CXCursor_FunctionDecl && *cursor_name(parent))
            return TRUE;
    return FALSE;
}

static void place_symbol(Lowering *lowering, TcSymbol *symbol, CXCursor variable)
{
    const enum CXLinkageKind linkage = clang_getCursorLinkage(variable);
    TcRoutine *routine = lowering->frame.routine;
    if (clang_Cursor_hasVarDeclGlobalStorage(variable) == 1)
        symbol->duration = clang_getCursorTLSKind(variable) == CXTLS_None ? TC_STATIC_DURATION
                                                                          : TC_THREAD_DURATION;
    if (!routine || (symbol->duration != TC_AUTOMATIC && linkage != CXLinkage_NoLinkage)) {
        symbol->key = linker_key(lowering, variable);
        symbol->flags |= (linkage == CXLinkage_External ? TC_SYMBOL_EXTERNAL : 0) |
                         (is_qualified(variable) ? TC_SYMBOL_QUALIFIED : 0);
        g_ptr_array_add(lowering->unit->globals, symbol);
        return;
    }
    symbol->owner = routine;
    symbol->scope = lowering->frame.scope;
    g_ptr_array_add(routine->symbols, symbol);
    if (symbol->duration != TC_AUTOMATIC) {
        g_autofree char *key =
            g_strdup_printf("%s::%s:%u", routine->key, symbol->name, symbol->name_at.start);
        symbol->key = g_intern_string(key);
    }
}

TcSymbol *symbol_of(Lowering *lowering, CXCursor variable)
{
    const CXCursor first = clang_getCanonicalCursor(variable);
    TcSymbol *symbol = g_hash_table_lookup(lowering->symbols, &first);
    if (symbol)
        return symbol;
    const CXCursor definition = clang_getCursorDefinition(variable);
    if (clang_getCursorKind(definition) == CXCursor_VarDecl)
        variable = definition;
    symbol = tc_symbol_new(lowering->unit, cursor_name(variable));
    cursor_table_insert(lowering->symbols, first, symbol);
    symbol->name_at = cursor_name_extent(lowering, variable);
    if (clang_getCursorKind(variable) == CXCursor_ParmDecl)
        symbol->flags |= TC_SYMBOL_PARAMETER;
    place_symbol(lowering, symbol, variable);
    describe_type(lowering, symbol, clang_getCursorType(variable));

    GPtrArray *namesakes = g_hash_table_lookup(lowering->named, symbol->name);
    if (!namesakes)
        g_hash_table_insert(lowering->named, (gpointer)symbol->name, namesakes = g_ptr_array_new());
    g_ptr_array_add(namesakes, symbol);
    return symbol;
}

static enum CXChildVisitResult note_use(CXCursor cursor, G_GNUC_UNUSED CXCursor parent,
                                        CXClientData lowering)
{
    const enum CXCursorKind kind = clang_getCursorKind(cursor);
    if (kind == CXCursor_DeclRefExpr) {
        const CXCursor used = clang_getCursorReferenced(cursor);
        if (clang_Cursor_hasVarDeclGlobalStorage(used) == 1 && !is_named_constant(used))
            symbol_of(lowering, used)->flags |= TC_SYMBOL_IN_INITIALIZER;
    }
    return kind == CXCursor_UnaryExpr ? CXChildVisit_Continue : CXChildVisit_Recurse;
}

void note_static_initializer(Lowering *lowering, CXCursor variable)
{
    const CXType type = clang_getCursorType(variable);
    const TcTypeKind kind = type_of(type).kind;
    if (type_is_reference(type) || kind == TC_KIND_OTHER || kind >= TC_KIND_POINTER)
        clang_visitChildren(variable, note_use, lowering);
}
