/* Half-microsecond tasks that each take a lock for an instant: passing it on is the cost.
 * schedules: static */
#include "kernel.h"

int main(void)
{
    static double bins[8];
    double started = now();
    ANNOTATE_SITE_BEGIN(work);
#pragma omp parallel for schedule(runtime)
    for (long i = 0; i < 600000; i++) {
        ANNOTATE_ITERATION_TASK(item);
        double mine = burn(i, 300);
        ANNOTATE_LOCK_ACQUIRE(0);
#pragma omp critical
        bins[i % 8] += mine;
        ANNOTATE_LOCK_RELEASE(0);
    }
    ANNOTATE_SITE_END();
    return finish(started, bins[0]);
}
