/* Whether a variable can be read before it is written, over all paths through some statements and
 * the routines that they call. */
#pragma once

#include "lib/depend/uses.h"

typedef struct TcDataFlow TcDataFlow;

/* `variable_uses` are some of `uses`. With `is_lenient`, a write to any part counts as one of the
 * whole, and every loop is taken to run: that is the most that can be said of an array. */
TcDataFlow *tc_data_flow_new(TcUses *uses, const GPtrArray *variable_uses, gboolean is_lenient);
void tc_data_flow_free(TcDataFlow *data_flow);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcDataFlow, tc_data_flow_free)

typedef struct {
    const TcUse *read; /* one that can come before any write, or NULL */
    gboolean may_skip; /* the end can be reached with no write */
    gboolean may_write;
    gboolean reads_unset; /* a read comes first only where no iteration writes */
    gboolean meets_barrier;
} TcExposure;

/* Whether an expression of the home routine has one value in all iterations. */
typedef gboolean TcInvariantTest(TcTerm term, gconstpointer data);

/* Of one iteration. Branches on the same condition are known to go the same way. */
TcExposure tc_exposure_in(TcDataFlow *data_flow, TcStatements body, TcInvariantTest *is_invariant,
                          gconstpointer data);

/* From a step of the home routine to its end, not passing `barrier`, which may be NULL. */
TcExposure tc_exposure_from(TcDataFlow *data_flow, guint step, const TcNode *barrier);
