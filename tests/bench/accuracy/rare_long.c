/* Fifty thousand short instances, and three long uneven ones that hold half the time.
 * schedules: static dynamic */
#include "kernel.h"

static double out[64 * 16];

int main(void)
{
    double started = now();
    for (long step = 1; step <= 50000; step++) {
        long slope = step % 16000 ? 0 : 12000, count = slope ? 64 : 8;
        ANNOTATE_SITE_BEGIN(work);
#pragma omp parallel for schedule(runtime)
        for (long i = 0; i < count; i++) {
            ANNOTATE_ITERATION_TASK(cell);
            out[16 * i] = burn(step + i, 200 + slope * i);
        }
        ANNOTATE_SITE_END();
    }
    return finish(started, out[0]);
}
