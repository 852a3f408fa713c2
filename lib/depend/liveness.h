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
