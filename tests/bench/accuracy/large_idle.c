/* Compute-bound in a program that holds 400 MB: its size must not pass for traffic.
 * schedules: static */
#include "kernel.h"

int main(void)
{
    long n = 50000000;
    double *a = malloc(n * sizeof *a), sum = 0;
    for (long i = 0; i < n; i++)
        a[i] = i;

    double started = now();
    ANNOTATE_SITE_BEGIN(work);
#pragma omp parallel for schedule(runtime) reduction(+ : sum)
    for (long i = 0; i < 5000; i++) {
        ANNOTATE_ITERATION_TASK(item);
        sum += burn(a[i * 10000], 30000);
    }
    ANNOTATE_SITE_END();
    return finish(started, sum);
}
