/* usage: dependences KERNEL SIZE INSTANCES
 * Prints the seconds that it spent in its loops, and the number of elements that they touch. */
#include <advisor-annotate.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static int n;
static double *a, *b, *c;

static void product(void)
{
    ANNOTATE_SITE_BEGIN(product);
    for (int i = 0; i < n; i++) {
        ANNOTATE_ITERATION_TASK(row);
        for (int j = 0; j < n; j++)
            for (int k = 0; k < n; k++)
                c[i * n + j] += a[i * n + k] * b[k * n + j];
    }
    ANNOTATE_SITE_END();
}

static void stencil(void)
{
    ANNOTATE_SITE_BEGIN(stencil);
    for (int i = 1; i < n - 1; i++) {
        ANNOTATE_ITERATION_TASK(row);
        for (int j = i * n + 1; j < i * n + n - 1; j++)
            c[j] = (a[j - 1] + a[j + 1] + a[j - n] + a[j + n]) / 4 + b[j];
    }
    ANNOTATE_SITE_END();
}

static double pull(double from, double to)
{
    double distance = to - from;
    return distance / (1 + distance * distance);
}

static void calls(void)
{
    ANNOTATE_SITE_BEGIN(calls);
    for (int i = 0; i < n; i++) {
        ANNOTATE_ITERATION_TASK(body);
        for (int j = 0; j < n; j++)
            c[i * n + j] = pull(a[i * n + j], b[i * n + j]);
    }
    ANNOTATE_SITE_END();
}

static void tiny(void)
{
    ANNOTATE_SITE_BEGIN(tiny);
    for (int i = 0; i < n * n; i++) {
        ANNOTATE_ITERATION_TASK(element);
        c[i] = a[i] + b[i];
    }
    ANNOTATE_SITE_END();
}

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

int main(int count, char **words)
{
    if (count != 4)
        return 2;
    void (*kernel)(void) = strcmp(words[1], "product") == 0   ? product
                           : strcmp(words[1], "stencil") == 0 ? stencil
                           : strcmp(words[1], "calls") == 0   ? calls
                                                              : tiny;
    n = (int)strtol(words[2], NULL, 10);
    size_t elements = 3 * (size_t)n * (size_t)n;
    a = malloc(elements * sizeof *a);
    b = a + elements / 3;
    c = b + elements / 3;
    for (size_t i = 0; i < elements; i++)
        a[i] = (double)(i % 7);
    double start = now();
    for (long left = strtol(words[3], NULL, 10); left > 0; left--)
        kernel();
    printf("%f %zu\n", now() - start, elements);
    free(a);
    return 0;
}
