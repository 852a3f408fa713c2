/* A std::atomic counts the tasks, which is too seldom to matter. */
#include "../accuracy/kernel.h"
#include <atomic>

enum { N = 100000 };
static std::atomic<long> done;
static double results[N];

int main()
{
    double started = now();
    ANNOTATE_SITE_BEGIN(work);
#pragma omp parallel for schedule(runtime)
    for (int i = 0; i < N; i++) {
        ANNOTATE_ITERATION_TASK(item);
        results[i] = burn(i, 2000);
        done++;
    }
    ANNOTATE_SITE_END();
    return finish(started, results[7]);
}
