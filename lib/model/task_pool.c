#include "lib/model/task_pool.h"

enum {
    LIBGOMP_TASKS_PER_THREAD = 64, /* GOMP_task defers no task beyond this many in the team */
    LIBOMP_DEQUE_SIZE = 256,       /* nor does libomp when the thread's deque is full */
};

typedef struct {
    guint older, newer;
} Link;

typedef struct {
    guint oldest, newest, count;
} List;

/* Lists are threaded through one link for each routine; 0, the root, ends them. */
struct TcTaskPool {
    const TcTaskBody *routines;
    TcRuntime runtime;
    guint threads, queued, unfinished;
    List *queues, *siblings; /* by thread, and by joining routine */
    Link *queue_links, *sibling_links;
    guint *victims;
};

static void append(List *list, Link *links, guint task)
{
    links[task] = (Link){list->newest, 0};
    *(list->count++ ? &links[list->newest].newer : &list->oldest) = task;
    list->newest = task;
}

static void detach(List *list, Link *links, guint task)
{
    Link link = links[task];
    *(link.older ? &links[link.older].newer : &list->oldest) = link.newer;
    *(link.newer ? &links[link.newer].older : &list->newest) = link.older;
    list->count--;
}

TcTaskPool *tc_task_pool_new(const TcTaskGraph *graph, TcRuntime runtime, guint threads)
{
    guint count = graph->routines->len;
    TcTaskPool *pool = g_new(TcTaskPool, 1);
    *pool = (TcTaskPool){.routines = (const TcTaskBody *)graph->routines->data,
                         .runtime = runtime,
                         .threads = threads,
                         .queues = g_new0(List, threads),
                         .siblings = g_new0(List, count),
                         .queue_links = g_new0(Link, count),
                         .sibling_links = g_new0(Link, count),
                         .victims = g_new0(guint, threads)};
    return pool;
}

void tc_task_pool_free(TcTaskPool *pool)
{
    g_free(pool->queues);
    g_free(pool->siblings);
    g_free(pool->queue_links);
    g_free(pool->sibling_links);
    g_free(pool->victims);
    g_free(pool);
}

gboolean tc_task_pool_offer(TcTaskPool *pool, guint thread, guint task)
{
    gboolean one_queue = pool->runtime == TC_LIBGOMP;
    List *queue = &pool->queues[one_queue ? 0 : thread];
    if (one_queue ? pool->unfinished > LIBGOMP_TASKS_PER_THREAD * pool->threads
                  : queue->count >= LIBOMP_DEQUE_SIZE)
        return FALSE;
    append(queue, pool->queue_links, task);
    append(&pool->siblings[pool->routines[task].join], pool->sibling_links, task);
    pool->queued++;
    pool->unfinished++;
    return TRUE;
}

gboolean tc_task_pool_may_run(const TcTaskPool *pool, guint waiting, guint task)
{
    if (waiting == TC_NO_ROUTINE || pool->routines[task].join == waiting)
        return TRUE;
    const TcTaskBody *blocked = &pool->routines[waiting];
    double middle = (pool->routines[task].task_start + pool->routines[task].task_end) / 2;
    return pool->runtime == TC_LIBOMP && blocked->task_start <= middle &&
           middle <= blocked->task_end;
}

static guint remove_task(TcTaskPool *pool, List *queue, guint task)
{
    detach(queue, pool->queue_links, task);
    detach(&pool->siblings[pool->routines[task].join], pool->sibling_links, task);
    pool->queued--;
    return task;
}

guint tc_task_pool_take(TcTaskPool *pool, guint thread, guint waiting, gboolean *shared)
{
    *shared = TRUE;
    if (pool->runtime == TC_LIBGOMP) {
        guint task =
            waiting == TC_NO_ROUTINE ? pool->queues->oldest : pool->siblings[waiting].newest;
        return task ? remove_task(pool, pool->queues, task) : TC_NO_ROUTINE;
    }
    List *own = &pool->queues[thread];
    if (own->count && tc_task_pool_may_run(pool, waiting, own->newest)) {
        *shared = FALSE;
        return remove_task(pool, own, own->newest);
    }
    for (guint i = 0; pool->queued && i < pool->threads; i++) {
        guint victim = (pool->victims[thread] + i) % pool->threads;
        List *queue = &pool->queues[victim];
        if (queue->count && tc_task_pool_may_run(pool, waiting, queue->oldest)) {
            pool->victims[thread] = victim;
            return remove_task(pool, queue, queue->oldest);
        }
    }
    return TC_NO_ROUTINE;
}

void tc_task_pool_retire(TcTaskPool *pool)
{
    pool->unfinished--;
}
