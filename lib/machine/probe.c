/* Times the OpenMP runtime that it is run with. This is a program of its own, so that threadcast
 * needs no OpenMP runtime itself and can try each in turn.
 *
 * usage: threadcast-probe SECONDS PROCESSOR...
 * Prints the runtime's name, then the fields of TcCosts for teams of 1, 2, 4 and so on, up to a
 * thread on each processor. */
#include "lib/machine/probe.h"

#include <dlfcn.h>
#include <math.h>
#include <omp.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum {
    LINE_DOUBLES = 16, /* two cache lines, since neighbours are fetched in pairs */
    REGIONS = 50,
    STEPS_PER_REGION =
        256,      /* a fraction of a microsecond: regions this short are the ones at stake */
    EVENTS = 400, /* chunks, tasks or locks for each thread */
    STEPS_PER_EVENT = 32,
};

static int team;
static double *results;
static double slice;       /* seconds for one measurement */
static double worst_doubt; /* the widest ratio of a measurement's upper and lower tenths */

static double seconds_of(clockid_t clock)
{
    struct timespec used;
    clock_gettime(clock, &used);
    return (double)used.tv_sec + 1e-9 * (double)used.tv_nsec;
}

__attribute__((noinline)) static double work(double value, int steps)
{
    for (int k = 0; k < steps; k++)
        value = value * 0.999 + 1;
    return value;
}

/* As users write it: arguments shared through the caller's frame, and a result for each iteration.
 */
static void regions(int parallel)
{
    for (int region = 0; region < REGIONS; region++) {
        if (!parallel) {
            results[0] = work(results[0] + region, STEPS_PER_REGION);
            continue;
        }
#pragma omp parallel for schedule(runtime) num_threads(team)
        for (int i = 0; i < team; i++)
            results[i * LINE_DOUBLES] = work(results[i * LINE_DOUBLES] + region, STEPS_PER_REGION);
    }
}

static void step_on(int steps)
{
    double *own = &results[omp_get_thread_num() * LINE_DOUBLES];
    *own = work(*own, steps);
}

static void chunks(int dynamic, int steps)
{
    if (dynamic) { /* NOLINT(bugprone-branch-clone): the directives differ */
#pragma omp parallel for schedule(monotonic : dynamic) num_threads(team)
        for (int i = 0; i < EVENTS * team; i++)
            results[i * LINE_DOUBLES] = work(i, steps);
    } else {
#pragma omp parallel for schedule(static) num_threads(team)
        for (int i = 0; i < EVENTS * team; i++)
            results[i * LINE_DOUBLES] = work(i, steps);
    }
}

/* libomp's description of a place in the source, as clang fills it in without -g. */
static const struct {
    int reserved_1, flags, reserved_2, reserved_3;
    const char *source;
} place = {.flags = 2, .source = ";unknown;unknown;0;0;;"};

static int (*thread_number)(const void *place);
static void (*start_loop)(const void *place, int thread, int schedule, int first, int last,
                          int step, int chunk);
static int (*next_chunk)(const void *place, int thread, int *is_last, int *first, int *last,
                         int *step);

static int find_libomp_entries(void)
{
    thread_number = (__typeof__(thread_number))dlsym(RTLD_DEFAULT, "__kmpc_global_thread_num");
    start_loop = (__typeof__(start_loop))dlsym(RTLD_DEFAULT, "__kmpc_dispatch_init_4");
    next_chunk = (__typeof__(next_chunk))dlsym(RTLD_DEFAULT, "__kmpc_dispatch_next_4");
    return thread_number && start_loop && next_chunk;
}

/* The calls that clang makes of schedule(dynamic). libomp answers them with a block of chunks for
 * each thread, and stealing; it answers gcc's with a shared counter. */
static void own_chunks(int dynamic)
{
    enum { NONMONOTONIC_DYNAMIC = 1 << 30 | 35 }; /* from libomp's enum sched_type */
    if (!dynamic) {
        chunks(0, STEPS_PER_EVENT);
        return;
    }
#pragma omp parallel num_threads(team)
    {
        int thread = thread_number(&place), is_last, first, last, step;
        start_loop(&place, thread, NONMONOTONIC_DYNAMIC, 0, EVENTS * team - 1, 1, 1);
        while (next_chunk(&place, thread, &is_last, &first, &last, &step))
            for (int i = first; i <= last; i++)
                results[i * LINE_DOUBLES] = work(i, STEPS_PER_EVENT);
    }
}

