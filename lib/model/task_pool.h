/* The tasks that are ready to run, kept as each runtime keeps them.
 *
 * libgomp has one queue, and a thread that waits for a site runs only that site's tasks, newest
 * first. libomp gives each thread a deque; a thread with none left steals the oldest of another's,
 * and while it waits only one that descends from the task that it is in. */
#pragma once

#include "lib/model/task_graph.h"

#define TC_NO_ROUTINE G_MAXUINT

typedef struct TcTaskPool TcTaskPool;

TcTaskPool *tc_task_pool_new(const TcTaskGraph *graph, TcRuntime runtime, guint threads);
void tc_task_pool_free(TcTaskPool *pool);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcTaskPool, tc_task_pool_free)

/* False if too many are queued, and the thread must run the task at once. */
gboolean tc_task_pool_offer(TcTaskPool *pool, guint thread, guint task);

/* `waiting` is the routine that the thread is blocked in, or TC_NO_ROUTINE. Returns TC_NO_ROUTINE
 * if there is nothing that it may run. Sets `shared` if the task came from a shared place. */
guint tc_task_pool_take(TcTaskPool *pool, guint thread, guint waiting, gboolean *shared);

gboolean tc_task_pool_may_run(const TcTaskPool *pool, guint waiting, guint task);

/* Call when a task that was taken has finished. */
void tc_task_pool_retire(TcTaskPool *pool);
