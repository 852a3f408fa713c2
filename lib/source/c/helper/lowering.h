/* What the parts of threadcast-parse-c share. */
#pragma once

#include "lib/source/compilation.h"

#include <clang-c/Index.h>

/* What the annotation macros are made to call, with the kind, the name and the arguments. */
#define ANNOTATION_FUNCTION "threadcast_annotation"

/* The library's classes whose elements are reached by number. */
#define SEQUENCES "vector array valarray deque basic_string basic_string_view span initializer_list"

/* A cursor with its expressions, statements and variables at hand. */
typedef struct Syntax {
    CXCursor cursor;
    enum CXCursorKind kind;
    TcExtent extent;
    gboolean starts_in_macro, ends_in_macro;
    gboolean is_partial; /* its extent takes in a macro's use that holds more than it */
    struct Syntax **children;
    guint count;
} Syntax;

/* An OpenMP directive, or with no `words` the place of an error. */
typedef struct {
    guint start, end;
    const char *words;
} Mark;

typedef struct {
    const TcSourceText *text;    /* NULL if it cannot be read */
    GHashTable *macro_ends;      /* by the start of each use */
    GArray *directives, *errors; /* Mark, in order */
} File;

/* The routine that is being lowered. */
typedef struct {
    TcRoutine *routine;
    TcNode *scope, *breaks, *continues;
    TcSymbol *self;
    CXType result;
    gboolean is_pattern; /* a template that is not instantiated */
    GHashTable *labels;  /* TcNode, by name */
} Frame;

typedef struct {
    CXTranslationUnit parsed;
    TcUnit *unit;
    TcDialect dialect;
    TcSourceTexts *texts;
    GHashTable *files;                                  /* File, by CXFile */
    GHashTable *symbols, *routines, *lambdas, *classes; /* by cursor */
    GHashTable *named;                                  /* GPtrArray of TcSymbol, by name */
    GQueue waiting;                                     /* routines that have no body yet */
    Frame frame;
} Lowering;

/* translation.c. NULL if clang refuses to start. */
CXTranslationUnit translate(CXIndex index, const TcCompilation *compilation);

/* syntax.c. Strings are interned. */
const char *take_string(CXString string);
const char *cursor_name(CXCursor cursor);
const char *cursor_file_name(CXCursor cursor);
gboolean cursor_is_users(CXCursor cursor);
gboolean cursor_is_function(CXCursor cursor);
GArray *cursor_children(CXCursor cursor);
TcExtent cursor_extent(Lowering *lowering, CXCursor cursor);
TcExtent cursor_name_extent(Lowering *lowering, CXCursor cursor);
GHashTable *cursor_table_new(GDestroyNotify free_value);
void cursor_table_insert(GHashTable *table, CXCursor cursor, gpointer value);
Syntax *syntax_new(Lowering *lowering, CXCursor cursor);
void syntax_free(Syntax *syntax);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Syntax, syntax_free)
const Syntax *syntax_last(const Syntax *syntax);     /* its last child, or NULL */
const Syntax *syntax_stripped(const Syntax *syntax); /* of parentheses and implicit conversions */
const Syntax *syntax_find(const Syntax *parent, CXCursor child);
const char *syntax_operator(const Syntax *syntax); /* as "+="; "x++" and "x--" are postfix */

/* files.c */
typedef struct {
    guint parts;        /* between its semicolons; 0 if it could not be read */
    gboolean filled[3]; /* which of them are not empty */
    guint end;          /* in the file where it is spelled */
} Head;

File *file_of(Lowering *lowering, CXFile handle);
void file_free(gpointer data);
void files_read_skipped(Lowering *lowering);
void files_read_errors(Lowering *lowering);
void files_apply_threadprivate(Lowering *lowering);
void add_directive(Lowering *lowering, CXCursor near, Mark directive);
const Mark *first_directive(Lowering *lowering, const Syntax *near, guint start, guint end);
gboolean has_error(Lowering *lowering, const Syntax *near, guint start, guint end);
Head statement_head(Lowering *lowering, const Syntax *statement);
TcExtent with_semicolon(TcExtent extent); /* if one comes next */
TcExtent with_arguments(TcExtent name);
TcExtent to_semicolon(TcExtent extent);
GPtrArray *words_in(TcExtent extent); /* interned */

/* pragmas.c */
void find_pragma_operators(Lowering *lowering);

/* unions.c */
const char *member_name(CXCursor field);
void merge_union_members(Lowering *lowering, TcRoutine *routine); /* once it is numbered */

/* types.c */
typedef struct {
    gboolean copies_bytewise, has_default, runs_users_code, is_callable;
    CXCursor destructor; /* the user's, or a null cursor */
    GArray *parts;       /* CXCursor: its bases and fields */
} Class;

TcType type_of(CXType type);
CXType type_referred(CXType type); /* canonical, and without a reference */
CXType type_element(CXType type);
gboolean type_is_reference(CXType type);
gboolean type_is_array(CXType type);
gboolean type_is_const(CXType type);
gboolean type_points_to_const(CXType type);
const char *type_library_name(CXType type); /* "vector"; "" unless it is a library's class */
const Class *class_of(Lowering *lowering, CXType type); /* NULL unless it is one */
void class_free(gpointer data);
const char *type_name(CXType type);
const char *type_with_bases(Lowering *lowering, CXType type);

