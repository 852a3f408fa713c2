/* The simulated threads that have something to do, earliest first; on a tie, the lower number. */
#pragma once

#include <glib.h>

typedef struct {
    double time;
    guint thread;
} TcAppointment;

typedef struct {
    TcAppointment *heap; /* room for one for each thread */
    guint count;
} TcAgenda;

static inline gboolean tc_is_earlier(TcAppointment first, TcAppointment second)
{
    return first.time < second.time || (first.time == second.time && first.thread < second.thread);
}

static inline void tc_agenda_add(TcAgenda *agenda, guint thread, double time)
{
    TcAppointment added = {time, thread};
    guint at = agenda->count++;
    for (; at && tc_is_earlier(added, agenda->heap[(at - 1) / 2]); at = (at - 1) / 2)
        agenda->heap[at] = agenda->heap[(at - 1) / 2];
    agenda->heap[at] = added;
}

static inline TcAppointment tc_agenda_take(TcAgenda *agenda)
{
    TcAppointment *heap = agenda->heap, first = heap[0], last = heap[--agenda->count];
    guint at = 0;
    for (guint child; (child = 2 * at + 1) < agenda->count; at = child) {
        child += child + 1 < agenda->count && tc_is_earlier(heap[child + 1], heap[child]);
        if (!tc_is_earlier(heap[child], last))
            break;
        heap[at] = heap[child];
    }
    heap[at] = last;
    return first;
}
