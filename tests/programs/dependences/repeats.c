/* Sites that run many times, and what the check must notice in only one of those. */
#include "cases.h"

#include <setjmp.h>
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
 * expect one_store independent */
static void one_store(void)
{
    BEGIN(one_store);
    for (int i = 0; i < N; i++) {
        TASK;
        b[i] = first_note();
        if (i == 30)
            notes[4] = 7;
    }
    END;
    show_note();
}

int main(void)
{
    one_store();
}
