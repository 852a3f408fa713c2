#include "advisor/progress.h"

#include <glib.h>
#include <stdio.h>
#include <unistd.h>

enum { INTERVAL_MICROSECONDS = 500000 };

static GThread *thread;
static GAsyncQueue *ended;

static gpointer show(gpointer step)
{
    int width = 0;
    for (int intervals = 1; !g_async_queue_timeout_pop(ended, INTERVAL_MICROSECONDS); intervals++)
        width = fprintf(stderr, "\rthreadcast: %s (%d s)", (const char *)step, intervals / 2);
    if (width > 0)
        fprintf(stderr, "\r%*s\r", width, "");
    return NULL;
}

void tc_progress(const char *step)
{
    if (thread) {
        g_async_queue_push(ended, ended);
        g_thread_join(g_steal_pointer(&thread));
        g_async_queue_unref(ended);
    }
    if (!step || !isatty(STDERR_FILENO))
        return;
    ended = g_async_queue_new();
    thread = g_thread_new("progress", show, (gpointer)step);
}
