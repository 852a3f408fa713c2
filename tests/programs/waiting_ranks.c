/* Two MPI ranks. Rank 1 runs a site, and rank 0 waits for it in the way that the argument names:
 *     polling   in a loop that polls and sleeps
 *     inside    inside the same site, in which it has hardly any work */
#include "work.h"

#include <advisor-annotate.h>
#include <mpi.h>
#include <string.h>
#include <unistd.h>

__attribute__((noinline)) static int is_done(MPI_Request *request)
{
    int done;
    MPI_Test(request, &done, MPI_STATUS_IGNORE);
    return done;
}

int main(int count, char **arguments)
{
    int rank, polls = count > 1 && strcmp(arguments[1], "polling") == 0;
    MPI_Request request;
    MPI_Init(&count, &arguments);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    ANNOTATE_SITE_BEGIN(relax);
    for (int i = 0; i < 128; i++) {
        ANNOTATE_ITERATION_TASK(cell);
        work(rank ? 2000000 : 1000);
    }
    MPI_Ibarrier(MPI_COMM_WORLD, &request);
    if (!polls)
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    ANNOTATE_SITE_END();
    while (!is_done(&request))
        usleep(1000);
    MPI_Finalize();
    return 0;
}
