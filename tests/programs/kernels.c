/* Time steps around nests of several shapes, which take about the same time each. */
#include <math.h>
#include <stdio.h>

enum { N = 200, STEPS = 60 };
static double a[N][N], b[N][N], history[STEPS];

static double work(double x)
{
    return sin(x) + cos(2 * x);
}

__attribute__((noinline)) static void nest(void)
{
    for (int i = 0; i < N; i++) { /* nest */
        for (int j = 0; j < N; j++)
            a[i][j] = work(a[i][j]);
    }
}

__attribute__((noinline)) static void braceless(int is_wanted)
{
    /* clang-format off */
    if (is_wanted)
        for (int i = 0; i < N * N; i++) b[i / N][i % N] = work(i); /* braceless */
    /* clang-format on */
}

__attribute__((noinline)) static void row(double *values)
{
    for (int j = 0; j < N; j++)
        values[j] = work(values[j]);
}

__attribute__((noinline)) static void rows(void)
{
#pragma GCC ivdep
    for (int i = 0; i < N; i++) /* rows */
        row(b[i]);
}

__attribute__((noinline)) static void recurrence(void)
{
    for (int i = 1; i < N; i++)     /* recurrence */
        for (int j = 0; j < N; j++) /* across */
            a[i][j] = work(a[i - 1][j]);
}

__attribute__((noinline)) static void halves(void)
{
    for (int half = 0; half < 2; half++)  /* halves */
        for (int i = half; i < N; i += 2) /* in half */
            for (int j = 0; j < N; j++)
                b[i][j] = work(b[i][j]);
}

__attribute__((noinline)) static void blocks(int count)
{
    for (int block = 0; block < count; block++) {                         /* blocks */
        for (int i = block * N / count; i < (block + 1) * N / count; i++) /* in block */
            for (int j = 0; j < N; j++)
                a[i][j] = work(a[i][j] + 1);
    }
}

__attribute__((noinline)) static double trials(void)
{
    double sum = 0;
    for (int trial = 0; trial < N; trial++) /* trials */
        for (int k = 0; k < N; k++)
            sum += work(trial + k);
    return sum;
}

int main(int count, char **arguments)
{
    (void)arguments;
    for (int step = 0; step < STEPS; step++) { /* steps */
        nest();
        braceless(count);
        rows();
        recurrence();
        halves();
        blocks(count);
        history[step] = trials();
    }
    printf("%.10g %.10g %.10g\n", a[9][9], b[9][9], history[3]);
    return 0;
}
