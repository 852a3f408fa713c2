/* Loops with constant bounds. gcc -O2 vectorises them, unless they are annotated or threaded. */
#include <advisor-annotate.h>
#include <stdio.h>

enum { ROWS = 8, COLUMNS = 512 };
static float table[ROWS][COLUMNS], weights[COLUMNS], sums[COLUMNS], turned[COLUMNS][ROWS];
static float scratch[2];

#define START_ROW                                                                                  \
    ANNOTATE_ITERATION_TASK(row);                                                                  \
    float added = sums[j]

static float half(float x)
{
    return x / 2;
}

int main(void)
{
    int columns = COLUMNS, large = 0;
    for (int k = 0; k < ROWS * COLUMNS; k++)
        table[k / COLUMNS][k % COLUMNS] = (float)(k % 7);
    for (int round = 0; round < 20; round++) {
        ANNOTATE_SITE_BEGIN(plain);
        for (int j = 0; j < columns; j++) {
            ANNOTATE_ITERATION_TASK(weight);
            weights[j] = half(table[0][j]) + (float)round;
        }
        ANNOTATE_SITE_END();

        ANNOTATE_SITE_BEGIN(down);
        for (int j = 0; j < COLUMNS; j++) {
            ANNOTATE_ITERATION_TASK(column);
            float sum = 0;
            for (int i = 0; i < ROWS; i++)
                sum += table[i][j] * weights[j];
            sums[j] = sum;
        }
        ANNOTATE_SITE_END();

        ANNOTATE_SITE_BEGIN(along);
        for (int j = 0; j < COLUMNS; j++) {
            START_ROW;
            for (int i = 0; i < ROWS; i++)
                turned[j][i] = turned[j][i] / 2 + added;
        }
        ANNOTATE_SITE_END();

        ANNOTATE_SITE_BEGIN(with_scratch);
        for (int j = 0; j < COLUMNS; j++) {
            ANNOTATE_ITERATION_TASK(pair);
            scratch[0] = sums[j];
            scratch[1] = weights[j];
            sums[j] = scratch[0] - scratch[1];
        }
        ANNOTATE_SITE_END();

        ANNOTATE_SITE_BEGIN(counted);
        for (int j = 0; j < COLUMNS; j++) {
            ANNOTATE_ITERATION_TASK(test);
            if (sums[j] > 100)
                large++;
        }
        ANNOTATE_SITE_END();
    }
    printf("%g %g %d\n", sums[9], turned[300][3], large);
    return 0;
}
