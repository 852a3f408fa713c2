/* Its one loop vectorises unless it holds the task annotation. */
#include <advisor-annotate.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 2000 };
static float x[N], y[N];

int main(int count, char **words)
{
    long passes = count > 1 ? atol(words[1]) : 1;
    for (long pass = 0; pass < passes; pass++) {
        ANNOTATE_SITE_BEGIN(scale);
        for (int i = 0; i < N; i++) {
            ANNOTATE_ITERATION_TASK(element);
            y[i] += (x[i] + (float)pass) / (y[i] + 3);
        }
        ANNOTATE_SITE_END();
    }
    printf("%g\n", y[N / 2]);
    return 0;
}
