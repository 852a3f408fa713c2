/* What is known of a site's dependences. Every struct here is a record, and the numbers of every
 * enum are stored. */
#pragma once

#include "lib/base/each.h"
#include "lib/depend/exchange.h"
#include "lib/source/placement.h"

typedef enum {
    TC_OUTCOME_INDEPENDENT,
    TC_OUTCOME_NEEDS_CLAUSES,
    TC_OUTCOME_NOT_CHECKED,
    TC_OUTCOME_DEPENDENT,
} TcOutcome;

/* Why finding no dependence proves nothing. */
typedef enum {
    TC_DOUBT_NONE,

    /* What was seen counts all the same, once another check has been whole. */
    TC_DOUBT_SAMPLED,
    TC_DOUBT_PAUSED,
    TC_DOUBT_CUT_SHORT,
    TC_DOUBT_BLIND_SPOT,
    TC_DOUBT_TOO_DEEP,
    TC_DOUBT_TOO_MANY_TASKS,
    TC_DOUBT_OTHER_THREADS,
    TC_DOUBT_ONE_TASK,
    TC_DOUBT_NO_TASK,
    TC_DOUBT_BROKEN_LOG,

    /* The source was not analysed. */
    TC_DOUBT_NOT_STORED,
    TC_DOUBT_BINARY_CHANGED,
    TC_DOUBT_NO_DEBUG_INFO,
    TC_DOUBT_UNREADABLE_DEBUG_INFO,
    TC_DOUBT_OPTIMIZED,
    TC_DOUBT_NO_FRAME_POINTER,
    TC_DOUBT_UNRECORDED_LEVEL,
    TC_DOUBT_FORTRAN_LTO,
    TC_DOUBT_ZSTD,
    TC_DOUBT_OTHER_COMPILER,
    TC_DOUBT_PARSE_ERROR,
    TC_DOUBT_SKIPPED_LINE,
    TC_DOUBT_NOT_IN_SOURCE,
    TC_DOUBT_TASKS_ELSEWHERE,
    TC_DOUBT_THREADED,
    TC_DOUBT_NO_LOOP,
    TC_DOUBT_FORMAT_1, /* in the words that were stored */

    /* No other check makes up for these. */
    TC_DOUBT_LATE_ANNOTATION,
    TC_DOUBT_TOO_MANY_PIECES,
    TC_DOUBT_DISPUTED,
    TC_DOUBTS,
} TcDoubt;

typedef enum {
    TC_CLASS_SHARED,
    TC_CLASS_INDEX, /* OpenMP makes it private unasked */
    TC_CLASS_SAFE,  /* tasks meet in it, but it is atomic or thread-local already */
    TC_CLASS_PRIVATE,
    TC_CLASS_LINEAR,
    TC_CLASS_LASTPRIVATE,
    TC_CLASS_SELECTED, /* it ends as the best task left it, or the last that wrote it */
    TC_CLASS_THREADPRIVATE,
    TC_CLASS_ORDERED,
    TC_CLASS_ATOMIC,
    TC_CLASS_REDUCTION,
    TC_CLASS_CARRIED,
    TC_CLASSES,
} TcClass;

/* How a thread gets its own. */
typedef enum {
    TC_COPY_BY_CLAUSE,
    TC_COPY_OF_ARRAY,   /* all of it, on the heap */
    TC_COPY_OF_SECTION, /* likewise, as far as the loop reaches */
    TC_COPY_BY_POINTER, /* likewise, to which a threadprivate pointer is turned for the loop */
    TC_COPY_OF_VECTOR,  /* to sum into */
    TC_COPY_OF_OBJECT,  /* likewise; of a complex number, or a structure for one member's sake */
    TC_COPIES,
} TcCopy;

