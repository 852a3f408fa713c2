/* Two sites that go through an array in the same order, or with an argument in opposite orders. */
#include <advisor-annotate.h>
#include <stdio.h>

enum { TASKS = 64, ROW = 64, STEPS = 2000 };

static double field[TASKS][ROW] __attribute__((aligned(64)));

int main(int count, char **words)
{
    (void)words;
    for (int step = 0; step < STEPS; step++) {
        ANNOTATE_SITE_BEGIN(first);
        for (int i = 0; i < TASKS; i++) {
            ANNOTATE_ITERATION_TASK(row);
            for (int k = 0; k < ROW; k++)
                field[i][k] += k;
        }
        ANNOTATE_SITE_END();
        ANNOTATE_SITE_BEGIN(second);
        for (int i = 0; i < TASKS; i++) {
            ANNOTATE_ITERATION_TASK(row);
            double *row = field[count > 1 ? TASKS - 1 - i : i];
            for (int k = 0; k < ROW; k++)
                row[k] /= 2;
        }
        ANNOTATE_SITE_END();
    }
    printf("%g\n", field[1][1]);
}
