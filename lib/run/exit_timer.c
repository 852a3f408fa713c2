#include "lib/run/exit_timer.h"

#include <errno.h>
#include <sys/wait.h>

enum { STOP_MICROSECONDS = 1000 };

static gpointer await_exit(gpointer child)
{
    /* The sampler's stops show here too. */
    for (siginfo_t info; waitid(P_PID, GPOINTER_TO_INT(child), &info, WEXITED | WNOWAIT) == 0
                             ? info.si_code == CLD_TRAPPED
                             : errno == EINTR;)
        g_usleep(STOP_MICROSECONDS);
    return GSIZE_TO_POINTER(g_get_monotonic_time());
}

GThread *tc_exit_timer_start(GPid child)
{
    return g_thread_try_new("exit-timer", await_exit, GINT_TO_POINTER(child), NULL);
}

guint64 tc_exit_timer_finish(GThread *timer)
{
    return 1000 * (guint64)GPOINTER_TO_SIZE(g_thread_join(timer));
}
