/* What the parts of the parser share. Private to it.
 *
 * It works in three passes over the whole program: outline.c finds the program units, the
 * declarations of each are read (a module's when it is first used), and then the bodies are
 * lowered. Statements have no blanks, so both source forms are parsed alike, without tokens. */
#pragma once

#include "lib/source/fortran/input.h"

#include <string.h>

typedef TcFortranStatement Statement;
typedef struct Entity Entity;
typedef struct Scope Scope;

/* A place in a statement, kept for what can be evaluated only later. */
typedef struct {
    const Statement *statement; /* NULL for none */
    guint at;
} Position;

typedef struct {
    TcType type;
    Scope *record; /* the components of a derived type */
    gboolean is_polymorphic;
    Position length;      /* of a string, if one is written */
    const char *spelling; /* NULL until there is a type */
} TypeSpec;

typedef enum {
    IS_DUMMY = 1 << 0,
    IS_RESULT = 1 << 1,
    IS_CONSTANT = 1 << 2,
    IS_PROCEDURE = 1 << 3,
    IS_INTRINSIC = 1 << 4,
    IS_TYPE = 1 << 5,
    IS_GROUP = 1 << 6,   /* a namelist */
    IS_FOREIGN = 1 << 7, /* from a module that has no source */
    IS_POINTER = 1 << 8,
    IS_ALLOCATABLE = 1 << 9,
    IS_TARGET = 1 << 10,
    IS_OPTIONAL = 1 << 11,
    IS_VALUE = 1 << 12,
    IS_VOLATILE = 1 << 13,
    IS_PROTECTED = 1 << 14,
    IS_IN = 1 << 15,
    IS_OUT = 1 << 16,
    IS_SAVED = 1 << 17,
    IS_THREADPRIVATE = 1 << 18,
    IS_IN_NAMELIST = 1 << 19,
    IS_EQUIVALENCED = 1 << 20,
    IS_BINDING = 1 << 21, /* an ASSOCIATE name */
    IS_INDEX = 1 << 22,   /* of a FORALL or the like */
    IS_NOPASS = 1 << 23,
    IS_NON_OVERRIDABLE = 1 << 24,
    IS_PUBLIC = 1 << 25,
    IS_PRIVATE = 1 << 26,
    IS_AUTOMATIC = 1 << 27,
    IS_EVALUATED = 1 << 28,
    IS_IN_INITIALIZER = 1 << 29,
} Attribute;

typedef struct {
    const char *name;
    GPtrArray *members; /* Entity */
    TcExtent last_statement;
    guint attributes; /* that all its members have */
} Common;

/* Whatever a name stands for. */
struct Entity {
    const char *name;
    Scope *scope;
    guint attributes;
    TypeSpec spec;
    guint8 rank;
    Position bounds;
    TcExtent name_at, bounds_at;
    GArray *declarations; /* TcExtent; may be NULL */
    gint64 value;
    const char *literal; /* a constant's string, with its quotes */
    Common *common;
    Entity *equivalent; /* leads to the one that stands for its EQUIVALENCE set */
    TcSymbol *symbol;

    Scope *definition;     /* of a procedure, or its interface; a type's components */
    const char *interface; /* the name in PROCEDURE(name), or what a binding is bound to */
    const char *passed;    /* the name in PASS(name) */
    GPtrArray *members;    /* Entity: of a namelist or a generic; the latter's are stand-ins */
};

typedef enum {
    SCOPE_PROGRAM,
    SCOPE_MODULE,
    SCOPE_BLOCK_DATA,
    SCOPE_SUBROUTINE,
    SCOPE_FUNCTION,
    SCOPE_STATEMENT_FUNCTION,
    SCOPE_TYPE,
    SCOPE_CONSTRUCT,
} ScopeKind;

enum { LETTERS = 26 };

struct Scope {
    ScopeKind kind;
    const char *name, *key;
    Input *input;
    Scope *host;
    TcRoutine *routine;  /* NULL for an interface or a type */
    TcNode *node;        /* of a construct */
    GHashTable *names;   /* Entity, its own and those that it uses */
    GPtrArray *entities; /* its own, in order */
    GHashTable *access;  /* IS_PUBLIC or IS_PRIVATE, by name */
    GHashTable *commons;
    TypeSpec *implicit; /* by letter; NULL if it has no IMPLICIT statement */
    gboolean is_private, saves_all, has_foreign_names, has_library_names, is_declared;

    /* Of a program unit or a procedure. */
    const Statement *header, *end; /* each may be NULL */
    GPtrArray *statements;
    guint first_executable;
    GPtrArray *children; /* Scope: what it contains, its ENTRYs and its statement functions */
    GPtrArray *dummies;  /* Entity */
    Entity *result;
    Position result_type, formula;
    const char *ancestor, *parent; /* of a submodule */
    const char *binding_label;
    guint flags; /* TcRoutineFlags */
    gboolean is_interface, is_entry, is_elemental, is_separate, repeats_interface;

