/* The one form to which C, C++ and Fortran are lowered: routines, each a tree of statements and
 * expressions over symbols. A TcUnit owns all of them, and every string is interned. */
#pragma once

#include "lib/source/source_text.h"

typedef struct TcNode TcNode;
typedef struct TcRoutine TcRoutine;
typedef struct TcSymbol TcSymbol;
typedef struct TcUnit TcUnit;

typedef enum { TC_DIALECT_C, TC_DIALECT_CXX, TC_DIALECT_FIXED, TC_DIALECT_FREE } TcDialect;

typedef enum {
    TC_KIND_OTHER,
    TC_KIND_INTEGER, /* also a C char or enumeration */
    TC_KIND_REAL,
    TC_KIND_COMPLEX,
    TC_KIND_LOGICAL,
    TC_KIND_CHARACTER, /* a Fortran string */
    TC_KIND_POINTER,
    TC_KIND_ITERATOR, /* of the C++ library, with random access */
    TC_KIND_RECORD,
} TcTypeKind;

/* For an array, that of its elements. */
typedef struct {
    guint8 kind; /* TcTypeKind */
    guint8 rank;
    guint8 is_unsigned;
    guint8 bytes;        /* of a number; otherwise 0 */
    guint8 is_container; /* of the C++ library, which owns its elements and can be copied */
} TcType;

typedef enum {
    TC_AUTOMATIC,       /* also an argument, and a function's result */
    TC_STATIC_DURATION, /* also SAVE, whether stated or implied by DATA or a flag; COMMON; in a
                           module */
    TC_THREAD_DURATION, /* thread_local, or already threadprivate */
} TcDuration;

typedef enum {
    TC_SYMBOL_PARAMETER = 1 << 0,
    TC_SYMBOL_REFERENCE = 1 << 1, /* a C++ reference, a dummy without VALUE, an ASSOCIATE name */
    TC_SYMBOL_RESULT = 1 << 2,
    TC_SYMBOL_CONST = 1 << 3, /* also INTENT(IN) and PROTECTED */
    TC_SYMBOL_VOLATILE = 1 << 4,
    TC_SYMBOL_EXTERNAL = 1 << 5,  /* other C and C++ units can declare it */
    TC_SYMBOL_QUALIFIED = 1 << 6, /* in a named namespace or a class */
    TC_SYMBOL_BINDING = 1 << 7,   /* a structured binding, or an ASSOCIATE or SELECT TYPE name */
    /* Making, copying or destroying it runs code or is forbidden; or it has allocatable parts. */
    TC_SYMBOL_NONTRIVIAL = 1 << 8,
    TC_SYMBOL_NO_DEFAULT = 1 << 9, /* it has no public default constructor */
    /* Copying it bytewise is right, and allowed, even if constructing it runs code. */
    TC_SYMBOL_COPYABLE = 1 << 10,
    TC_SYMBOL_IN_INITIALIZER = 1 << 11, /* a static variable's initialiser takes its address */
    TC_SYMBOL_ALLOCATABLE = 1 << 12,
    TC_SYMBOL_TARGET = 1 << 13,
    TC_SYMBOL_OPTIONAL = 1 << 14,
    TC_SYMBOL_ASSUMED_SIZE = 1 << 15, /* also a dummy whose last bound is the constant 1 */
    TC_SYMBOL_NAMELIST = 1 << 16,
    TC_SYMBOL_EQUIVALENCED = 1 << 17, /* also a Cray pointee */
    TC_SYMBOL_STATED_SAVE = 1 << 18,  /* SAVE, DATA or an initial value says that it is static */
    TC_SYMBOL_ENUMERATION = 1 << 19,
    TC_SYMBOL_RESTRICT = 1 << 20,
} TcSymbolFlags;

/* A variable. Named constants and enumerators are TC_CONSTANT nodes, and have no symbol. */
struct TcSymbol {
    const char *name; /* as declared; Fortran's in lower case */
    /* For one that is not automatic, the same in every unit that declares the variable. All the
     * members of a COMMON block have its key, "/name/", and differ by `offset`. */
    const char *key;
    const char *common;   /* the name of its block, "" for the blank one; or NULL */
    gint64 offset;        /* in that block; -1 if it is not known */
    guint64 bytes;        /* of the whole variable; 0 if that is known only at run time */
    TcType type;          /* a Fortran POINTER is TC_KIND_POINTER of rank 0 */
    const char *spelling; /* of its elements' type, for another declaration: "real(kind=wp)" */
    TcDuration duration;
    guint flags;        /* TcSymbolFlags */
    TcRoutine *owner;   /* that declares it, which may be a module; NULL at a C file's level */
    TcNode *scope;      /* the TC_BLOCK or TC_LOOP that declares it; NULL if `owner` itself does */
    TcExtent name_at;   /* its name in its declaration, or its first use if it has none */
    TcExtent bounds_at; /* Fortran: "(n, 3)" where that follows its own name; otherwise empty */
    /* TcExtent: the whole statements that declare it, to the semicolon in C. For a member of a
     * COMMON block, the last COMMON statement of that block in `owner`. */
    GArray *declarations;
};

