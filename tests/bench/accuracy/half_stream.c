/* Streams 400 MB a pass, with as much time again in arithmetic: partly memory-bound.
 * schedules: static */
#include "kernel.h"

enum { ROWS = 12500, COLUMNS = 2000 };

int main(void)
{
    long n = (long)ROWS * COLUMNS;
    double *a = malloc(n * sizeof *a), *b = malloc(n * sizeof *b);
    for (long i = 0; i < n; i++)
        a[i] = 1, b[i] = i;

    double started = now();
    for (int pass = 0; pass < 8; pass++) {
        ANNOTATE_SITE_BEGIN(work);
#pragma omp parallel for schedule(runtime)
        for (long row = 0; row < ROWS; row++) {
            ANNOTATE_ITERATION_TASK(row);
            double scale = burn(pass, 600);
            for (long i = row * COLUMNS; i < (row + 1) * COLUMNS; i++)
                a[i] = scale * b[i];
        }
        ANNOTATE_SITE_END();
    }
    return finish(started, a[n / 2]);
}
