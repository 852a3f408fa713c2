/* usage: dependences_nest SIZE STEPS
 * Heat flow in a cube. LEVELS has a bit for each loop to annotate, from the time steps inward. */
#include <advisor-annotate.h>
#include <stdio.h>
#include <stdlib.h>

#ifndef LEVELS
#define LEVELS 15
#endif

#define AT(level, annotation)                                                                      \
    if (LEVELS >> (level)&1)                                                                       \
    annotation

static void sweep(int n, const double *from, double *to)
{
    AT(1, ANNOTATE_SITE_BEGIN(planes));
    for (int i = 1; i < n - 1; i++) {
        AT(1, ANNOTATE_ITERATION_TASK(plane));
        AT(2, ANNOTATE_SITE_BEGIN(rows));
        for (int j = 1; j < n - 1; j++) {
            AT(2, ANNOTATE_ITERATION_TASK(row));
            AT(3, ANNOTATE_SITE_BEGIN(points));
            for (int k = 1; k < n - 1; k++) {
                AT(3, ANNOTATE_ITERATION_TASK(point));
                int at = (i * n + j) * n + k;
                to[at] = (from[at - 1] + from[at + 1] + from[at - n] + from[at + n] +
                          from[at - n * n] + from[at + n * n]) /
                         6;
            }
            AT(3, ANNOTATE_SITE_END());
        }
        AT(2, ANNOTATE_SITE_END());
    }
    AT(1, ANNOTATE_SITE_END());
}

int main(int count, char **words)
{
    if (count != 3)
        return 2;
    int n = (int)strtol(words[1], NULL, 10), steps = (int)strtol(words[2], NULL, 10);
    size_t points = (size_t)n * n * n;
    double *fields = calloc(2 * points, sizeof *fields);
    fields[points / 2] = 1;
    AT(0, ANNOTATE_SITE_BEGIN(steps));
    for (int step = 0; step < steps; step++) {
        AT(0, ANNOTATE_ITERATION_TASK(step));
        sweep(n, fields + step % 2 * points, fields + (1 - step % 2) * points);
    }
    AT(0, ANNOTATE_SITE_END());
    printf("%g\n", fields[points / 2]);
    free(fields);
    return 0;
}
