/* Which variable lies at an address: directly, or as the dummy argument, reference, allocatable or
 * automatic array by which the site knows it. */
#pragma once

#include "lib/depend/evidence.h"

/* The compiled function that holds a site's tasks. */
typedef struct {
    const TcCheckedSite *site;
    const TcFunction *function;
    TcCodePlace task;
    guint first_line, last_line; /* of the code that the tasks run there, or 0 */
    gboolean grows_stack;        /* outside that code, by an amount known only at run time */
} TcHome;

typedef struct {
    const TcVariable *variable;   /* NULL if there is none */
    const TcVariable *underlying; /* the one that is declared there, or NULL */
    const TcVariable *pointer;    /* one that the site can see and that points into it, or NULL */
    gint64 low, high;             /* the same holds for all these offsets */
    gboolean is_handle;           /* these bytes are its address or its descriptor, not its value */
    gboolean is_ambiguous;        /* the site has another name for it too */
} TcVariableMatch;

typedef struct TcVariableLookup TcVariableLookup;

TcVariableLookup *tc_variable_lookup_new(const TcHome *home);
void tc_variable_lookup_free(TcVariableLookup *lookup);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcVariableLookup, tc_variable_lookup_free)

/* `user` is code that touches it, or NULL; routines may each have their own name for COMMON. */
TcVariableMatch tc_variable_lookup_at(const TcVariableLookup *lookup, const TcRegion *region,
                                      gint64 offset, const TcFunction *user);
