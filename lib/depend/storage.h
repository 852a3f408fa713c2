/* A site's runs of bytes, gathered by the variable or other thing that they belong to. */
#pragma once

#include "lib/depend/occupants.h"
#include "lib/depend/value.h"

typedef enum {
    TC_STORAGE_VARIABLE,
    TC_STORAGE_TEMPORARY, /* the compiler's, in the frame of a function that has tasks */
    TC_STORAGE_LIBRARY,   /* state that only a library touches */
    TC_STORAGE_FILE,
    TC_STORAGE_UNNAMED,
} TcStorageKind;

typedef enum {
    TC_CLASS_SHARED, /* it needs nothing */
    TC_CLASS_INDEX,  /* OpenMP makes it private unasked */
    TC_CLASS_PRIVATE,
    TC_CLASS_LASTPRIVATE,
    TC_CLASS_THREADPRIVATE,
    TC_CLASS_REDUCTION,
    TC_CLASS_UNDECIDED, /* the run ended before it showed whether the value is read */
    TC_CLASS_CARRIED,
} TcClass;

typedef struct {
    TcStorageKind kind;
    char *name;
    TcOccupant occupant;
    const TcRegion *region;
    GArray *statics;         /* TcStaticPlace; a dummy argument may stand for several things */
    guint use, conflict_use; /* enum check_use, of all its runs and of those with conflicts */
    guint hint;              /* the kind of a _USES annotation, or 0 */
    gboolean is_read_after, may_be_unwatched;
    GPtrArray *chains, *conflicts; /* TcCallChain and TcConflict */

    /* What tc_classify decides. */
    TcClass class;
    TcShape how;         /* of a reduction */
    gint64 step;         /* of an induction variable that the program has declared */
    gboolean needs_copy; /* of its value, on entry */
    gboolean moves_to_stack, is_allocated_by_each_task;
    char *reason; /* why it is carried */
} TcStorage;

/* Where some of a storage lies in a module's static data. */
typedef struct {
    const TcCheckedModule *module;
    gint64 offset;
} TcStaticPlace;

/* With `only_exact`, what the tool could not record exactly is left out. The caller owns the array,
 * which owns the storages. */
GPtrArray *tc_storages_of(const TcOutline *outline, gboolean only_exact);
