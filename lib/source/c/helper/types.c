/* What a type is, and what making, copying and destroying an object of a class involve. */
#include "lib/source/c/helper/lowering.h"

gboolean type_is_reference(CXType type)
{
    const enum CXTypeKind kind = clang_getCanonicalType(type).kind;
    return kind == CXType_LValueReference || kind == CXType_RValueReference;
}

CXType type_referred(CXType type)
{
    type = clang_getCanonicalType(type);
    return type_is_reference(type) ? clang_getPointeeType(type) : type;
}

gboolean type_is_array(CXType type)
{
    return type.kind == CXType_ConstantArray || type.kind == CXType_IncompleteArray ||
           type.kind == CXType_VariableArray || type.kind == CXType_DependentSizedArray;
}

CXType type_element(CXType type)
{
    for (type = type_referred(type); type_is_array(type);)
        type = clang_getArrayElementType(type);
    return type;
}

/* A canonical array carries its elements' qualifiers. */
gboolean type_is_const(CXType type)
{
    return clang_isConstQualifiedType(type_referred(type)) ||
           clang_isConstQualifiedType(type_element(type));
}

/* libclang gives a parameter that is written as an array that type. */
gboolean type_points_to_const(CXType type)
{
    type = clang_getCanonicalType(type);
    return type.kind == CXType_Pointer ? type_is_const(clang_getPointeeType(type))
                                       : type_is_array(type) && type_is_const(type);
}

const char *type_library_name(CXType type)
{
    type = type_referred(type);
    const CXCursor declaration = clang_getTypeDeclaration(type);
    return type.kind == CXType_Record &&
                   clang_Location_isInSystemHeader(clang_getCursorLocation(declaration))
               ? cursor_name(declaration)
               : "";
}

static TcTypeKind record_kind(CXType type)
{
    const char *name = type_library_name(type);
    if (g_str_equal(name, "complex"))
        return TC_KIND_COMPLEX;
    if (is_one_of(name, "reverse_iterator move_iterator")) {
        const TcType base = type_of(clang_Type_getTemplateArgumentAsType(type, 0));
        return base.kind == TC_KIND_POINTER || base.kind == TC_KIND_ITERATOR ? TC_KIND_ITERATOR
                                                                             : TC_KIND_RECORD;
    }
    return is_one_of(name, "__normal_iterator _Deque_iterator __wrap_iter __deque_iterator")
               ? TC_KIND_ITERATOR
               : TC_KIND_RECORD;
}

static TcTypeKind kind_of(CXType type)
{
    switch (type.kind) {
    case CXType_Bool:
        return TC_KIND_LOGICAL;
    case CXType_Float:
    case CXType_Double:
    case CXType_LongDouble:
    case CXType_Float128:
    case CXType_Float16:
        return TC_KIND_REAL;
    case CXType_Complex:
        return TC_KIND_COMPLEX;
    case CXType_Pointer:
    case CXType_NullPtr:
        return TC_KIND_POINTER;
    case CXType_Record:
        return record_kind(type);
    default:
        return type.kind >= CXType_Char_U && type.kind <= CXType_Int128 ? TC_KIND_INTEGER
                                                                        : TC_KIND_OTHER;
    }
}

static gboolean is_plain_data(CXType type);

static enum CXVisitorResult check_field(CXCursor field, CXClientData is_plain)
{
    *(gboolean *)is_plain &= is_plain_data(type_element(clang_getCursorType(field)));
    return CXVisit_Continue;
}

static enum CXChildVisitResult check_member(CXCursor member, G_GNUC_UNUSED CXCursor parent,
                                            CXClientData is_plain)
{
    if (member.kind == CXCursor_Destructor || member.kind == CXCursor_CXXBaseSpecifier ||
        clang_CXXConstructor_isCopyConstructor(member) ||
        clang_CXXConstructor_isMoveConstructor(member))
        *(gboolean *)is_plain = FALSE;
    return CXChildVisit_Continue;
}

/* Whether copying it only copies numbers and pointers. */
static gboolean is_plain_data(CXType type)
{
    gboolean is_plain = TRUE;
    if (type.kind != CXType_Record || clang_isPODType(type))
        return TRUE;
    if (*type_library_name(type) && !is_one_of(type_library_name(type), "complex pair array"))
        return FALSE;
    if (!*type_library_name(type))
        clang_visitChildren(clang_getTypeDeclaration(type), check_member, &is_plain);
    clang_Type_visitFields(type, check_field, &is_plain);
    return is_plain;
}

/* The order in an unordered container depends on what it once held, so none of those counts. */
static gboolean is_container(CXType type)
{
    const char *name = type_library_name(type);
    if (!is_one_of(name, "vector deque basic_string valarray list set multiset map multimap"))
        return FALSE;
    for (unsigned i = 0; i <= (strstr(name, "map") != NULL); i++) {
        const CXType element =
            clang_getCanonicalType(clang_Type_getTemplateArgumentAsType(type, i));
        if (element.kind == CXType_Record && !is_container(element) && !is_plain_data(element))
            return FALSE;
    }
    return TRUE;
}

