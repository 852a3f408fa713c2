/* The locks that any range of a loop's tasks take. */
#pragma once

#include "lib/model/locks.h"

typedef struct {
    TcLockTable *table;
    GArray *stretches, *uses;
} TcLoopLocks;

TcLoopLocks *tc_loop_locks_new(const TcTaskTree *tree);
void tc_loop_locks_free(TcLoopLocks *locks);

/* Adds the loop's next tasks. Sites nested in them run serially, so their locks are the tasks'. */
void tc_loop_locks_append(TcLoopLocks *locks, const TcTaskTree *tree, const TcItem *top);

/* Both are about tasks [first, end). */
void tc_loop_locks_uses(const TcLoopLocks *locks, guint64 first, guint64 end, TcLockUses *step);

/* A lock that is held at `place`, from 0 to 1, in the tasks' time under locks of this nesting. */
guint32 tc_loop_locks_pick(const TcLoopLocks *locks, guint64 first, guint64 end, guint nesting,
                           double place, double chance);