/* Each comment lists the children. */
typedef enum {
    TC_EMPTY,

    /* Statements. An expression can be one too. */
    TC_BLOCK,   /* statements */
    TC_DECLARE, /* [initial value]; of `symbol`. A reference's value is a TC_ADDRESS. C and C++ have
                   one for each local; Fortran only for an ASSOCIATE name */
    TC_IF,      /* condition, then, [else] */
    TC_LOOP,    /* start, test, step, body; see TcLoopStyle. The body is always a TC_BLOCK */
    TC_SWITCH,  /* selector, TC_BLOCK. Control falls from one case into the next */
    TC_CASE,    /* none; a mark among statements. TC_NODE_DEFAULT for the default */
    TC_LABEL,   /* none; a mark among statements, only where something jumps to it */
    TC_GOTO,    /* none; `target` is a TC_LABEL, or NULL if it can be any */
    TC_BREAK,   /* none; `target` is the statement that it leaves */
    TC_CONTINUE, /* none; `target` is the loop */
    TC_RETURN,   /* [value] */
    TC_TRY,      /* TC_BLOCK, TC_CATCH... */
    TC_CATCH,    /* TC_BLOCK; `text` is the type, or NULL for any */
    /* Its arguments, but for a name. `text` is a TcKind's name, and `name` the site's or task's.
     * The variable of a _USES or RECORD_ annotation is a TC_ADDRESS. */
    TC_ANNOTATION,
    TC_DIRECTIVE, /* none; an OpenMP one. `text` has its words after "omp", on one line */
    TC_OPAQUE, /* asm, or what could not be parsed: a TC_ADDRESS of each variable in it. `text` may
                  say what it is */

    /* Places: expressions that stand for storage. As an operand, a place is read. */
    TC_NAME, /* none; `symbol`, which `text` spells as the source does here: "ns::x", or a rename */
    TC_ELEMENT, /* array place, subscripts...; p[i] is an element of TC_POINTEE(p). Also a substring
                 */
    TC_MEMBER,  /* record place; `text` is the member. Any part of a union is an unknown TC_ELEMENT
                   of the member "(union)" */
    TC_POINTEE, /* pointer; also the elements of a library container, as in v[i], v.at(i), v.data()
                 */

    /* Other expressions. Implicit conversions and parentheses leave no node. */
    TC_CONSTANT, /* none; `value`, if TC_NODE_EVALUATED */
    TC_SECTION,  /* low, high, stride: a subscript. Each may be TC_EMPTY */
    TC_ADDRESS,  /* place: &x, an array that decays, or anything passed or bound by reference */
    TC_UNARY,    /* operand */
    TC_BINARY,   /* left, right */
    TC_CHOICE,   /* condition, then, else */
    TC_CONVERT,  /* operand: a cast, or DBLE, INT and the like */
    TC_ASSIGN,   /* place, value; `operation` is that of += and the like. i++ is i += 1 */
    TC_CALL,     /* arguments, in the order of the callee's parameters; TC_EMPTY for one left out */
    TC_CLOSURE,  /* none; `callee` is a lambda, or a routine whose address is taken */
    TC_THROW,    /* [value]; `text` has its type and all its bases, each followed by \n */
    TC_INQUIRY,  /* places whose size, bounds or presence is asked for, but not their value */
    TC_COMPOUND, /* operands, all evaluated in order: any other expression */
} TcNodeKind;

typedef enum {
    TC_OP_NONE,
    TC_OP_ADD,
    TC_OP_SUBTRACT,
    TC_OP_MULTIPLY,
    TC_OP_DIVIDE,
    TC_OP_REMAINDER, /* also MOD and MODULO */
    TC_OP_BIT_AND,   /* also IAND, and so on */
    TC_OP_BIT_OR,
    TC_OP_BIT_XOR,
    TC_OP_AND,
    TC_OP_OR,
    TC_OP_EQUIVALENT,
    TC_OP_NOT_EQUIVALENT,
    TC_OP_MAXIMUM, /* fmax, std::max, MAX, DMAX1 and the like, nested if there are more than two */
    TC_OP_MINIMUM,
    TC_OP_LESS,
    TC_OP_LESS_EQUAL,
    TC_OP_GREATER,
    TC_OP_GREATER_EQUAL,
    TC_OP_EQUAL,
    TC_OP_NOT_EQUAL,
    TC_OP_COMMA,
    TC_OP_NEGATE,
    TC_OP_NOT,
    TC_OP_OTHER, /* `text` spells it */
} TcOperator;

