#include "annotate/preemption.h"

#include "annotate/clock.h"
#include "annotate/system.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <time.h>

enum {
    NOISE_NANOSECONDS = 5000,
    /* Reading the scheduler's statistics takes up to ten microseconds. */
    WORTH_READING_NANOSECONDS = 300000,
};

/* The time that the thread has waited on a run queue, or 0 if the kernel does not say. */
static uint64_t read_run_delay(void)
{
    char text[96] = "";
    int descriptor = tcr_open("/proc/thread-self/schedstat", O_RDONLY);
    if (descriptor >= 0) {
        tcr_read(descriptor, text, sizeof text - 1);
        tcr_close(descriptor);
    }
    char *second_field;
    strtoull(text, &second_field, 10);
    return strtoull(second_field, NULL, 10);
}

uint64_t tcr_preemption_since(struct tcr_preemption *last, uint32_t stops)
{
    /* First, because asking for its CPU time often ends a thread's turn, and that wait belongs to
     * what follows. */
    uint64_t wall = tcr_clock_nanoseconds();
    struct timespec used;
    if (clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used) != 0)
        return 0;
    uint64_t cpu = (uint64_t)used.tv_sec * 1000000000u + (uint64_t)used.tv_nsec;
    int64_t off_cpu = (int64_t)(wall - last->wall) - (int64_t)(cpu - last->cpu);
    last->wall = wall;
    last->cpu = cpu;
    struct rusage usage;
    if (off_cpu < NOISE_NANOSECONDS || getrusage(RUSAGE_THREAD, &usage) != 0)
        return 0;

    /* If it never blocked, all of that was taken from it, by this kernel or by a hypervisor. */
    bool blocked = usage.ru_nvcsw - stops > last->blocks;
    last->blocks = usage.ru_nvcsw - stops;
    if (off_cpu < WORTH_READING_NANOSECONDS) {
        last->unexplained += (uint64_t)off_cpu;
        return blocked ? 0 : (uint64_t)off_cpu;
    }
    uint64_t run_delay = read_run_delay();
    int64_t waited = (int64_t)(run_delay - last->run_delay) - (int64_t)last->unexplained;
    last->run_delay = run_delay;
    last->unexplained = 0;
    if (!blocked || waited > off_cpu)
        return (uint64_t)off_cpu;
    return waited > 0 && run_delay ? (uint64_t)waited : 0;
}
