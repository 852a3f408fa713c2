/* usage: overhead CASE [COUNT [STEPS]]. Prints the nanoseconds that one repetition of the case
 * takes. */
#include <advisor-annotate.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define KEEP(value) __asm__ volatile("" : "+r"(value))

static long steps; /* of work in a task */

__attribute__((noinline)) static unsigned long work(unsigned long value)
{
    for (long k = 0; k < steps; k++) {
        value = value * value + 1;
        KEEP(value);
    }
    return value;
}

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return 1e9 * (double)time.tv_sec + (double)time.tv_nsec;
}

static void read_clock(long count)
{
    for (long i = 0; i < count; i++) {
#ifdef __x86_64__
        unsigned long ticks = __builtin_ia32_rdtsc();
#else
        unsigned long ticks;
        __asm__ volatile("mrs %0, cntvct_el0" : "=r"(ticks));
#endif
        KEEP(ticks);
    }
}

static void calls(long count)
{
    for (unsigned long value = 3; count--;)
        value = work(value);
}

static void empty_tasks(long count)
{
    ANNOTATE_SITE_BEGIN(empty_tasks);
    for (long i = 0; i < count; i++) {
        ANNOTATE_ITERATION_TASK(nothing);
        KEEP(i);
    }
    ANNOTATE_SITE_END();
}

static void empty_sites(long count)
{
    for (long i = 0; i < count; i++) {
        ANNOTATE_SITE_BEGIN(empty_sites);
        KEEP(i);
        ANNOTATE_SITE_END();
    }
}

static void tasks(long count)
{
    unsigned long value = 3;
    ANNOTATE_SITE_BEGIN(tasks);
    for (long i = 0; i < count; i++) {
        ANNOTATE_ITERATION_TASK(work);
        value = work(value);
    }
    ANNOTATE_SITE_END();
}

static void short_loops(long count)
{
    for (long i = 0; i < count; i += 16)
        tasks(16);
}

static void explicit_tasks(long count)
{
    unsigned long value = 3;
    ANNOTATE_SITE_BEGIN(explicit_tasks);
    for (long i = 0; i < count; i++) {
        ANNOTATE_TASK_BEGIN(work);
        value = work(value);
        ANNOTATE_TASK_END();
    }
    ANNOTATE_SITE_END();
}

static void locked_tasks(long count)
{
    unsigned long value = 3;
    ANNOTATE_SITE_BEGIN(locked_tasks);
    for (long i = 0; i < count; i++) {
        ANNOTATE_ITERATION_TASK(work);
        ANNOTATE_LOCK_ACQUIRE(0);
        value = work(value);
        ANNOTATE_LOCK_RELEASE(0);
    }
    ANNOTATE_SITE_END();
}

int main(int count, char **arguments)
{
    static const struct {
        const char *name;
        void (*run)(long);
    } cases[] = {{"clock", read_clock},
                 {"calls", calls},
                 {"empty-tasks", empty_tasks},
                 {"empty-sites", empty_sites},
                 {"tasks", tasks},
                 {"short-loops", short_loops},
                 {"explicit-tasks", explicit_tasks},
                 {"locked-tasks", locked_tasks}};
    long repetitions = count > 2 ? atol(arguments[2]) : 1000000;
    steps = count > 3 ? atol(arguments[3]) : 0;
    for (size_t i = 0; count > 1 && i < sizeof cases / sizeof *cases; i++) {
        if (strcmp(arguments[1], cases[i].name) == 0) {
            double start = now();
            cases[i].run(repetitions);
            printf("%f\n", (now() - start) / (double)repetitions);
            return 0;
        }
    }
    return 2;
}
