/* Each task makes a shared_ptr of its own, so its count is atomic but never contended. */
#include "../accuracy/kernel.h"
#include <memory>

enum { N = 2000000 };
static double results[N];

// NOLINTNEXTLINE(clang-diagnostic-unknown-attributes,performance-unnecessary-value-param)
__attribute__((noipa)) static double use(std::shared_ptr<double> value)
{
    return burn(*value, 100);
}

int main()
{
    double started = now();
    ANNOTATE_SITE_BEGIN(work);
#pragma omp parallel for schedule(runtime)
    for (int i = 0; i < N; i++) {
        ANNOTATE_ITERATION_TASK(item);
        auto value = std::make_shared<double>(i);
        results[i] = use(value) + use(value);
    }
    ANNOTATE_SITE_END();
    return finish(started, results[7]);
}
