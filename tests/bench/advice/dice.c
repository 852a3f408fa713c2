/* Every task draws from the C library's one generator. */
#include "../accuracy/kernel.h"

enum { N = 1000 };
static long hits[N];

int main(void)
{
    double started = now();
    ANNOTATE_SITE_BEGIN(work);
#pragma omp parallel for schedule(runtime)
    for (int i = 0; i < N; i++) {
        ANNOTATE_ITERATION_TASK(batch);
        long inside = 0;
        for (int k = 0; k < 10000; k++) {
            double x = (double)random() / RAND_MAX, y = (double)random() / RAND_MAX;
            inside += x * x + y * y < 1;
        }
        hits[i] = inside;
    }
    ANNOTATE_SITE_END();
    return finish(started, (double)hits[7]);
}
