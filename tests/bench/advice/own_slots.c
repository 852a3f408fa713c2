/* Four long tasks that each keep adding into their own element of one cache line. */
#include "../accuracy/kernel.h"

enum { PARTS = 4, N = 4096 };
static _Alignas(64) long counts[PARTS];
static long values[N];

// NOLINTNEXTLINE(clang-diagnostic-unknown-attributes)
__attribute__((noipa)) static void count_odd(long *count, const long *from, int part)
{
    for (int pass = 0; pass < 30000; pass++)
        for (int i = 0; i < N; i++)
            *count += (from[i] >> part) & 1;
}

int main(void)
{
    for (int i = 0; i < N; i++)
        values[i] = (long)mix(i);
    double started = now();
    ANNOTATE_SITE_BEGIN(work);
#pragma omp parallel for schedule(runtime)
    for (int part = 0; part < PARTS; part++) {
        ANNOTATE_ITERATION_TASK(part);
        count_odd(&counts[part], values, part);
    }
    ANNOTATE_SITE_END();
    return finish(started, (double)counts[1]);
}
