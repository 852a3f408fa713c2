/* A third of the site is its own code, before the loop.
 * schedules: static */
#include "kernel.h"

int main(void)
{
    double sum = 0, started = now();
    for (int step = 0; step < 200; step++) {
        ANNOTATE_SITE_BEGIN(work);
        double seed = burn(step, 250000);
#pragma omp parallel for schedule(runtime) reduction(+ : sum)
        for (int i = 0; i < 50; i++) {
            ANNOTATE_ITERATION_TASK(item);
            sum += burn(seed + i, 10000);
        }
        ANNOTATE_SITE_END();
    }
    return finish(started, sum);
}
