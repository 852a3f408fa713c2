/* A 200 microsecond site after serial gaps so long that the threads go to sleep.
 * schedules: static */
#include "kernel.h"

int main(void)
{
    double sum = 0, in_site = 0;
    for (int step = 0; step < 25; step++) {
        sum += burn(step, 12000000);
        double started = now();
        ANNOTATE_SITE_BEGIN(work);
#pragma omp parallel for schedule(runtime) reduction(+ : sum)
        for (int i = 0; i < 40; i++) {
            ANNOTATE_ITERATION_TASK(item);
            sum += burn(step + i, 3000);
        }
        ANNOTATE_SITE_END();
        in_site += step ? now() - started : 0; /* the first also creates the threads */
    }
    return finish(now() - in_site, sum);
}
