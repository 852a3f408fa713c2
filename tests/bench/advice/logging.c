/* Most of each task is a line of output to one stream. */
#include "../accuracy/kernel.h"

int main(void)
{
    FILE *log = fopen("/dev/null", "w");
    double started = now();
    ANNOTATE_SITE_BEGIN(work);
#pragma omp parallel for schedule(runtime)
    for (int i = 0; i < 1500000; i++) {
        ANNOTATE_ITERATION_TASK(line);
        fprintf(log, "%d %.6f\n", i, burn(i, 20));
    }
    ANNOTATE_SITE_END();
    return finish(started, fclose(log));
}