/* symbols.c */
gboolean is_named_constant(CXCursor variable);
const char *linker_key(Lowering *lowering, CXCursor declaration);
TcSymbol *symbol_of(Lowering *lowering, CXCursor variable);
void note_static_initializer(Lowering *lowering, CXCursor variable);

/* routines.c */
void lower_unit(CXTranslationUnit parsed, TcUnit *unit, TcDialect dialect, TcSourceTexts *texts);
TcRoutine *routine_of(Lowering *lowering, CXCursor function); /* NULL if it has no body here */
TcNode *lower_lambda(Lowering *lowering, const Syntax *lambda);
TcRoutine *lambda_of(Lowering *lowering, CXType type);

/* statements.c */
void lower_body(Lowering *lowering, TcNode *block, const Syntax *body);

/* declarations.c */
void lower_variable(Lowering *lowering, TcNode *block, const Syntax *variable, TcExtent statement);
TcNode *lower_range_variable(Lowering *lowering, const Syntax *variable, TcNode *element,
                             TcNode *body);
void append_destructors(Lowering *lowering, TcNode *block, const Syntax *statement);
void append_destruction(Lowering *lowering, TcNode *parent, const TcNode *place, CXType type);

/* nodes.c */
TcNode *node_at(Lowering *lowering, TcNodeKind kind, const Syntax *syntax);
TcNode *node_like(Lowering *lowering, TcNodeKind kind, const TcNode *model);
TcNode *node_with(TcNode *node, TcNode *first, TcNode *second); /* either may be NULL */
TcNode *node_copy(Lowering *lowering, const TcNode *node);
TcNode *node_moved(TcNode *node, const Syntax *syntax); /* gives it that extent and type */
TcNode *name_node(Lowering *lowering, TcSymbol *symbol, const Syntax *syntax);
TcNode *integer_node(Lowering *lowering, gint64 value, const TcNode *model);
TcNode *member_node(Lowering *lowering, TcNode *record, CXCursor field);
TcNode *this_node(Lowering *lowering, const Syntax *syntax);
TcNode *address_of(Lowering *lowering, TcNode *place, gboolean is_read_only);
TcNode *pointee_of(Lowering *lowering, TcNode *pointer);
TcNode *decayed(Lowering *lowering, TcNode *node);
TcNode *sequence(Lowering *lowering, TcNode *first, TcNode *second);
TcNode *opaque_node(Lowering *lowering, TcExtent extent, const Syntax *syntax);
TcNode *named_opaque_node(Lowering *lowering, const char *what, const Syntax *syntax);

/* expressions.c */
TcNode *lower_expression(Lowering *lowering, const Syntax *syntax); /* an array stays a place */
TcNode *lower_value(Lowering *lowering, const Syntax *syntax);
TcNode *lower_as(Lowering *lowering, const Syntax *syntax, CXType wanted);
TcNode *lower_operator(Lowering *lowering, const Syntax *syntax, const char *spelling, TcNode *left,
                       TcNode *right);
const char *string_value(const Syntax *syntax); /* NULL unless it is a literal */

/* calls.c */
typedef struct {
    const Syntax *syntax;
    CXCursor callee; /* a null cursor for a call through a pointer */
    const char *name;
    const Syntax *function; /* the expression that names the callee, if any does */
    gboolean has_object;
    const Syntax *object; /* NULL for an implicit `this` */
    GPtrArray *arguments; /* Syntax, without the object; NULL for a default one */
} Call;

TcNode *lower_call(Lowering *lowering, const Syntax *syntax);
TcNode *lower_new(Lowering *lowering, const Syntax *syntax);
TcNode *lower_delete(Lowering *lowering, const Syntax *syntax);
TcNode *call_object(Lowering *lowering, const Call *call); /* as a place */
TcNode *call_node(Lowering *lowering, CXCursor callee, const TcNode *model);

/* The value that initialises `place`; if a constructor does, sets `constructs` and gives its call.
 */
TcNode *lower_initializer(Lowering *lowering, const Syntax *syntax, CXType type,
                          const TcNode *place, gboolean *constructs);

/* library.c */
gboolean is_library_function(CXCursor function);
guint library_flags(CXCursor function);
gboolean library_overwrites_first(const char *name);

/* containers.c. NULL if it stays a call. */
TcNode *lower_library_operation(Lowering *lowering, const Call *call);

static inline gboolean is_one_of(const char *word, const char *words)
{
    const gsize length = strlen(word);
    for (const char *at = words; length && (at = strstr(at, word)); at++)
        if ((at == words || at[-1] == ' ') && (at[length] == ' ' || !at[length]))
            return TRUE;
    return FALSE;
}

/* atomics.c. The first two give NULL for anything else. */
TcNode *lower_atomic_call(Lowering *lowering, const Call *call);
TcNode *lower_atomic_expression(Lowering *lowering, const Syntax *syntax);
void note_atomic_target(TcNode *node, const Syntax *target);
