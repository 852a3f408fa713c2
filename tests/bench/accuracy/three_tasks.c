/* Three equal tasks for two threads.
 * schedules: static dynamic */
#include "kernel.h"

int main(void)
{
    double sum = 0, started = now();
    for (int step = 0; step < 500; step++) {
        ANNOTATE_SITE_BEGIN(work);
#pragma omp parallel for schedule(runtime) reduction(+ : sum)
        for (int i = 0; i < 3; i++) {
            ANNOTATE_ITERATION_TASK(part);
            sum += burn(step + i, 100000);
        }
        ANNOTATE_SITE_END();
    }
    return finish(started, sum);
}
