/* One instance that reads 1.2 GB once: memory-bound, with no second pass to learn from.
 * schedules: static */
#include "kernel.h"

enum { BLOCKS = 5000, LENGTH = 10000 };

int main(void)
{
    long n = (long)BLOCKS * LENGTH;
    double *a = malloc(n * sizeof *a), *b = malloc(n * sizeof *b), *c = malloc(n * sizeof *c);
    for (long i = 0; i < n; i++)
        a[i] = 1, b[i] = i, c[i] = 2;

    double started = now();
    ANNOTATE_SITE_BEGIN(work);
#pragma omp parallel for schedule(runtime)
    for (long block = 0; block < BLOCKS; block++) {
        ANNOTATE_ITERATION_TASK(block);
        for (long i = block * LENGTH; i < (block + 1) * LENGTH; i++)
            a[i] += b[i] * c[i];
    }
    ANNOTATE_SITE_END();
    return finish(started, a[n / 2]);
}
