/* Rows of the Mandelbrot set's upper half: the cost is bunched at one end.
 * schedules: static static,1 guided */
#include "kernel.h"

int main(void)
{
    long total = 0;
    double started = now();
    ANNOTATE_SITE_BEGIN(work);
#pragma omp parallel for schedule(runtime) reduction(+ : total)
    for (int row = 0; row < 600; row++) {
        ANNOTATE_ITERATION_TASK(row);
        for (int column = 0; column < 1000; column++) {
            double x = 0, y = 0;
            for (int step = 0; step < 800 && x * x + y * y < 4; step++, total++) {
                double next = x * x - y * y + column * 0.003 - 2;
                y = 2 * x * y + row * 0.002;
                x = next;
            }
        }
    }
    ANNOTATE_SITE_END();
    return finish(started, total);
}
