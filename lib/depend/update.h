/* Follows a loaded value through its statement, on every path, to see if that is a reduction's. */
#pragma once

#include "lib/binary/x86_function.h"
#include "lib/depend/value.h"

typedef struct {
    TcShape how;          /* TC_TANGLED unless the value reaches only its own store */
    gboolean is_used;     /* it does, but the statement uses the old or the new value as well */
    gboolean is_unsigned; /* it compares the value so */
    GArray *covered;    /* guint64: the statement's instructions that load or store the variable */
    GArray *step_loads; /* guint64: those that load what is added, for a sum */
    gint64 step;        /* what a sum adds, if that is a constant; else 0 */
} TcUpdate;

/* Release with tc_update_clear. */
TcUpdate tc_update_from(const TcFunction *function, const TcOperation *load);
void tc_update_clear(TcUpdate *update);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TcUpdate, tc_update_clear)

gboolean tc_update_covers(const TcUpdate *update, guint64 address);

/* Whether `branch`, later in the same test, holds the loaded value against one that is unrelated.
 */
gboolean tc_load_is_tested(const TcFunction *function, const TcOperation *load,
                           const TcOperation *branch);