typedef enum {
    TC_LOOP_FOR,
    TC_LOOP_WHILE,    /* start and step are TC_EMPTY, as is the test of an endless DO */
    TC_LOOP_DO_WHILE, /* likewise, and the test comes after the body */
    TC_LOOP_DO,       /* `index = first`, last, stride or TC_EMPTY; each is evaluated once */
    TC_LOOP_RANGE,    /* TC_DECLARE of the variable from an element, the range, TC_EMPTY */
    TC_LOOP_IMPLIED,  /* as TC_LOOP_DO: FORALL, DO CONCURRENT, or an implied DO in an expression */
} TcLoopStyle;

typedef enum {
    TC_NODE_FROM_MACRO = 1 << 0, /* its extent is that of a macro's use, which holds more than it */
    TC_NODE_EVALUATED = 1 << 1,  /* a constant with a whole value, even if it is written 1e3 */
    TC_NODE_DEFAULT = 1 << 2,
    TC_NODE_READ_ONLY = 1 << 3,  /* of a TC_ADDRESS: for const or INTENT(IN) */
    TC_NODE_WRITE_ONLY = 1 << 4, /* for INTENT(OUT), an item of READ, memset or clear() */
    /* Of a TC_BLOCK: the source has no braces or construct for it, so it is no scope. It holds the
     * one statement that an if or a loop governs, or all that one statement was lowered to. */
    TC_NODE_IMPLICIT = 1 << 5,
    TC_NODE_POSTFIX = 1 << 6,

    /* Of a TC_CALL. */
    TC_NODE_INDIRECT = 1 << 7,  /* through a pointer or a dummy procedure, or virtual */
    TC_NODE_LIBRARY = 1 << 8,   /* an intrinsic, or declared in a system header */
    TC_NODE_STATELESS = 1 << 9, /* of a library: it touches only what its arguments lead to */
    TC_NODE_INPUT = 1 << 10,    /* READ, scanf, cin >> and so on; not of an internal file */
    TC_NODE_OUTPUT = 1 << 11,
    TC_NODE_STOPS = 1 << 12,     /* STOP, exit, abort, MPI_Abort, or declared not to return */
    TC_NODE_ALLOCATES = 1 << 13, /* malloc or new. ALLOCATE(x) is x = such a call of its bounds */
    TC_NODE_FREES = 1 << 14,     /* free or delete. DEALLOCATE(x) is x = such a call */
    TC_NODE_KEEPS = 1 << 15, /* of a library: it may keep or return an address that it is given */

    TC_NODE_RANDOM_ACCESS = 1 << 16, /* of a TC_LOOP_RANGE */
    TC_NODE_ON_STACK = 1 << 17,      /* alloca, or a compound literal: unnamed, in the frame */
    TC_NODE_ATOMIC = 1 << 18,        /* of a TC_ASSIGN: the language or a builtin makes it so */
    TC_NODE_BIT_FIELD = 1 << 19,
    TC_NODE_CHECKED = 1 << 20, /* of a TC_ELEMENT: at(), which throws if there is none */
} TcNodeFlags;

/* Where a loop's parts are written. */
typedef struct {
    TcLoopStyle style;
    /* From `for`, `while`, or a DO's name or keyword, to the end of the header. */
    TcExtent header;
    TcExtent label;        /* Fortran: the DO statement's own label, if it has one */
    TcExtent end_label;    /* the label in "DO 10", if there is one */
    TcExtent last;         /* the statement that ends a DO, with its label: END DO, or any other */
    gboolean shares_label; /* a DO around it ends on the same statement */
    guint ordinal;         /* among its routine's loops, from 1 */
} TcLoopSyntax;

struct TcNode {
    TcNodeKind kind;
    TcOperator operation;
    guint flags; /* TcNodeFlags */
    TcType type;
    /* A statement's runs to its semicolon, or in Fortran from after its label to the last character
     * of its last line that is not a comment or a sequence number. */
    TcExtent extent;
    TcNode *parent;
    TcNode **children;
    guint count, position; /* of its children, and among its parent's */
    guint number;          /* its place in its routine, counting parents before children */
    guint last;            /* the greatest `number` below it, or its own */
    /* For a call, `text` is the name that the user knows, and `name` the callee's `key`. */
    const char *text, *name;
    gint64 value;
    TcSymbol *symbol;
    TcNode *target;
    TcRoutine *callee; /* if the unit has it; otherwise see tc_program_callee */
    TcLoopSyntax *loop;
};