    /* Of a type. */
    Scope *base;
    guint64 bytes, alignment;
    guint symbol_flags;
};

typedef struct Body Body;

typedef struct {
    GPtrArray *scopes, *blocks, *arrays; /* own all that the parser makes for itself */
    GHashTable *modules, *procedures;    /* Scope, by name and by key */
    GHashTable *interfaces; /* the Scope that a statement in an interface block starts */
    GHashTable *records;    /* the TypeSpec of each node that has a derived type */
    GHashTable *intrinsics;
    GHashTable *misread; /* the declarations that could not be parsed */
    TcUnit *scratch;     /* owns nodes that are made only to be evaluated */
    gboolean has_defined_operators;
    guint module_depth, constructs;
} Program;

typedef struct {
    Program *program;
    Scope *scope;
    TcUnit *unit; /* that owns new nodes */
    const Statement *statement;
    guint at, depth;
    guint bounds_at; /* a bracket that holds bounds, and so is no part of the variable before it */
    const char *failure; /* once it is set, the cursor stays at the end */
    Body *body;
} Parser;

/* cursor.c */
Parser tcf_parser(Program *program, Scope *scope, Position position);
void tcf_fail(Parser *p, const char *message);
void tcf_seek(Parser *p, guint at);
gboolean tcf_looks_at(const Parser *p, const char *text);
gboolean tcf_accept(Parser *p, const char *text);
void tcf_expect(Parser *p, const char *text);
void tcf_expect_end(Parser *p);
const char *tcf_accept_name(Parser *p);    /* interned; NULL if there is none */
const char *tcf_name(Parser *p);           /* "" after a failure */
const char *tcf_accept_keyword(Parser *p); /* "name=" */
const char *tcf_generic_name(Parser *p);   /* also "operator(+)" and the like */
guint tcf_accept_label(Parser *p);
void tcf_skip(Parser *p); /* a character, or the bracket or string that it opens */
guint tcf_find(const Parser *p, const char *wanted);
const char *tcf_text(const Parser *p, guint start);
TcExtent tcf_extent(const Parser *p, guint start);
TcNode *tcf_node(Parser *p, TcNodeKind kind, guint start); /* from there to the cursor */
TcNode *tcf_close(Parser *p, TcNode *node, guint start);   /* sets the extent likewise */
TcNode *tcf_empty(Parser *p);
TcNode *tcf_wrap(Parser *p, TcNodeKind kind, TcNode *child);
void tcf_report(Parser *p, gboolean is_fatal);

static inline char tcf_peek(const Parser *p)
{
    return p->statement->text[p->at];
}

static inline Position tcf_position(const Parser *p)
{
    return (Position){p->statement, p->at};
}

static inline gboolean tcf_is(const char *name, const char *other)
{
    return !g_strcmp0(name, other);
}

/* scope.c */
gpointer tcf_allocate(Program *program, gsize size);
GPtrArray *tcf_array(Program *program);
Scope *tcf_scope_new(Program *program, ScopeKind kind, Input *input, Scope *host);
void tcf_scope_free(gpointer data);
Scope *tcf_procedure_of(Scope *scope); /* outside its constructs */
Entity *tcf_lookup(const Scope *scope, const char *name);
Entity *tcf_component(const Scope *record, const char *name);
Entity *tcf_entity_in(Program *program, Scope *scope, const char *name, TcExtent at);
Entity *tcf_local(Parser *p);                                  /* reads a name, and declares it */
Entity *tcf_resolve(Parser *p, const char *name, TcExtent at); /* declares it only if need be */
Entity *tcf_enter_index(Parser *p, TcNode *loop, const TypeSpec *spec);
void tcf_enter_construct(Parser *p, TcNode *node);
const TypeSpec *tcf_spec_of(const Entity *entity);
gboolean tcf_is_variable(const Entity *entity);
const char *tcf_external_key(const Input *input, const char *name);

/* outline.c: appends the Scopes of the program units. */
void tcf_outline(Program *program, Input *input, GPtrArray *units);
gboolean tcf_starts_type(const Statement *statement);

/* types.c */
TcType tcf_type(const Input *input, TcTypeKind kind, gint64 kind_value);
TcType tcf_default_type(const Input *input, TcTypeKind kind);
gint64 tcf_kind_value(TcType type);
gboolean tcf_skip_type(Parser *p);
gboolean tcf_accept_type(Parser *p, TypeSpec *spec, gboolean has_selector);
gboolean tcf_accept_type_prefix(Parser *p, TypeSpec *spec); /* "integer ::" in an expression */
void tcf_type_or_name(Parser *p, TypeSpec *spec);
void tcf_accept_length(Parser *p, TypeSpec *spec);
void tcf_implicit(Parser *p);
const TypeSpec *tcf_record_of(const Parser *p, const TcNode *node);
void tcf_set_type(Parser *p, TcNode *node, const TypeSpec *spec, guint rank);