/* Each thread waits for the counter to come to it, but none has to queue for it. */
static void spaced_chunks(int dynamic)
{
    chunks(dynamic, STEPS_PER_REGION * team / 2);
}

/* All the time goes in queueing. */
static void crowded_chunks(int dynamic)
{
    chunks(dynamic, 0);
}

/* Each thread makes and waits for pairs of tasks, as a recursion does. */
static void tasks(int deferred)
{
#pragma omp parallel num_threads(team)
    for (int i = 0; i < EVENTS; i += 2) {
        for (int half = 0; half < 2 && !deferred; half++)
            step_on(STEPS_PER_EVENT);
        for (int half = 0; half < 2 && deferred; half++) {
#pragma omp task
            step_on(STEPS_PER_EVENT);
        }
        if (deferred) {
#pragma omp taskwait
        }
    }
}

static void locks(int locked)
{
    static volatile double shared;
#pragma omp parallel num_threads(team)
    for (int i = 0; i < EVENTS; i++) {
        step_on(STEPS_PER_EVENT);
        if (locked) {
#pragma omp critical
            shared = shared + 1;
        }
    }
}

/* With no work between them, behind which they could hide. */
static void atomics(int atomic)
{
#pragma omp parallel num_threads(team)
    {
        volatile double *own = &results[omp_get_thread_num() * LINE_DOUBLES];
        for (int i = 0; i < EVENTS && !atomic; i++)
            own[i % (LINE_DOUBLES / 2)] += 1;
        for (int i = 0; i < EVENTS && atomic; i++) {
#pragma omp atomic
            own[i % (LINE_DOUBLES / 2)] += 1;
        }
    }
}

