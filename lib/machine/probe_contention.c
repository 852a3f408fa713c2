/* Times the threads of a team as they get in each other's way. */
#include "lib/machine/probe.h"

#include <math.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

/* Each trial takes some tens of microseconds, beside which entering a region is little. */
enum {
    LINE_DOUBLES = 8,
    PAGE_BYTES = 4096,
    WRITES = 16384,
    BLOCKS = 1024,
    PAGES = 128,
    PAGES_PER_MAPPING = 32, /* the smallest block for which glibc makes one */
    MOVED_LINES = 2048,     /* they fit in the cache of one core */
    MOVES = 4,
    SWEPT_LINES = 512,
    TURNS = 256,
};

static _Alignas(PAGE_BYTES) double moved[MOVED_LINES * LINE_DOUBLES];
static char *fresh;

/* Two threads to a line, as where their chunks meet. */
static volatile double *beside_another(int thread)
{
    return &moved[(thread / 2 * 2 * LINE_DOUBLES + thread % 2) % (MOVED_LINES * LINE_DOUBLES)];
}

static void update_beside(int thread)
{
    volatile double *own = beside_another(thread);
    for (int i = 0; i < WRITES; i++)
        *own += 1;
}

/* A processor goes on past a store, where it would have to wait for a load. */
static void store_beside(int thread)
{
    volatile double *own = beside_another(thread);
    double sum = 0;
    for (int i = 0; i < WRITES; i++)
        *own = sum += 1;
}

static void sweep_beside(int thread)
{
    volatile double *column = &moved[thread % LINE_DOUBLES];
    for (int i = 0; i < WRITES; i++)
        column[i % SWEPT_LINES * LINE_DOUBLES] += 1;
}

static void take_turns(int thread)
{
    (void)thread;
#pragma omp for ordered schedule(static, 1)
    for (int i = 0; i < TURNS; i++) {
#pragma omp ordered
        moved[0] += 1;
    }
}

/* Half are too large for glibc to keep for each thread. */
static void allocate(int thread)
{
    (void)thread;
    for (int i = 0; i < BLOCKS; i++) {
        void *volatile block = malloc(i % 2 ? 100 : 2000);
        free(block);
    }
}

static void touch(volatile char *memory, int pages)
{
    for (int page = 0; memory != MAP_FAILED && page < pages; page++)
        memory[(size_t)page * PAGE_BYTES] = 1;
}

static char *map(size_t pages)
{
    return mmap(NULL, pages * PAGE_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1,
                0);
}

static void fault(int thread)
{
    touch(fresh == MAP_FAILED ? fresh : fresh + (size_t)thread * PAGES * PAGE_BYTES, PAGES);
}

static void remap(int thread)
{
    (void)thread;
    for (int i = 0; i < PAGES / PAGES_PER_MAPPING; i++) {
        char *memory = map(PAGES_PER_MAPPING);
        touch(memory, PAGES_PER_MAPPING);
        munmap(memory, (size_t)PAGES_PER_MAPPING * PAGE_BYTES);
    }
}

__attribute__((noinline)) static void update(int first, int end)
{
    for (int i = first * LINE_DOUBLES; i < end * LINE_DOUBLES; i++)
        moved[i] += 1;
}

/* Alone, it updates all the lines twice. In a team, the second pass is shared out. */
static void move_lines(int team)
{
    for (int move = 0; move < MOVES; move++) {
        update(0, MOVED_LINES);
#pragma omp parallel for schedule(static) num_threads(team)
        for (int part = 0; part < team; part++)
            update(part * MOVED_LINES / team, (part + 1) * MOVED_LINES / team);
    }
}

static struct {
    void (*run)(int thread);
    double alone;
} kinds[] = {{update_beside, 0}, {store_beside, 0}, {sweep_beside, 0}, {allocate, 0}, {fault, 0}};

static double moving_alone, remapping_alone;

static double median_seconds(void (*run)(int), int team, double seconds)
{
    double trials[MOST_TRIALS], deadline = omp_get_wtime() + seconds;
    int count = 0;
    do {
        fresh = run == fault ? map((size_t)team * PAGES) : MAP_FAILED;
        double start = omp_get_wtime();
        if (run == move_lines) {
            run(team);
        } else {
#pragma omp parallel num_threads(team)
            run(omp_get_thread_num());
        }
        trials[count] = omp_get_wtime() - start;
        if (fresh != MAP_FAILED)
            munmap(fresh, (size_t)team * PAGES * PAGE_BYTES);
    } while (++count < MOST_TRIALS && (count < 3 || omp_get_wtime() < deadline));
    sort_rising(trials, count);
    return trials[count / 2];
}

void time_alone(double seconds)
{
    remapping_alone = median_seconds(remap, 1, seconds);
    moving_alone = median_seconds(move_lines, 1, seconds);
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++)
        kinds[i].alone = median_seconds(kinds[i].run, 1, seconds);
}

static double excess(void (*run)(int), int team, double seconds, double unhindered)
{
    return team > 1 ? fmax(median_seconds(run, team, seconds) - unhindered, 0) : 0;
}

void print_contention(int team, double seconds)
{
    printf(" %g", excess(move_lines, team, seconds, moving_alone * (1 + 1.0 / team) / 2) /
                      (MOVES * MOVED_LINES));
    printf(" %g", excess(take_turns, team, seconds, 0) / TURNS);
    printf(" %g", excess(remap, team, seconds, remapping_alone) * PAGES_PER_MAPPING / PAGES);
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++)
        printf(" %g", excess(kinds[i].run, team, seconds, kinds[i].alone) / kinds[i].alone);
}
