/* A site's runs of bytes, gathered by the variable or other thing that they belong to. */
#pragma once

#include "lib/depend/variable_lookup.h"

typedef enum {
    TC_OBSERVED_VARIABLE,
    TC_OBSERVED_TEMPORARY, /* the compiler's, in the frame of a function that has tasks */
    TC_OBSERVED_LIBRARY,   /* state that only a library touches */
    TC_OBSERVED_HARMLESS,  /* such state, where threads do no harm */
    TC_OBSERVED_OUTPUT,
    TC_OBSERVED_INPUT,
    TC_OBSERVED_FILE,
    TC_OBSERVED_UNNAMED,
} TcObservedKind;

typedef struct {
    TcObservedKind kind;
    char *name;
    TcVariableMatch match;
    const TcRegion *region;
    guint use, conflict_use; /* enum check_use, of all its runs and of those with conflicts */
    guint hint;              /* the kind of a _USES annotation, or 0 */
    gboolean is_read_after, may_be_unwatched;
    GPtrArray *pieces;             /* TcRun */
    GPtrArray *chains, *conflicts; /* TcCallChain and TcConflict */
    GHashTable *members;           /* the set of both */
} TcObserved;

/* One with no pieces yet, which takes its kind and its match from `like` and will not own them. */
TcObserved *tc_observed_new(const TcObserved *like, const char *name);
void tc_observed_add(TcObserved *observed, const TcCheckedSite *site, TcRun *piece);
void tc_observed_free(TcObserved *observed);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcObserved, tc_observed_free)

/* With `only_exact`, what the tool could not record exactly is left out. The caller owns the array,
 * which owns the TcObserved. */
GPtrArray *tc_observed_in(const TcHome *home, gboolean only_exact);