/* How something is carried from one task to another. */
typedef enum {
    TC_CARRY_NONE,
    TC_CARRY_FLOW,
    TC_CARRY_OVERWRITE,
    TC_CARRY_OWN_READ,
    TC_CARRY_OWN_WRITE,
    TC_CARRY_OUTPUT,
    TC_CARRY_INPUT,
    TC_CARRY_FILE,
    TC_CARRY_LIBRARY,
    TC_CARRY_CONTROL,
    TC_CARRY_SAME_ELEMENT,
    TC_CARRY_LAST_VALUE,
    TC_CARRY_PARTLY_LOCKED,
    TC_CARRY_INNER_INDEX,
    TC_CARRY_EARLY_EXIT,
    TC_CARRY_THROW,
    TC_CARRY_IRREGULAR_TEST,
    TC_CARRY_FLOATING_POINT_MODE,
    TC_CARRY_ERRNO,
    TC_CARRY_INSERTION,
    TC_CARRY_FIRST_CALL,
    /* These would have a clause, but for a TcBar. */
    TC_CARRY_INDEX,
    TC_CARRY_STEP,
    TC_CARRY_BEST,
    TC_CARRY_SUM,
    TC_CARRY_SCRATCH,
    TC_CARRY_THREAD_LOCAL,
    TC_CARRIES,
} TcCarry;

/* Why a clause or a declaration would not do. */
typedef enum {
    TC_BAR_NONE,
    TC_BAR_UNNAMED,
    TC_BAR_POINTER,
    TC_BAR_CALLEE,
    TC_BAR_TWO_NAMES,
    TC_BAR_QUALIFIED,
    TC_BAR_NAMELIST,
    TC_BAR_NO_SIZE,
    TC_BAR_OPTIONAL,
    TC_BAR_CONSTRUCTORS,
    TC_BAR_NOT_A_NUMBER,
    TC_BAR_TOO_LARGE,
    TC_BAR_READ_AFTER,
    TC_BAR_NOT_VISIBLE,
    TC_BAR_BLANK_COMMON,
    TC_BAR_BLOCK_MEMBER,
    TC_BAR_EQUIVALENCE,
    TC_BAR_INITIALIZER,
    TC_BAR_DO_INDEX,
    TC_BAR_NO_EXTENT,
    TC_BAR_ALIASED,
    TC_BAR_NO_EDIT,
    TC_BARS,
} TcBar;

/* What people do about a dependence. */
typedef enum {
    TC_REMEDY_NONE,
    TC_REMEDY_SEED,
    TC_REMEDY_SCAN,
    TC_REMEDY_FROM_INDEX,
    TC_REMEDY_SECOND_BUFFER,
    TC_REMEDY_INNER_LOOP,
    TC_REMEDY_LOCK,
    TC_REMEDY_OWN_SCRATCH,
    TC_REMEDY_OWN_SUM,
    TC_REMEDY_WRITE_LATER,
    TC_REMEDY_READ_FIRST,
    TC_REMEDY_SKIP,
    TC_REMEDIES,
} TcRemedy;

/* A line of source, with a name that is there. */
typedef struct {
    char *name, *file;
    guint line;
} TcMention;

typedef struct {
    guint64 task;     /* from 1; 0 is the site's own code */
    char *source;     /* may be NULL */
    GPtrArray *stack; /* TcMention of each routine, innermost first */
} TcAccess;

typedef struct {
    guint order; /* enum check_order */
    guint64 count;
    GPtrArray *accesses; /* two TcAccess */
} TcFinding;

