/* usage: dependences KERNEL SIZE INSTANCES
 * Prints the number of elements that its arrays have. */
#include <advisor-annotate.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static int n, instance;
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

/* Each instance reads other elements. */
static void indirect(void)
{
    ANNOTATE_SITE_BEGIN(indirect);
    for (int i = 0; i < n; i++) {
        ANNOTATE_ITERATION_TASK(row);
        unsigned pick = (unsigned)(instance * n + i);
        for (int j = 0; j < n; j++) {
            pick = pick * 1664525 + 1013904223;
            c[i * n + j] = a[(pick >> 8) % (unsigned)(n * n)] * b[i * n + j];
        }
    }
    ANNOTATE_SITE_END();
}

static void libm(void)
{
    ANNOTATE_SITE_BEGIN(libm);
    for (int i = 0; i < n; i++) {
        ANNOTATE_ITERATION_TASK(row);
        for (int j = i * n; j < i * n + n; j++)
            c[j] = exp(-a[j]) * sin(b[j] + instance) + pow(1 + a[j], 0.3);
    }
    ANNOTATE_SITE_END();
}

static void listing(void)
{
    ANNOTATE_SITE_BEGIN(listing);
    for (int i = 0; i < n; i++) {
        ANNOTATE_ITERATION_TASK(row);
        for (int j = 0; j < n; j++)
            printf("row %d, column %d: %g\n", i, j, a[i * n + j] / 3);
    }
    ANNOTATE_SITE_END();
}

static void allocating(void)
{
    ANNOTATE_SITE_BEGIN(allocating);
    for (int i = 0; i < n * n; i++) {
        ANNOTATE_ITERATION_TASK(element);
        int length = 4 + (i + instance) % 29;
        double *work = malloc(length * sizeof *work);
        work[0] = a[i];
        for (int k = 1; k < length; k++)
            work[k] = work[k - 1] / 2 + b[i];
        c[i] = work[length - 1];
        free(work);
    }
    ANNOTATE_SITE_END();
}

static void child(void)
{
    if (!fork()) {
        product();
        exit(0);
    }
    wait(NULL);
}

int main(int count, char **words)
{
    static const struct {
        const char *name;
        void (*run)(void);
    } kernels[] = {{"product", product}, {"stencil", stencil},   {"calls", calls},
                   {"tiny", tiny},       {"indirect", indirect}, {"libm", libm},
                   {"printf", listing},  {"malloc", allocating}, {"child", child}};
    if (count != 4)
        return 2;
    n = (int)strtol(words[2], NULL, 10);
    size_t elements = 3 * (size_t)n * (size_t)n;
    a = malloc(elements * sizeof *a);
    b = a + elements / 3;
    c = b + elements / 3;
    for (size_t i = 0; i < elements; i++)
        a[i] = (double)(i % 7);
    for (size_t k = 0; k < sizeof kernels / sizeof *kernels; k++)
        if (strcmp(words[1], kernels[k].name) == 0)
            for (instance = (int)strtol(words[3], NULL, 10); instance > 0; instance--)
                kernels[k].run();
    printf("%zu\n", elements);
    free(a);
    return 0;
}
