/* What the Valgrind tool saw, from all the logs of a result. Equal things are the same pointer. */
#pragma once

#include "lib/binary/x86_function.h"
#include "lib/trace/names.h"
#include "valgrind/log-format.h"

typedef struct {
    TcTraceModule file;
    TcBinary *binary; /* NULL if the build that ran cannot be found */
} TcCheckedModule;

typedef struct {
    const TcCheckedModule *module; /* may be NULL */
    guint64 address;
} TcCodePlace;

typedef struct TcCallChain TcCallChain;
struct TcCallChain {
    const TcCallChain *caller;
    TcCodePlace code;
};

typedef struct {
    enum check_order order;
    const TcCallChain *chains[2];
    guint64 tasks[2]; /* from 1; 0 is the site's own code */
    guint64 count;
} TcConflict;

/* A list of what touched some bytes. Each link has a chain or a conflict. */
typedef struct TcHistory TcHistory;
struct TcHistory {
    const TcHistory *rest;
    const TcCallChain *chain;
    const TcConflict *conflict;
};

typedef struct {
    guint64 kind; /* enum check_region */
    const TcCheckedModule *module;
    const TcFunction *function;    /* of a frame; may be NULL */
    const TcCallChain *allocation; /* of a heap block */
    gint64 stack_pointer;          /* of a frame, as an offset */
} TcRegion;

typedef struct {
    const TcRegion *region;
    gint64 low, high;
    guint use; /* enum check_use; for a hint, the kind of annotation */
    const TcHistory *history;
} TcRun;

typedef struct {
    const TcRegion *region, *target_region;
    gint64 offset, target;
} TcPointer;

typedef struct {
    guint kind; /* enum threadcast_kind_v1 */
    TcCodePlace code, anchor;
} TcMark;

typedef struct {
    const TcPlace *place;
    TcCodePlace begin;
    guint64 finished, unfinished, tasks, most_tasks;
    guint doubts; /* enum check_doubt */
    gboolean has_broken_log;
    gboolean has_ended, was_followed_to_end; /* the second, by a run that succeeded */
    GArray *runs, *hints, *read_after;       /* TcRun */
    GArray *pointers, *marks;
} TcCheckedSite;

typedef struct {
    GPtrArray *sites;
    GPtrArray *problems; /* a GError for each log that could not be read to its end */
    GHashTable *modules, *interned;
    GPtrArray *owned;
} TcEvidence;

/* The paths of a result's files that end in `suffix`. The caller owns the array. */
GPtrArray *tc_evidence_files(const char *result, const char *suffix);

/* `names` must outlive it. */
TcEvidence *tc_evidence_read(const char *result, TcNames *names);
void tc_evidence_free(TcEvidence *evidence);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcEvidence, tc_evidence_free)

/* Each may give NULL. */
const TcFunction *tc_code_function(TcCodePlace code);
const TcOperation *tc_code_operation(TcCodePlace code);