typedef struct {
    char *name;
    char *spelling; /* by which the site can name it, or NULL */
    char *key;      /* of static storage, as in TcSymbol; or NULL */
    char *common;
    guint loop;             /* which of the verdict's it is about */
    guint class;            /* TcClass */
    gboolean copies_in;     /* tasks read what it held before */
    gboolean needs_sharing; /* it is shared, and a copy would lose what tasks store in it */
    gboolean is_written, is_do_index, is_thread_local;
    gboolean is_part; /* of the variable that `key` names */
    guint operation;  /* TcOperator, of a reduction or of the comparison that selects it */
    guint real_bytes; /* of the reals whose sum or product is reordered; otherwise 0 */
    char *step;       /* of a linear one */

    guint copy; /* TcCopy */
    char *type; /* of its elements */
    guint kind; /* their TcTypeKind, if it is a variable of the source */
    guint rank;
    char *member; /* of an object, as ".x"; "" for all of it */
    /* Of a section: in C its first subscript and its length. In Fortran `first` is NULL if all its
     * lower bounds are 1, and `length` is the last dimension's upper bound. */
    char *first, *length;
    gboolean is_loose; /* the section may reach past the array, so none of it can be copied */

    /* Of a selected one: where a thread notes the iteration, and where the threads' choice goes.
     * Those with one `stamp` are selected together. If a comparison does that, one of them has its
     * operand, with @ for that variable. */
    char *stamp, *chosen, *compared;
    gboolean last_wins;

    GPtrArray *declarations;    /* TcEdit: those that make it threadprivate */
    GPtrArray *edits;           /* TcEdit: any others that its class needs, unless that is atomic */
    char *before_it, *after_it; /* statements around the loop, for a local that stands in for it */

    /* A reduction has these too if the plan is to choose. */
    GPtrArray *atomics; /* TcEdit */
    gboolean is_critical;
    double updates;        /* by each task */
    guint64 bytes, spread; /* of a copy, and over which the tasks of the check wrote */
    gboolean has_fixed_size;

    guint carry, bar, remedy; /* TcCarry, TcBar and TcRemedy */
    TcMention culprit;
    guint remedy_line;
    char *stored_reason, *stored_operator; /* from format 1 */
    GPtrArray *findings;
} TcVariableVerdict;

typedef enum {
    TC_GAP_NEVER_RAN,
    TC_GAP_ONE_TASK, /* it would conflict if a second task ran it */
    TC_GAP_FEW_TASKS,
    TC_GAP_STALE_READ,
    TC_GAP_LATER_READ,
    TC_GAP_NOT_UNDERSTOOD,
    TC_GAP_UNLOCATED,
    TC_GAP_OTHER_INSTANCE,
    TC_GAPS,
} TcGapKind;

/* A line of which neither the source nor the run shows that it is safe. */
typedef struct {
    TcMention at;
    guint kind, loop;
    char *guard; /* a condition that the loop does not change, and without which it cannot run */
} TcGap;

/* A subscript that depends on data, and so is known to be safe only on the inputs checked. */
typedef struct {
    TcMention at;
    TcAnchor before; /* the line on which its statement starts */
    char *indent;
    guint dialect;
} TcAssumption;

/* A store by which neighbouring tasks write different bytes of one cache line. */
typedef struct {
    TcMention at;
    double tasks_in_line;
    double lines, stores; /* of each task */
} TcSharedLines;

/* A loop, an array statement or a call in a site's own lines. Each is listed before those in it. */
typedef struct {
    char *marks;         /* of its lines, as from tc_line_marks, each between spaces */
    guint overlaps;      /* the pairs of places that a compiler must know not to overlap */
    guint element_bytes; /* the least of what it stores */
    gboolean is_call, holds_loop, has_literal_count;
    gboolean stays_scalar; /* inside a threaded loop, even with `simd` */
    GPtrArray *
        copied_in; /* TcMention, with a key for its file: what it needs threads to have copies of */
    gboolean is_next_level;  /* it is the loop that `collapse` would take */
    GPtrArray *to_vectorise; /* TcEdit; empty unless the source shows that it can have `simd` */
} TcInnerLoop;

