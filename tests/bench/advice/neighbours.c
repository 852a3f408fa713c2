/* Tasks of growing length that each keep writing their own element of one array. Chunks of 1
 * balance the load, but put two threads in one cache line. */
#include "../accuracy/kernel.h"

enum { N = 512 };
static double totals[N], samples[4 * N];

// NOLINTNEXTLINE(clang-diagnostic-unknown-attributes)
__attribute__((noipa)) static void add(double *total, const double *sample)
{
    *total += *sample;
}

int main(void)
{
    for (int i = 0; i < 4 * N; i++)
        samples[i] = i;
    double started = now();
    for (int pass = 0; pass < 400; pass++) {
        ANNOTATE_SITE_BEGIN(work);
#pragma omp parallel for schedule(runtime)
        for (int i = 0; i < N; i++) {
            ANNOTATE_ITERATION_TASK(total);
            for (int k = 0; k < 4 * i; k++)
                add(&totals[i], &samples[k]);
        }
        ANNOTATE_SITE_END();
    }
    return finish(started, totals[N / 2]);
}
