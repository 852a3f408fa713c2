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

int main(void)
{
    one_store();
    steps();
    far_back();
    faulting(1);
}
