/* A std::atomic counts every step of every task. */
#include "../accuracy/kernel.h"
#include <atomic>

enum { N = 2000 };
static std::atomic<long> steps;
static double results[N];

int main()
{
    double started = now();
    ANNOTATE_SITE_BEGIN(work);
#pragma omp parallel for schedule(runtime)
    for (int i = 0; i < N; i++) {
        ANNOTATE_ITERATION_TASK(item);
        double x = i;
        for (int k = 0; k < 20000; k++) {
            x = burn(x, 4);
            steps++;
        }
        results[i] = x;
    }
    ANNOTATE_SITE_END();
    return finish(started, results[7]);
}
