/* A banded sparse matrix of 290 MB times a vector.
 * schedules: static dynamic,64 */
#include "kernel.h"

enum { ROWS = 400000, PER_ROW = 60 };

int main(void)
{
    long n = (long)ROWS * PER_ROW;
    double *value = malloc(n * sizeof *value), *x = malloc(ROWS * sizeof *x),
           *y = malloc(ROWS * sizeof *y);
    int *column = malloc(n * sizeof *column);
    for (long i = 0; i < n; i++)
        value[i] = 1, column[i] = (i / PER_ROW + mix(i) % 2000) % ROWS;
    for (long i = 0; i < ROWS; i++)
        x[i] = y[i] = i;

    double started = now();
    for (int pass = 0; pass < 15; pass++) {
        ANNOTATE_SITE_BEGIN(work);
#pragma omp parallel for schedule(runtime)
        for (long row = 0; row < ROWS; row++) {
            ANNOTATE_ITERATION_TASK(row);
            double sum = 0;
            for (long i = row * PER_ROW; i < (row + 1) * PER_ROW; i++)
                sum += value[i] * x[column[i]];
            y[row] = sum;
        }
        ANNOTATE_SITE_END();
    }
    return finish(started, y[ROWS / 2]);
}
