/* Site "sums" needs clauses, and site "chain" is dependent. The argument is the work in a task. */
#include <advisor-annotate.h>
#include <stdio.h>
#include <stdlib.h>

enum { COUNT = 100 };
static double values[COUNT], scratch;

int main(int argc, char **argv)
{
    const int work = argc > 1 ? atoi(argv[1]) : 1;
    double sum = 0;
    ANNOTATE_SITE_BEGIN(sums);
    for (int i = 0; i < COUNT; i++) {
        ANNOTATE_ITERATION_TASK(term);
        scratch = i;
        for (int k = 0; k < work; k++)
            scratch = scratch * 0.999 + 1;
        values[i] = scratch;
        sum += scratch;
    }
    ANNOTATE_SITE_END();
#include "chain.steps"
    printf("%g %g\n", sum, values[COUNT - 1]);
}
