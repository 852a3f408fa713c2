/* Where, in a stretch of work that is replayed as one step, each lock is held. */
#pragma once

#include "lib/model/lock_table.h"

enum { TC_STEP_LOCKS = TC_COMMON_LOCKS + TRACE_NESTINGS, TC_STEP_HOLDS = 256 };

/* In place of a lock's number: any of the step's locks that is not common. */
#define TC_MIXED_LOCKS (TC_UNSHARED_LOCK - 1)

/* Start with it zeroed. */
typedef struct {
    TcLockUse uses[TC_STEP_LOCKS];
    guint count;
    gboolean is_mixed;
} TcLockUses;

/* One event, which may stand for several acquisitions in a row. */
typedef struct {
    double start, seconds; /* within the step's work */
    double acquisitions;
    guint32 lock;
    guint8 nesting, is_drawn;
    guint16 inside; /* how many of the next holds are taken while this one is held */
} TcHold;

/* Adds the part of an item's `uses` that falls between two shares of its tasks. When there are too
 * many locks, all but the common ones become TC_MIXED_LOCKS. */
void tc_lock_uses_add(TcLockUses *step, const TcLockUse *uses, guint count, double from, double to);

/* Lays out, in order, the holds of a step that does `seconds` of work for `tasks` tasks. A step of
 * several tasks behaves as one task magnified. Each lock gets at most `most` holds. The caller
 * chooses a lock for each that is TC_MIXED_LOCKS or TRACE_SCATTERED_LOCK. */
guint tc_holds_plan(const TcLockUses *step, double seconds, double tasks, guint most,
                    TcHold *holds);
