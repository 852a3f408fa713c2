/* What the Valgrind tool saw of a site. Equal things are the same pointer. */
#pragma once

#include "lib/binary/frames.h"
#include "lib/depend/exchange.h"
#include "lib/source/source_text.h"
#include "valgrind/log-format.h"

#include <string.h>

typedef struct {
    TcBinary *binary;      /* NULL if the build that ran cannot be found */
    GArray *code;          /* TcCodeRange that ran once the first site had begun */
    gboolean may_be_users; /* it is not one of the system's libraries */
    GHashTable *stores;    /* from an instruction's address to how often it stored */
    GHashTable *places;    /* from the same to what has been looked up of it; see evidence.c */
} TcCheckedModule;

typedef struct {
    guint64 low, high;
} TcCodeRange;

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

/* By region, then by where they start. */
int tc_run_compare(gconstpointer first, gconstpointer second);

/* Sorts TcRuns, and joins those that meet. */
void tc_runs_join(GArray *runs);

typedef struct {
    const TcRegion *region, *target_region;
    gint64 offset, target;
} TcPointer;

typedef struct {
    guint kind; /* enum threadcast_kind_v1 */
    TcCodePlace code, anchor;
} TcMark;

/* An instruction that ran inside a site. */
typedef struct {
    TcCodePlace code, target; /* of an indirect call */
    gboolean stores_outside_frame;
} TcReached;

/* As in CHECK_NEIGHBOURS. */
typedef struct {
    const TcCallChain *chain;
    guint64 lines, boundaries, tasks;
} TcNeighbourWrites;

typedef struct {
    char *name;
    const char *file;
    guint line;
    TcCodePlace begin;
    guint64 finished, unfinished, tasks, most_tasks;
    guint doubts; /* enum check_doubt */
    gboolean has_broken_log, has_ended;
    GArray *runs, *hints; /* TcRun */
    GArray *read_after;   /* TcRun, joined */
    GArray *blocks;       /* TcRun: all of each heap block that was written */
    TcExchange exchange;
    GArray *unwatched; /* TcRun, joined: what it wrote where later reads were not looked for */
    GArray *pointers, *marks, *reached, *neighbours;
} TcCheckedSite;

/* NULL if it is not known. */
const TcFunction *tc_code_function(TcCodePlace code);

/* Its file, which is interned, or NULL. */
const char *tc_code_line(TcCodePlace code, guint *line);

/* How often it stored outside its frame, in all the sites together. */
guint64 tc_code_stores(TcCodePlace code);

/* The first link of `chain` that is in the user's code, or NULL. */
const TcCallChain *tc_chain_in_user_code(const TcCallChain *chain);

/* The same, but also past the templates of the C++ library. */
const TcCallChain *tc_chain_in_user_source(const TcCallChain *chain);

/* Whether the symbol of one of its functions matches a regular expression. */
gboolean tc_chain_has_function(const TcCallChain *chain, const char *pattern);

gboolean tc_code_is_on_lines(TcCodePlace code, TcExtent extent);

static inline gboolean tc_is_system_header(const char *file)
{
    return file && strstr(file, "/include/c++/");
}

/* The library routine that the user's code called, if an access was made inside one: its symbol,
 * or "" if that is not known. Otherwise NULL. */
const char *tc_chain_library_routine(const TcCallChain *chain);
