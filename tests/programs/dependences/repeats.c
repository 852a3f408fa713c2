/* What the check must notice though it leaves out what repeats, and keeps its cells small. */
#include "cases.h"

#include <signal.h>
#include <sys/mman.h>

static int notes[8];

static int first_note(void)
{
    return notes[0];
}

static void show_note(void)
{
    show(notes[4]);
}

/* No two tasks meet, so the run does not show the note to be scratch.
 * expect one_store safe */
static void one_store(void)
{
    BEGIN(one_store);
    for (int i = 0; i < N; i++) {
        TASK;
        b[i] = first_note();
        if (1 / (1 + (i - 30) * (i - 30)) > 0)
            notes[4] = 7;
    }
    END;
    show_note();
}

enum { WIDTH = 500, STEPS = 40, LARGE = 400000 };

/* Steps alternate between two rows, and step 33 also reads what step 32 left aside.
 * expect steps dependent *
 * expect late dependent aside=carried b=selected scratch=private
 * tally late 1 40 32 33 */
static void steps(void)
{
    static double rows[2][WIDTH], aside[2], scratch[WIDTH];
    BEGIN(steps);
    for (int step = 0; step < STEPS; step++) {
        TASK;
        for (int k = 0; k < WIDTH; k++)
            rows[1 - step % 2][k] = rows[step % 2][k] + 1;
    }
    END;
    int slots[STEPS] = {[32] = 1};
    BEGIN(late);
    for (int step = 0; step < STEPS; step++) {
        TASK;
        for (int k = 0; k < WIDTH; k++)
            scratch[k] = rows[0][k];
        if (step % 40 == 31)
            aside[1] = scratch[7];
        if (step / 2 == 16 && step % 2 == 0)
            b[0] = aside[slots[step]];
    }
    END;
    show(rows[0][0]);
}

/* The element that the last task reads lies in cells that have long been folded.
 * expect far_back dependent *
 * tally far_back 1 400000 1235 400000 */
static void far_back(void)
{
    double *spaced = calloc(3 * LARGE, sizeof *spaced);
    BEGIN(far_back);
    for (int i = 0; i < LARGE; i++) {
        TASK;
        spaced[3 * i] = spaced[i == LARGE - 1 ? 3 * 1234 : 3 * i] + 1;
    }
    END;
    show(spaced[3 * LARGE - 3]);
    free(spaced);
}

static char *pages;

static void map_page(int signal, siginfo_t *fault, void *context)
{
    (void)signal, (void)context;
    mprotect(pages + ((char *)fault->si_addr - pages) / 4096 * 4096, 4096, PROT_READ | PROT_WRITE);
}

/* Each task's only accesses to the chain come just before a fault.
 * expect faulting dependent *
 * tally faulting 1 2 1 2 */
static void faulting(int gap)
{
    static double chain[4];
    pages = mmap(NULL, 2 * 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = map_page, .sa_flags = SA_SIGINFO}, NULL);
    BEGIN(faulting);
    for (int i = 0; i < 2; i++) {
        TASK;
        chain[i + gap] = chain[i] + 1;
        pages[4096 * i] = 1;
    }
    END;
    show(chain[2]);
}

static double element(const double *row, int k)
{
    return row[k];
}

/* Both names reach the scratch by one instruction, in the same task.
 * expect one_helper unsafe */
static void one_helper(double *work, const double *other)
{
    BEGIN(one_helper);
    for (int i = 0; i < N; i++) {
        TASK;
        work[0] = a[i];
        b[i] = element(work, 0) * element(other, 0);
    }
    END;
    show(0);
}

/* The first instance shows no scratch, and writes other static storage.
 * expect late_scratch threaded "private(work)" */
static void late_scratch(int round)
{
    static double work[4];
    BEGIN(late_scratch);
    for (int i = 0; i < N; i++) {
        TASK;
        b[i] = a[i];
        if (round > 0) {
            for (int k = 0; k < 4; k++)
                work[k] = a[i] + k;
            b[i] += element(work, i % 4);
        }
    }
    END;
    show(0);
}

#define ADD(k) sums[(i * 2654435761U >> (k) % 13) * (2 * (k) + 1) % WIDTH] += 1

/* Its pairs of statements would fill every element's history.
 * expect many_sums threaded */
static void many_sums(double *sums)
{
    BEGIN(many_sums);
    for (unsigned i = 0; i < 3000; i++) {
        TASK;
        ADD(0);
        ADD(1);
        ADD(2);
        ADD(3);
        ADD(4);
        ADD(5);
        ADD(6);
        ADD(7);
        ADD(8);
        ADD(9);
        ADD(10);
        ADD(11);
        ADD(12);
        ADD(13);
        ADD(14);
        ADD(15);
        ADD(16);
        ADD(17);
        ADD(18);
        ADD(19);
        ADD(20);
        ADD(21);
        ADD(22);
        ADD(23);
    }
    END;
    show(sums[7]);
}

int main(void)
{
    static double shared[1], sums[WIDTH];
    one_helper(shared, shared);
    late_scratch(0);
    late_scratch(1);
    many_sums(sums);
    one_store();
    steps();
    far_back();
    faulting(1);
}
