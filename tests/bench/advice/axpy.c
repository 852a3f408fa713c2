/* Equal 1 ns iterations that vectorise and write neighbouring elements. No schedule but static can
 * pay, and an annotation in every iteration costs the loop its vectorisation. */
#include "../accuracy/kernel.h"

enum { N = 6000 };
static double x[N], y[N];

int main(void)
{
    for (int i = 0; i < N; i++)
        x[i] = i;
    double started = now();
    for (int pass = 0; pass < 100000; pass++) {
        double factor = 1.0 / (pass + 1);
        ANNOTATE_SITE_BEGIN(work);
#pragma omp parallel for schedule(runtime)
        for (int i = 0; i < N; i++) {
            ANNOTATE_ITERATION_TASK(element);
            y[i] += factor * x[i];
        }
        ANNOTATE_SITE_END();
    }
    return finish(started, y[N / 2]);
}
