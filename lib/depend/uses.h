/* What some statements, and all that they call, may read and write on any input. */
#pragma once

#include "lib/base/each.h"
#include "lib/depend/analysis.h"

#include <string.h>

/* One routine, as one call reaches it. */
typedef struct TcFrame TcFrame;
struct TcFrame {
    const TcRoutine *routine;
    const TcFrame *caller; /* NULL for the routine that holds the statements */
    const TcNode *call;    /* in `caller`; a TC_CLOSURE if a library is to call it */
    GPtrArray *callers;    /* TcCall: those that it stands for */
    gboolean has_effects;  /* on anything that outlives it */
};

/* An expression, with the frame that gives its names their meaning. */
typedef struct {
    const TcNode *node;
    const TcFrame *frame;
} TcTerm;

/* Storage, as it is reached from a variable. */
typedef struct {
    const TcSymbol *symbol;
    const char *path; /* interned: "" for the variable, or such as "*.cells*" for p->cells[i] */
    TcTerm named;     /* the TC_NAME of `symbol` */
    guint rank;
    TcTerm subscripts[15];
    gboolean is_whole; /* all of the variable, and nothing else */
    gboolean is_local; /* each iteration or task has its own */
    /* Its last subscripts count from an element, as in (p + i)[j] or a dummy that is given a(1, i),
     * so one dimension may run into the next. */
    gboolean is_shifted;
    gboolean is_linked;    /* through a pointer in an element, which two elements may share */
    gboolean is_offset;    /* its last step is a subscript */
    gboolean is_uncertain; /* it is behind a pointer whose target varies */
} TcPath;

typedef struct {
    TcPath path;
    TcTerm at;
    guint order;
    gboolean writes;
    gboolean is_lent;    /* to a routine without source, which may or may not do that */
    gboolean is_inquiry; /* only its size or presence is read */
    gboolean escapes;    /* its address is kept */
    gboolean is_locked;  /* by annotations */
} TcUse;

typedef struct {
    TcTerm at;
    const TcFrame *callee; /* NULL if there is no source */
    guint order;
    gboolean is_locked;
} TcCall;

typedef struct {
    TcAnalysis *analysis;
    TcFrame *home;
    const GArray *bodies; /* TcStatements: the variables that these declare are local; or NULL */
    GPtrArray *uses;      /* TcUse, in order. Error branches and local storage are left out */
    GPtrArray *calls;     /* TcCall */
    GArray *escaping;     /* TcTerm: throws that nothing here catches, and what is not understood */
    GArray *statics; /* TcTerm: the TC_DECLARE of each static local that has an initial value */
    GPtrArray *frames;
    GPtrArray *locks;                      /* TcOccurrence of each acquisition */
    const TcNode *nested_lock, *directive; /* the second, one that threads; either may be NULL */
} TcUses;

/* Gives the routines that an indirect call was seen to reach, as an array for the caller to own. */
typedef GPtrArray *TcTargetFinder(const TcNode *call, gpointer data);

typedef struct {
    const TcRoutine *routine;
    TcStatements statements;
    const GArray *bodies;
    const TcSymbol *only;         /* if not NULL, other variables are left out */
    TcTargetFinder *find_targets; /* may be NULL */
    gpointer data;
} TcUseQuery;

TcUses *tc_uses_new(TcAnalysis *analysis, const TcUseQuery *query);
void tc_uses_free(TcUses *uses);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcUses, tc_uses_free)

static inline TcTerm tc_term_child(TcTerm term, guint index)
{
    return (TcTerm){term.node->children[index], term.frame};
}

/* Whether some frame on the way to it stands for several calls, whose arguments may differ. */
gboolean tc_term_is_shared(TcTerm term);

/* The node of the home routine that leads to this one. */
const TcNode *tc_term_origin(TcTerm term);

/* Whether two symbols, perhaps of different routines, share storage. */
gboolean tc_symbols_overlap(const TcSymbol *first, const TcSymbol *second);

static inline gboolean tc_path_is_indirect(const TcPath *path)
{
    return strchr(path->path, '*') != NULL;
}
