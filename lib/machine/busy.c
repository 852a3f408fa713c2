#include "lib/machine/busy.h"

#include "lib/machine/load.h"
#include "lib/machine/topology.h"

#include <sched.h>
#include <time.h>

static const double busy_check_seconds = 0.06;

/* A thread that gets less of its core than this is sharing it. */
static const double quiet_share = 0.8;

static double thread_seconds(void)
{
    struct timespec used;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return (double)used.tv_sec + 1e-9 * (double)used.tv_nsec;
}

static gpointer spin(gpointer processor)
{
    cpu_set_t only;
    CPU_ZERO(&only);
    CPU_SET(*(const guint *)processor, &only);
    sched_setaffinity(0, sizeof only, &only);
    double start = tc_seconds_now(), used = thread_seconds(), now;
    while ((now = tc_seconds_now()) < start + busy_check_seconds)
        continue;
    return GINT_TO_POINTER(thread_seconds() - used < quiet_share * (now - start));
}

static gboolean is_busy(const GArray *processors)
{
    g_autoptr(GPtrArray) threads = g_ptr_array_new();
    for (guint i = 0; i < processors->len; i++)
        g_ptr_array_add(threads, g_thread_new("spin", spin, &g_array_index(processors, guint, i)));
    gboolean busy = FALSE;
    for (guint i = 0; i < threads->len; i++)
        busy |= GPOINTER_TO_INT(g_thread_join(threads->pdata[i]));
    return busy;
}

gboolean tc_machine_is_busy(void)
{
    g_auto(TcTopology) topology = {0};
    g_autoptr(GArray) processors = g_array_new(FALSE, FALSE, sizeof(guint));
    tc_topology_read(&topology, processors);
    /* One passing process does not make a machine busy. */
    for (int attempt = 0; attempt < 2; attempt++)
        if (!is_busy(processors))
            return FALSE;
    return TRUE;
}