TcType type_of(CXType type)
{
    TcType result = {0};
    for (type = type_referred(type); type_is_array(type); result.rank++)
        type = clang_getArrayElementType(type);
    if (type.kind == CXType_Enum)
        type = clang_getCanonicalType(clang_getEnumDeclIntegerType(clang_getTypeDeclaration(type)));
    result.kind = kind_of(type);
    result.is_container = !result.rank && is_container(type);
    result.is_unsigned = type.kind >= CXType_Char_U && type.kind <= CXType_UInt128;
    if (result.kind >= TC_KIND_INTEGER && result.kind <= TC_KIND_LOGICAL)
        result.bytes = (guint8)MAX(clang_Type_getSizeOf(type), 0);
    return result;
}

static enum CXVisitorResult add_field(CXCursor field, CXClientData parts)
{
    g_array_append_val(parts, field);
    return CXVisit_Continue;
}

/* libclang lists no members for an instance of a template, so those of the template stand in. */
static GArray *members_of(CXCursor declaration)
{
    GArray *members = cursor_children(declaration);
    for (guint i = 0; i < members->len; i++)
        if (clang_isDeclaration(clang_getCursorKind(g_array_index(members, CXCursor, i))))
            return members;
    const CXCursor pattern =
        clang_getCursorDefinition(clang_getSpecializedCursorTemplate(declaration));
    if (clang_Cursor_isNull(pattern))
        return members;
    g_array_unref(members);
    return cursor_children(pattern);
}

static void read_members(Class *class, CXCursor declaration)
{
    const gboolean is_users = cursor_is_users(declaration);
    gboolean has_constructor = FALSE, has_default = FALSE;
    g_autoptr(GArray) members = members_of(declaration);
    for (guint i = 0; i < members->len; i++) {
        const CXCursor member = g_array_index(members, CXCursor, i);
        const enum CXCursorKind kind = clang_getCursorKind(member);
        const gboolean is_usable =
            clang_getCXXAccessSpecifier(member) == CX_CXXPublic &&
            clang_getCursorAvailability(member) != CXAvailability_NotAvailable;
        const gboolean is_written = !clang_CXXMethod_isDefaulted(member);
        const char *name = cursor_name(member);
        if (kind == CXCursor_CXXBaseSpecifier)
            g_array_append_val(class->parts, member);
        if (kind == CXCursor_Constructor) {
            has_constructor = TRUE;
            has_default |= is_usable && clang_CXXConstructor_isDefaultConstructor(member);
        }
        if (kind == CXCursor_Destructor && is_written && is_users)
            class->destructor = member;
        const gboolean copies = kind == CXCursor_Destructor || g_str_equal(name, "operator=") ||
                                clang_CXXConstructor_isCopyConstructor(member) ||
                                clang_CXXConstructor_isMoveConstructor(member);
        if ((copies && (is_written || !is_usable)) || clang_CXXMethod_isVirtual(member))
            class->copies_bytewise = FALSE;
        class->runs_users_code |=
            is_users && is_written && (copies || kind == CXCursor_Constructor);
        class->is_callable |= is_users && g_str_equal(name, "operator()");
    }
    class->has_default = has_default || !has_constructor;
}

const Class *class_of(Lowering *lowering, CXType type)
{
    type = type_element(type);
    if (type.kind != CXType_Record)
        return NULL;
    const CXCursor declaration = clang_getTypeDeclaration(type);
    Class *class = g_hash_table_lookup(lowering->classes, &declaration);
    if (class)
        return class;
    class = g_new(Class, 1);
    *class = (Class){.copies_bytewise = TRUE,
                     .destructor = clang_getNullCursor(),
                     .parts = g_array_new(FALSE, FALSE, sizeof(CXCursor))};
    cursor_table_insert(lowering->classes, declaration, class);
    read_members(class, declaration);
    clang_Type_visitFields(type, add_field, class->parts);
    if (record_kind(type) != TC_KIND_RECORD ||
        is_one_of(type_library_name(type), "pair _Bit_iterator"))
        class->copies_bytewise = class->has_default = TRUE;
    for (guint i = 0; i < class->parts->len; i++) {
        const CXType part_type = clang_getCursorType(g_array_index(class->parts, CXCursor, i));
        const Class *part = type_is_reference(part_type) ? NULL : class_of(lowering, part_type);
        class->copies_bytewise &= !part || part->copies_bytewise;
        class->runs_users_code |= part && part->runs_users_code;
    }
    return class;
}

void class_free(gpointer data)
{
    g_array_unref(((Class *)data)->parts);
    g_free(data);
}

const char *type_name(CXType type)
{
    type = type_referred(type);
    if (type.kind == CXType_Record)
        type = clang_getCursorType(clang_getTypeDeclaration(type));
    const char *name = take_string(clang_getTypeSpelling(type));
    return type.kind != CXType_Pointer && g_str_has_prefix(name, "const ")
               ? g_intern_string(name + strlen("const "))
               : name;
}

const char *type_with_bases(Lowering *lowering, CXType type)
{
    g_autoptr(GString) names = g_string_new(type_name(type));
    g_string_append_c(names, '\n');
    const Class *class = class_of(lowering, type);
    for (guint i = 0; class && i < class->parts->len; i++) {
        const CXCursor part = g_array_index(class->parts, CXCursor, i);
        if (clang_getCursorKind(part) == CXCursor_CXXBaseSpecifier)
            g_string_append(names, type_with_bases(lowering, clang_getCursorType(part)));
    }
    return g_intern_string(names->str);
}
