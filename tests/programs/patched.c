/* A nest of two sites that gain, a site too short to gain, and one that is dependent. An argument
 * makes the run long enough to time. */
#include <advisor-annotate.h>
#include <math.h>
#include <stdio.h>

enum { ROWS = 64, COLUMNS = 4 };

static double grid[ROWS][COLUMNS], tally[4];

int main(int argc, __attribute__((unused)) char **argv)
{
    int rounds = argc > 1 ? 20000 : 2;
    double secret_total = 0;
    ANNOTATE_SITE_BEGIN(rows);
    for (int i = 0; i < ROWS; i++) {
        ANNOTATE_ITERATION_TASK(row);
        ANNOTATE_SITE_BEGIN(columns);
        for (int j = 0; j < COLUMNS; j++) {
            ANNOTATE_ITERATION_TASK(column);
            for (int k = 0; k < rounds; k++)
                grid[i][j] += floor(9 * sin(i + j + k));
        }
        ANNOTATE_SITE_END();
        secret_total += grid[i][1];
    }
    ANNOTATE_SITE_END();
    for (int k = 0; k < rounds / 10 + 1; k++) {
        ANNOTATE_SITE_BEGIN(tiny);
        for (int i = 0; i < 4; i++) {
            ANNOTATE_ITERATION_TASK(count);
            tally[i] += i;
        }
        ANNOTATE_SITE_END();
    }
    ANNOTATE_SITE_BEGIN(chain);
    for (int i = 1; i < ROWS; i++) {
        ANNOTATE_ITERATION_TASK(link);
        grid[i][0] += grid[i - 1][0];
    }
    ANNOTATE_SITE_END();
    printf("%g %g %g\n", secret_total, tally[3], grid[ROWS - 1][0]);
}
