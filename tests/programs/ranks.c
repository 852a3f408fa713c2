/* An MPI program whose rank R has R + 1 shares of one site's work, and waits for the rest in a
 * barrier. Its argument is a variation:
 *     master    rank 0 runs no site
 *     serial    rank 0 runs no site, and works outside one for as long as the last rank is inside
 *     crash     rank 1 crashes after its work
 *     endless   every rank repeats its work until it is stopped */
#include "work.h"

#include <advisor-annotate.h>
#include <mpi.h>
#include <signal.h>
#include <string.h>

#ifndef STEPS
#define STEPS 2000000
#endif

enum { TASKS = 64 };

__attribute__((noinline)) static void relax(int shares)
{
    ANNOTATE_SITE_BEGIN(relax);
    for (int i = 0; i < TASKS * shares; i++) {
        ANNOTATE_ITERATION_TASK(cell);
        work(STEPS);
    }
    ANNOTATE_SITE_END();
}

int main(int count, char **arguments)
{
    const char *variation = count > 1 ? arguments[1] : "";
    int rank, size;
    MPI_Init(&count, &arguments);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    do {
        if (rank == 0 && strcmp(variation, "serial") == 0)
            work((long)STEPS * TASKS * size);
        else if (rank != 0 || strcmp(variation, "master") != 0)
            relax(rank + 1);
        if (rank == 1 && strcmp(variation, "crash") == 0)
            raise(SIGSEGV);
        MPI_Barrier(MPI_COMM_WORLD);
    } while (strcmp(variation, "endless") == 0);
    MPI_Finalize();
    return 0;
}