/* specification.c */
void tcf_declare(Program *program, Scope *scope);
/* Reads declarations from `index` on, and gives the index of the first other statement. */
guint tcf_specification_part(Program *program, Scope *scope, const GPtrArray *statements,
                             guint index);

/* declarations.c and storage.c: FALSE, with the cursor unmoved, for any other statement. */
gboolean tcf_declaration(Parser *p);
gboolean tcf_storage_statement(Parser *p);
void tcf_accept_bounds(Parser *p, Entity *entity);
void tcf_note_declaration(Parser *p, Entity *entity);
void tcf_attributes(Parser *p, Entity *model);
Common *tcf_common_name(Parser *p); /* after the first slash */
gboolean tcf_threadprivate(Parser *p);

/* modules.c */
void tcf_use(Parser *p);
Scope *tcf_module(Program *program, const char *name);
void tcf_add_specific(Parser *p, Entity *generic, const char *name);

/* symbols.c */
TcSymbol *tcf_symbol(Entity *entity);
void tcf_lay_out_type(Program *program, Scope *record);
void tcf_complete_symbols(Program *program, Scope *scope);
void tcf_publish_names(Scope *scope);

/* constants.c */
TcNode *tcf_accept_literal(Parser *p);
gboolean tcf_fold(const TcNode *node, gint64 *value);
gboolean tcf_constant_expression(Parser *p, gint64 *value);

/* expressions.c */
TcNode *tcf_expression(Parser *p);
TcNode *tcf_bracketed(Parser *p);
TcNode *tcf_operation(Parser *p, TcOperator operation, TcNode *left, TcNode *right, guint start);
TcNode *tcf_accept_implied_do(Parser *p, TcNode *(*item)(Parser *), gboolean owns_index);
void tcf_loop_control(Parser *p, TcNode *loop, Entity *index, const char *separator);

/* designators.c */
TcNode *tcf_designator(Parser *p);
TcNode *tcf_variable(Parser *p);
TcNode *tcf_call_target(Parser *p);
TcNode *tcf_name_node(Parser *p, Entity *entity, const char *name, guint start);
TcNode *tcf_subscript(Parser *p);
TcNode *tcf_address(Parser *p, TcNode *node, guint flags); /* anything but a place stays */
TcNode *tcf_bare(TcNode *place);                           /* a pointer, in place of its data */

/* calls.c */
typedef struct {
    const char *keyword;
    TcNode *value;
    gboolean is_variable;
} Argument;

GArray *tcf_arguments(Parser *p);
Argument tcf_argument(Parser *p);
TcNode *tcf_pass(Parser *p, const Argument *argument, guint flags);
TcNode *tcf_call(Parser *p, Entity *entity, const char *name, guint start, gboolean is_function);
TcNode *tcf_bound_call(Parser *p, TcNode *object, Entity *binding, guint start);

/* Makes the procedures that a type binds virtual. */
void tcf_mark_bound(const Scope *type);
TcNode *tcf_closure(Parser *p, Entity *entity, const char *name, guint start);
/* NULL if the operation is the language's own. `right` may be NULL. */
TcNode *tcf_defined_operation(Parser *p, const char *spelling, TcNode *left, TcNode *right,
                              guint start);

/* intrinsics.c: NULL if there is none of that name. */
GHashTable *tcf_intrinsics_new(void);
TcNode *tcf_intrinsic(Parser *p, const char *name, GArray *arguments, guint start,
                      gboolean is_function);
gboolean tcf_is_library_name(const char *name);

/* body.c */
void tcf_lower(Program *program, Scope *scope);
TcNode *tcf_jump(Parser *p); /* reads a label */
void tcf_keep_label(Parser *p, guint label);
void tcf_add_side_exit(Parser *p); /* reads a label to which the statement may jump when done */
TcNode *tcf_with_side_exits(Parser *p, TcNode *statement);
TcNode *tcf_leave(Parser *p, TcNodeKind kind); /* EXIT or CYCLE, after the keyword */

/* actions.c, allocation.c and io.c */
TcNode *tcf_allocation(Parser *p, const char *keyword, guint start); /* after its bracket */
TcNode *tcf_assign(Parser *p, TcNode *place, TcNode *value, guint start);
TcNode *tcf_variable_before_bounds(Parser *p, const char *ends);
TcNode *tcf_unknown(Parser *p, TcTypeKind kind); /* a value that the program does not spell */
TcNode *tcf_action(Parser *p);                   /* NULL for a statement that does nothing */
TcNode *tcf_accept_io(Parser *p);
TcNode *tcf_library_call(Parser *p, const char *name, guint flags, guint start);
TcNode *tcf_implicit_block(Parser *p, guint start);
