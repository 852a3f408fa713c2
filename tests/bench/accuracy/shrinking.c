/* Elimination: each instance has one task fewer than the last, and shorter ones.
 * schedules: static dynamic */
#include "kernel.h"

enum { N = 1000 };

static double pivots[N * 16];

int main(void)
{
    double started = now();
    for (long step = 0; step < N; step++) {
        ANNOTATE_SITE_BEGIN(work);
#pragma omp parallel for schedule(runtime)
        for (long row = step; row < N; row++) {
            ANNOTATE_ITERATION_TASK(row);
            pivots[16 * row] = burn(row, 50 + (N - step) / 2);
        }
        ANNOTATE_SITE_END();
    }
    return finish(started, pivots[0]);
}
