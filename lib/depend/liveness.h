/* What becomes of a variable outside a construct. */
#pragma once

#include "lib/depend/context.h"

typedef struct {
    enum {
        TC_DEAD,
        TC_MAY_BE_READ, /* by the source, though the run saw no such read */
        TC_LIVE,
    } state;
    const TcNode *read; /* may be NULL */
} TcLiveness;

/* Of the value that the construct leaves. With `reads_first`, its own next instance reads that. */
TcLiveness tc_liveness_after(const TcSiteContext *context, const TcSubject *subject,
                             gboolean reads_first);

/* Where its address is kept, outside the construct; or NULL. */
const TcNode *tc_escape_of(const TcSiteContext *context, const TcSymbol *symbol);

/* As the first, for an array that others may reach too: behind a pointer, or given by a caller. It
 * is followed into the callers, and the run speaks for other ways to it. */
TcLiveness tc_liveness_behind(const TcSiteContext *context, const TcSubject *subject,
                              gboolean reads_first);

/* Whether anything may read the value that a statement leaves in a local. */
gboolean tc_is_read_after(TcAnalysis *analysis, const TcRoutine *routine, const TcSymbol *symbol,
                          const TcNode *statement);
