/* The simulated threads that have something to do, earliest first; on a tie, the lower number. */
#pragma once

#include <glib.h>

typedef struct {
    double time;
    guint thread;
} TcReadyThread;

typedef struct {
    TcReadyThread *heap; /* room for one for each thread */
    guint count;
} TcReadyQueue;

static inline gboolean tc_is_earlier(TcReadyThread first, TcReadyThread second)
{
    return first.time < second.time || (first.time == second.time && first.thread < second.thread);
}

static inline void tc_ready_queue_add(TcReadyQueue *ready, guint thread, double time)
{
    TcReadyThread added = {time, thread};
    guint at = ready->count++;
    for (; at && tc_is_earlier(added, ready->heap[(at - 1) / 2]); at = (at - 1) / 2)
        ready->heap[at] = ready->heap[(at - 1) / 2];
    ready->heap[at] = added;
}

static inline TcReadyThread tc_ready_queue_take(TcReadyQueue *ready)
{
    TcReadyThread *heap = ready->heap, first = heap[0], last = heap[--ready->count];
    guint at = 0;
    for (guint child; (child = 2 * at + 1) < ready->count; at = child) {
        child += child + 1 < ready->count && tc_is_earlier(heap[child + 1], heap[child]);
        if (!tc_is_earlier(heap[child], last))
            break;
        heap[at] = heap[child];
    }
    heap[at] = last;
    return first;
}
