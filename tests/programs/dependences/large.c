/* Scratch and sums that are small on the checked input, or larger than a thread's stack. */
#include "cases.h"

enum { CELLS = 100000 };

static double bins[CELLS], work[CELLS];

int main(int argc, __attribute__((unused)) char **argv)
{
    int width = argc > 1 ? CELLS : 4;
    show(0);
    /* expect histogram threaded */
    BEGIN(histogram);
    for (int i = 0; i < N; i++) {
        TASK;
        bins[i % 3] += a[i];
        bins[width - 1] += 1;
    }
    END;
    show(bins[0] + 2 * bins[2] + 3 * bins[width - 1]);
    /* expect scratch threaded */
    BEGIN(scratch);
    for (int i = 0; i < N; i++) {
        TASK;
        for (int k = 0; k < width; k++)
            work[k] = a[i] + k;
        for (int k = 0; k < width; k++)
            b[i] += work[k];
    }
    END;
    show(0);
}
