/* The locks of one instance, numbered from 0, and a guess at those that it had no room to name. */
#pragma once

#include "lib/trace/tree.h"

/* In place of a lock's number: one that no other task takes. */
#define TC_UNSHARED_LOCK (TRACE_SCATTERED_LOCK - 1)

enum { TC_COMMON_LOCKS = 4 }; /* at most so many are marked `is_common` */

typedef struct {
    guint count;
    /* One for each of the tree's. `lock` is a number or TRACE_SCATTERED_LOCK, and one that has
     * joined the scattered locks has no acquisitions. */
    TcLockUse *uses;
    GArray *scattered[TRACE_NESTINGS]; /* which locks those are, in proportion to their time */
    double busiest_seconds;            /* for which one lock is held */
} TcLockTable;

TcLockTable *tc_lock_table_new(const TcTaskTree *tree);
void tc_lock_table_free(TcLockTable *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcLockTable, tc_lock_table_free)

/* A fixed draw from 0 to 1 for each seed. */
static inline double tc_lock_chance(guint64 seed, guint64 index)
{
    return trace_check(seed, index) * 0x1p-32;
}

/* One of the scattered locks, or TC_UNSHARED_LOCK. */
guint32 tc_lock_table_draw(const TcLockTable *table, guint nesting, double chance);

/* The lock of one of the `uses` with this nesting that are not common, in proportion to their time.
 */
guint32 tc_lock_table_pick(const TcLockTable *table, const TcLockUse *uses, guint count,
                           guint nesting, double chance);