typedef enum {
    TC_ROUTINE_MAIN = 1 << 0,
    TC_ROUTINE_DATA_ONLY = 1 << 1, /* a module or BLOCK DATA: it has symbols, and an empty body */
    TC_ROUTINE_RECURSIVE = 1 << 2, /* declared so */
    TC_ROUTINE_PURE = 1 << 3, /* declared PURE, ELEMENTAL or constexpr: it can hold no directive */
    TC_ROUTINE_RETURNS_VALUE = 1 << 4,
    TC_ROUTINE_METHOD = 1 << 5, /* its first parameter is the pointer `this` */
    TC_ROUTINE_VIRTUAL = 1 << 6,
    TC_ROUTINE_HAS_ENTRY = 1 << 7, /* it has ENTRY statements, or is one of them */
    TC_ROUTINE_SAVES_ALL = 1 << 8, /* by a SAVE with no list */
    TC_ROUTINE_INSTANCE = 1 << 9,  /* of a template, so others may have the same extent */
    TC_ROUTINE_VARIADIC = 1 << 10,
} TcRoutineFlags;

struct TcRoutine {
    const char *name;    /* unqualified */
    const char *key;     /* its linker symbol, where it has one; unique in the program */
    guint flags;         /* TcRoutineFlags */
    const char *binding; /* Fortran: the name by which a type binds it; or NULL */
    const TcUnit *unit;
    TcDialect dialect;
    guint line_width; /* the longest line that its Fortran compiler reads */
    TcExtent extent;
    /* Whose variables it can name: for an internal or module procedure, a statement function or a
     * lambda. */
    TcRoutine *host;
    GPtrArray *parameters, *symbols; /* TcSymbol; the second has all that it declares */
    /* Fortran: from each name that means something at its top level, its own or through USE, to the
     * TcSymbol, or to NULL for a constant, a type or a procedure. Its host's are not repeated. */
    GHashTable *names;
    /* Fortran: the last statement after which another declaration can go, in the routine's own file
     * and outside any #if. It can be an INCLUDE line, or the routine's first statement. */
    TcExtent last_declaration;
    TcNode *body; /* a TC_BLOCK */
};

/* What a parser could not understand. */
typedef struct {
    const char *file, *message;
    guint line;
    gboolean is_fatal; /* all that follows is in doubt, as after a missing header or module */
} TcParseError;

/* One compiled file, with the user's headers or INCLUDE files. */
struct TcUnit {
    const char *path;
    guint openmp; /* the version that its compiler is known to have, as 45 or 50 */
    gboolean is_for_clang;
    GPtrArray *routines; /* every one that is defined outside the system's headers */
    GPtrArray *globals;  /* TcSymbol: at the level of a C file, a namespace or a class */
    GArray *errors;      /* TcParseError */
    GArray *skipped;     /* TcExtent: lines that the preprocessor left out */
    GPtrArray *texts;    /* TcSourceText: the user's files that it read; not owned */
    GPtrArray *all_symbols, *all_nodes;
};

TcUnit *tc_unit_new(const char *path);
void tc_unit_free(TcUnit *unit);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcUnit, tc_unit_free)

/* For the parsers. Each is cleared, and belongs to `unit`; a routine also joins its list. */
TcRoutine *tc_routine_new(TcUnit *unit, const char *name, TcDialect dialect);
TcSymbol *tc_symbol_new(TcUnit *unit, const char *name);
TcNode *tc_node_new(TcUnit *unit, TcNodeKind kind, TcExtent extent);
void tc_node_append(TcNode *parent, TcNode *child);

/* Sets `number`, `last` and `ordinal` throughout, once the body is complete. */
void tc_routine_number(TcRoutine *routine);

/* Whether a Fortran variable keeps the routine from calling the intrinsic of that name. */
gboolean tc_routine_hides(const TcRoutine *routine, const char *intrinsic);

/* The node after this one in its routine, parents first; NULL after the last below `root`. */
const TcNode *tc_node_next(const TcNode *node, const TcNode *root);

#define TC_NODE_EACH(node, root)                                                                   \
    for (const TcNode *(node) = (root); (node); (node) = tc_node_next(node, root))

/* Both must be of one routine. A node holds itself. */
static inline gboolean tc_node_holds(const TcNode *outer, const TcNode *inner)
{
    return outer->number <= inner->number && inner->number <= outer->last;
}

static inline gboolean tc_dialect_is_fortran(TcDialect dialect)
{
    return dialect >= TC_DIALECT_FIXED;
}
