/* libclang's cursors as a tree, with the place of each in the user's text. */
#include "lib/source/c/helper/lowering.h"

#include "lib/source/path.h"

const char *take_string(CXString string)
{
    const char *text = clang_getCString(string);
    text = g_intern_string(text ? text : "");
    clang_disposeString(string);
    return text;
}

const char *cursor_name(CXCursor cursor)
{
    return take_string(clang_getCursorSpelling(cursor));
}

const char *cursor_file_name(CXCursor cursor)
{
    CXFile file;
    clang_getExpansionLocation(clang_getCursorLocation(cursor), &file, NULL, NULL, NULL);
    return take_string(clang_getFileName(file));
}

gboolean cursor_is_users(CXCursor cursor)
{
    if (clang_Location_isInSystemHeader(clang_getCursorLocation(cursor)))
        return FALSE;
    const char *path = cursor_file_name(cursor);
    return *path && !tc_path_is_annotation_interface(path);
}

gboolean cursor_is_function(CXCursor cursor)
{
    return cursor.kind == CXCursor_FunctionDecl || cursor.kind == CXCursor_CXXMethod ||
           cursor.kind == CXCursor_Constructor || cursor.kind == CXCursor_Destructor ||
           cursor.kind == CXCursor_ConversionFunction;
}

static enum CXChildVisitResult collect(CXCursor child, G_GNUC_UNUSED CXCursor parent,
                                       CXClientData children)
{
    g_array_append_val(children, child);
    return CXChildVisit_Continue;
}

GArray *cursor_children(CXCursor cursor)
{
    GArray *children = g_array_new(FALSE, FALSE, sizeof(CXCursor));
    clang_visitChildren(cursor, collect, children);
    return children;
}

static guint hash_cursor(gconstpointer cursor)
{
    return clang_hashCursor(*(const CXCursor *)cursor);
}

static gboolean equal_cursors(gconstpointer first, gconstpointer second)
{
    return clang_equalCursors(*(const CXCursor *)first, *(const CXCursor *)second) != 0;
}

GHashTable *cursor_table_new(GDestroyNotify free_value)
{
    return g_hash_table_new_full(hash_cursor, equal_cursors, g_free, free_value);
}

void cursor_table_insert(GHashTable *table, CXCursor cursor, gpointer value)
{
    g_hash_table_insert(table, g_memdup2(&cursor, sizeof cursor), value);
}

/* No call says this. The number is clang::SourceLocation's raw encoding, whose top bit does. */
static gboolean is_in_macro(CXSourceLocation location)
{
    return location.int_data >> 31;
}

static void locate(Lowering *lowering, Syntax *syntax)
{
    const CXSourceRange range = clang_getCursorExtent(syntax->cursor);
    const CXSourceLocation first = clang_getRangeStart(range), last = clang_getRangeEnd(range);
    CXFile handle, last_handle;
    unsigned start, end;
    clang_getExpansionLocation(first, &handle, NULL, NULL, &start);
    clang_getExpansionLocation(last, &last_handle, NULL, NULL, &end);
    const File *file = handle ? file_of(lowering, handle) : NULL;
    if (!file || !file->text)
        return;
    syntax->starts_in_macro = is_in_macro(first);
    syntax->ends_in_macro = is_in_macro(last);
    /* libclang has already moved an end to that of the macro's use, unless it is in an argument. */
    if (syntax->ends_in_macro)
        end = MAX(end,
                  GPOINTER_TO_UINT(g_hash_table_lookup(file->macro_ends, GUINT_TO_POINTER(end))));
    if (last_handle != handle || end < start)
        end = start;
    syntax->extent =
        (TcExtent){file->text, MIN(start, file->text->length), MIN(end, file->text->length)};
}

TcExtent cursor_extent(Lowering *lowering, CXCursor cursor)
{
    Syntax syntax = {.cursor = cursor};
    locate(lowering, &syntax);
    return syntax.extent;
}

TcExtent cursor_name_extent(Lowering *lowering, CXCursor cursor)
{
    const CXSourceLocation location = clang_getCursorLocation(cursor);
    CXFile handle;
    unsigned start;
    clang_getExpansionLocation(location, &handle, NULL, NULL, &start);
    const File *file = handle && cursor_is_users(cursor) ? file_of(lowering, handle) : NULL;
    if (!file || !file->text)
        return (TcExtent){0};
    const guint end =
        is_in_macro(location)
            ? GPOINTER_TO_UINT(g_hash_table_lookup(file->macro_ends, GUINT_TO_POINTER(start)))
            : start + (guint)strlen(cursor_name(cursor));
    return (TcExtent){file->text, start, CLAMP(end, start, file->text->length)};
}

static gboolean is_transparent(const Syntax *syntax)
{
    return syntax->count == 1 && clang_isExpression(syntax->children[0]->kind) &&
           (syntax->kind == CXCursor_ParenExpr || syntax->kind == CXCursor_UnexposedExpr);
}

