/* A million short tasks of which every fourth is costly: static,1 gives them all to one thread.
 * schedules: static static,1 static,4 dynamic,16 */
#include "kernel.h"

int main(void)
{
    double sum = 0, started = now();
    ANNOTATE_SITE_BEGIN(work);
#pragma omp parallel for schedule(runtime) reduction(+ : sum)
    for (long i = 0; i < 1000000; i++) {
        ANNOTATE_ITERATION_TASK(item);
        sum += burn(i, i % 4 ? 100 : 600);
    }
    ANNOTATE_SITE_END();
    return finish(started, sum);
}