typedef struct {
    char *name, *file;
    guint line;
    gboolean has_analysis; /* of its source; otherwise there is only what the run saw */
    guint doubt;           /* TcDoubt */
    TcMention doubted;
    guint64 instances, tasks;
    double owner_updates; /* by each task, of shared_ptr counts in which tasks meet */
    TcExchange exchange;
    GPtrArray *variables, *gaps;
    GPtrArray *assumptions, *shared_lines;
    GPtrArray *inside; /* TcMention: the sites that it ran inside */

    GPtrArray *loops; /* TcPlacement. With explicit tasks, one for all the site's code */
    GPtrArray *task_blocks, *locks; /* TcPlacement */
    GPtrArray *team;                /* TcEdit that start one around a recursion's outermost call */
    GPtrArray *own_arrays;          /* TcMention: TcLargeArray of which each thread needs its own */
    GPtrArray *ordered_calls;       /* TcMention: the user's routines that ordered code calls */
    gboolean orders_most;           /* that code may be the bulk of a task */
    GPtrArray *messages;            /* TcMention: writes to standard error that never ran */

    /* The perfect nest of its loop, where that is deeper and as independent. */
    guint nest_depth;
    guint64 outer_count, inner_count; /* of iterations; 0 unless that is a constant */
    GPtrArray *to_collapse;           /* TcEdit */

    GPtrArray *inner_loops; /* TcInnerLoop */

    gboolean has_locks;
    guint obstacle; /* TcObstacle */
    TcMention obstructed;

    char *command; /* that was checked, once the checks of a project are added up */

    /* Format 1 kept advice in words, and no patch is made from it. */
    gboolean is_format_1;
    char *stored_cause, *stored_clauses, *stored_task_clauses;
    guint stored_dialect;
    GPtrArray *stored_loops;   /* TcMention */
    GPtrArray *stored_changes; /* TcMention, with a sentence for a name */
} TcVerdict;

/* A Fortran local that is static only for its size, and that -fopenmp would move to the stack. */
typedef struct {
    TcMention declared;
    GPtrArray *to_keep_static, *to_heap; /* TcEdit; the second is empty if it fits on a stack */
} TcLargeArray;

/* One check, or several of the same source. */
typedef struct {
    GPtrArray *verdicts, *large_arrays;
    GPtrArray *files; /* TcMention, with a digest for a name */
} TcCheck;

extern const TcRecordType tc_mention_type, tc_access_type, tc_finding_type,
    tc_variable_verdict_type, tc_gap_type, tc_assumption_type, tc_shared_lines_type,
    tc_inner_loop_type, tc_verdict_type, tc_large_array_type, tc_check_type;

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcVerdict, tc_record_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcCheck, tc_record_free)

/* Each copies the strings, and the second frees those that it replaces. */
TcMention *tc_mention_new(const char *name, const char *file, guint line);
void tc_mention_set(TcMention *mention, const char *name, const char *file, guint line);
void tc_mention_set_at(TcMention *mention, const char *name, TcExtent extent);

TcVerdict *tc_verdict_new(const char *name, const char *file, guint line);
TcOutcome tc_verdict_outcome(const TcVerdict *verdict);

/* Whether a site keeps its result if the variable is made threadprivate, and copied in. */
gboolean tc_variable_can_be_threadprivate(const TcVariableVerdict *variable);

/* The first of its variables that has this class, or NULL. */
const TcVariableVerdict *tc_verdict_variable(const TcVerdict *verdict, TcClass class);

/* Takes away all that was worked out for a copy of it. */
void tc_variable_forget_copy(TcVariableVerdict *variable);

/* The first that has no guard, or NULL. */
const TcGap *tc_verdict_open_gap(const TcVerdict *verdict);

/* A check's verdicts by their sites. `check` may be NULL, and otherwise must outlive it. */
typedef GHashTable TcVerdictIndex;
TcVerdictIndex *tc_verdict_index_new(const TcCheck *check);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcVerdictIndex, g_hash_table_unref)
TcVerdict *tc_verdict_index_find(TcVerdictIndex *index, const char *name, const char *file,
                                 guint line);

/* Merges a verdict with the check's own for that site, or adds a copy. */
void tc_check_add(TcCheck *check, TcVerdictIndex *index, const TcVerdict *verdict,
                  gboolean same_run);

/* Adds the files and the large arrays that it lacks. */
void tc_check_add_sources(TcCheck *check, const TcCheck *other);

/* Adds `other`, of the same site. No dependence or clause of either is lost, and a gap stays only
 * if both have it. For another copy in the `same_run`, as of a template or on another rank, both
 * must be whole for the sum to be; for another input, one is enough. */
void tc_verdict_merge(TcVerdict *verdict, const TcVerdict *other, gboolean same_run);