static gboolean is_wanted(enum CXCursorKind kind, enum CXCursorKind parent)
{
    if (parent == CXCursor_Constructor && (kind == CXCursor_MemberRef || kind == CXCursor_TypeRef))
        return TRUE;
    return clang_isExpression(kind) || clang_isStatement(kind) || kind == CXCursor_VarDecl ||
           kind == CXCursor_UnexposedDecl || kind == CXCursor_LabelRef ||
           (parent == CXCursor_LambdaExpr &&
            (kind == CXCursor_ParmDecl || kind == CXCursor_VariableRef));
}

static Syntax *build(Lowering *lowering, CXCursor cursor)
{
    Syntax *syntax = g_new(Syntax, 1);
    *syntax = (Syntax){.cursor = cursor, .kind = clang_getCursorKind(cursor)};
    locate(lowering, syntax);
    g_autoptr(GArray) children = cursor_children(cursor);
    syntax->children = g_new(Syntax *, children->len);
    for (guint i = 0; i < children->len; i++) {
        const CXCursor child = g_array_index(children, CXCursor, i);
        if (is_wanted(clang_getCursorKind(child), syntax->kind))
            syntax->children[syntax->count++] = build(lowering, child);
    }
    return syntax;
}

static gboolean overlap(const Syntax *first, const Syntax *second)
{
    return first->extent.text == second->extent.text && first->extent.start < second->extent.end &&
           second->extent.start < first->extent.end;
}

/* A macro's use holds more than a node if a neighbour or the parent's own words are in it too. */
static void mark_partial(Syntax *parent)
{
    for (guint i = 0; i < parent->count; i++) {
        Syntax *child = parent->children[i];
        const gboolean same_start =
            child->starts_in_macro && child->extent.start == parent->extent.start;
        const gboolean same_end = child->extent.end == parent->extent.end;
        if (is_transparent(parent) && child->extent.start == parent->extent.start && same_end)
            child->is_partial = parent->is_partial;
        else if (child->starts_in_macro)
            child->is_partial = (same_start && (same_end || parent->is_partial ||
                                                !clang_isExpression(parent->kind))) ||
                                (i > 0 && overlap(parent->children[i - 1], child)) ||
                                (i + 1 < parent->count && overlap(child, parent->children[i + 1]));
        mark_partial(child);
    }
}

Syntax *syntax_new(Lowering *lowering, CXCursor cursor)
{
    Syntax *syntax = build(lowering, cursor);
    mark_partial(syntax);
    return syntax;
}

void syntax_free(Syntax *syntax)
{
    for (guint i = 0; i < syntax->count; i++)
        syntax_free(syntax->children[i]);
    g_free(syntax->children);
    g_free(syntax);
}

const Syntax *syntax_last(const Syntax *syntax)
{
    return syntax->count ? syntax->children[syntax->count - 1] : NULL;
}

const Syntax *syntax_stripped(const Syntax *syntax)
{
    while (is_transparent(syntax))
        syntax = syntax->children[0];
    return syntax;
}

/* Cursors for one expression differ by how they were reached, but their hashes do not. */
const Syntax *syntax_find(const Syntax *parent, CXCursor child)
{
    for (guint i = 0; i < parent->count; i++)
        if (clang_hashCursor(parent->children[i]->cursor) == clang_hashCursor(child))
            return parent->children[i];
    return NULL;
}

#if CINDEX_VERSION >= CINDEX_VERSION_ENCODE(0, 64)

static guint operator_code(const Syntax *syntax)
{
    return syntax->kind == CXCursor_UnaryOperator
               ? (guint)clang_getCursorUnaryOperatorKind(syntax->cursor) - 1
               : (guint)clang_getCursorBinaryOperatorKind(syntax->cursor) - 1;
}

#else

/* Before 17 no call gives the operator, and in a macro the tokens do not either. In 14, 15 and 16
 * the cursor points to a clang::Stmt whose first word has the code after 18 other bits. */
static guint operator_code(const Syntax *syntax)
{
    enum { SHIFT = 18, UNARY_MASK = 31, BINARY_MASK = 63 };
    guint32 bits;
    memcpy(&bits, syntax->cursor.data[1], sizeof bits);
    return bits >> SHIFT & (syntax->kind == CXCursor_UnaryOperator ? UNARY_MASK : BINARY_MASK);
}

#endif

const char *syntax_operator(const Syntax *syntax)
{
    static const char *const unary[] = {
        "x++", "x--",    "++",     "--",           "&", "*", "+", "-", "~",
        "!",   "__real", "__imag", "__extension__"};
    static const char *const binary[] = {
        ".*", "->*", "*",  "/",  "%",  "+",   "-",   "<<", ">>", "<=>", "<",
        ">",  "<=",  ">=", "==", "!=", "&",   "^",   "|",  "&&", "||",  "=",
        "*=", "/=",  "%=", "+=", "-=", "<<=", ">>=", "&=", "^=", "|=",  ","};
    const guint code = operator_code(syntax);
    if (syntax->kind == CXCursor_UnaryOperator)
        return code < G_N_ELEMENTS(unary) ? unary[code] : NULL;
    return code < G_N_ELEMENTS(binary) ? binary[code] : NULL;
}
