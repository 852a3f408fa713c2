/* Half of the time is the kernel's, in faults that threads can take side by side. */
#include "../accuracy/kernel.h"

enum { ROWS = 20000, COLUMNS = 4096 };

int main(void)
{
    double *field = malloc(sizeof(double[ROWS][COLUMNS]));
    double started = now();
    ANNOTATE_SITE_BEGIN(work);
#pragma omp parallel for schedule(runtime)
    for (long row = 0; row < ROWS; row++) {
        ANNOTATE_ITERATION_TASK(row);
        for (long column = 0; column < COLUMNS; column++)
            field[row * COLUMNS + column] = (double)mix(row + column);
    }
    ANNOTATE_SITE_END();
    finish(started, field[ROWS]);
    free(field);
    return 0;
}
