/* Tasks build and drop small containers, which the allocator serves for each thread apart. */
#include "../accuracy/kernel.h"
#include <map>
#include <vector>

enum { N = 100000 };
static double results[N];

int main()
{
    double started = now();
    ANNOTATE_SITE_BEGIN(work);
#pragma omp parallel for schedule(runtime)
    for (int i = 0; i < N; i++) {
        ANNOTATE_ITERATION_TASK(item);
        std::map<unsigned long, std::vector<int>> groups;
        for (int k = 0; k < 100; k++)
            groups[mix(i + k) % 16].push_back(k);
        results[i] = (double)groups.begin()->second.size();
    }
    ANNOTATE_SITE_END();
    return finish(started, results[7]);
}