static int rising(const void *first, const void *second)
{
    double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

void sort_rising(double *values, int count)
{
    qsort(values, count, sizeof *values, rising);
}

static double timed(void (*run)(int), int argument)
{
    double start = seconds_of(CLOCK_MONOTONIC);
    run(argument);
    return seconds_of(CLOCK_MONOTONIC) - start;
}

typedef struct {
    double extra, whole; /* for one event */
} Cost;

/* The median of what `run(1)` takes beyond `run(0)`. */
static Cost cost_of(void (*run)(int), int events)
{
    double extra[MOST_TRIALS], whole[MOST_TRIALS], deadline = seconds_of(CLOCK_MONOTONIC) + slice;
    int count = 0;
    run(1);
    do {
        double without = timed(run, 0);
        whole[count] = timed(run, 1);
        extra[count] = whole[count] - without;
    } while (++count < MOST_TRIALS && seconds_of(CLOCK_MONOTONIC) < deadline);
    sort_rising(extra, count);
    sort_rising(whole, count);
    worst_doubt = fmax(worst_doubt, whole[count * 9 / 10] / whole[count / 10]);
    return (Cost){fmax(extra[count / 2], 0) / events, whole[count / 2] / events};
}

static void one_region(int unused)
{
#pragma omp parallel num_threads(team)
    step_on(unused);
}

/* Works alone, as a program does between sites, and returns the CPU time that one idle worker
 * spent. */
static double work_alone(double seconds)
{
    double others = seconds_of(CLOCK_PROCESS_CPUTIME_ID) - seconds_of(CLOCK_THREAD_CPUTIME_ID);
    for (double until = seconds_of(CLOCK_MONOTONIC) + seconds; seconds_of(CLOCK_MONOTONIC) < until;)
        continue;
    return (seconds_of(CLOCK_PROCESS_CPUTIME_ID) - seconds_of(CLOCK_THREAD_CPUTIME_ID) - others) /
           (team - 1);
}

/* libomp can be asked how long it spins, and told to stop; libgomp has to be watched. */
static void measure_sleep(double *spin, double *wake)
{
    int (*get_blocktime)(void) = (int (*)(void))dlsym(RTLD_DEFAULT, "kmp_get_blocktime");
    void (*set_blocktime)(int) = (void (*)(int))dlsym(RTLD_DEFAULT, "kmp_set_blocktime");
    double gap = 5e-3, trials[MOST_TRIALS];
    if (get_blocktime) {
        *spin = 1e-3 * get_blocktime();
        set_blocktime(0);
        one_region(0);
    } else {
        for (gap = 4e-3; (*spin = work_alone(gap)) > 0.6 * gap && gap < 30e-3; gap *= 2)
            one_region(0);
        gap = *spin + 5e-3;
    }
    int count = 0;
    double deadline = seconds_of(CLOCK_MONOTONIC) + 4 * slice;
    do {
        one_region(0);
        work_alone(gap);
        trials[count] = timed(one_region, 0);
    } while (++count < MOST_TRIALS && seconds_of(CLOCK_MONOTONIC) < deadline);
    sort_rising(trials, count);
    /* Slow wake-ups are common enough to count. Only the slowest is left out, as a possible
     * accident. */
    count -= count > 2;
    for (int i = 0; i < count; i++)
        *wake += trials[i] / count;
    if (get_blocktime)
        set_blocktime((int)lround(*spin * 1e3));
}

/* Where threads take turns, the model charges a shared cost to each, or all their turns to every
 * one if that is more. This is its inverse. */
static double shared_part(Cost cost, double alone)
{
    return fmax(fmin(cost.extra - alone, cost.whole / team), 0);
}

static void *do_nothing(void *unused)
{
    return unused;
}

/* What its creator spends on one new thread. */
static double thread_creation(void)
{
    enum { THREADS = 16 };
    pthread_t threads[THREADS];
    int created = 0;
    double start = seconds_of(CLOCK_MONOTONIC);
    while (created < THREADS && pthread_create(&threads[created], NULL, do_nothing, NULL) == 0)
        created++;
    double each = (seconds_of(CLOCK_MONOTONIC) - start) / THREADS;
    while (created)
        pthread_join(threads[--created], NULL);
    return each;
}

static void bind_team(char **processors)
{
#pragma omp parallel num_threads(team)
    {
        cpu_set_t only;
        CPU_ZERO(&only);
        CPU_SET(atoi(processors[omp_get_thread_num()]), &only);
        sched_setaffinity(0, sizeof only, &only);
    }
}

int main(int count, char **arguments)
{
    int cores = count - 2;
    if (cores < 2 || !(results = calloc((size_t)cores * EVENTS * LINE_DOUBLES, sizeof *results)))
        return 2;
    slice = atof(arguments[1]) / (10 * (ceil(log2(cores)) + 1));
    omp_set_schedule(omp_sched_static, 0);
    int is_libomp = find_libomp_entries();
    puts(is_libomp ? "libomp" : "libgomp");

    time_alone(slice / 4);
    double creation = thread_creation(), task = 0, lock = 0, atomic = 0;
    team = cores;
    one_region(0); /* before any binding, which new threads would inherit */
    for (team = 1; team <= cores; team = team < cores && 2 * team > cores ? cores : 2 * team) {
        double spin = 0, wake = 0;
        worst_doubt = 1;
        bind_team(arguments + 2);
        Cost region = cost_of(regions, REGIONS), dealt = cost_of(spaced_chunks, EVENTS);
        double queued =
            team > 1 ? fmin(cost_of(crowded_chunks, EVENTS).extra / team, dealt.extra) : 0;
        double own = is_libomp ? cost_of(own_chunks, EVENTS).extra : 0;
        Cost spawned = cost_of(tasks, EVENTS), locked = cost_of(locks, EVENTS);
        if (team == 1) {
            task = spawned.extra, lock = locked.extra, atomic = cost_of(atomics, EVENTS).extra;
        } else {
            measure_sleep(&spin, &wake);
        }
        printf("%d %g %g %g %g %g %g %g %g %g %g %g %g %g", team, region.extra, wake,
               creation * (team - 1), spin, dealt.extra - queued, queued, task,
               shared_part(spawned, task), lock, shared_part(locked, lock), worst_doubt, own,
               atomic);
        print_contention(team, slice / 4);
        putchar('\n');
    }
    return 0;
}
