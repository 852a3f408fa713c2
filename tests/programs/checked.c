/* Sites with and without dependences. With "rare", one instance has one; with "endless", a last
 * site never ends. */
#include <advisor-annotate.h>
#include <stdio.h>
#include <string.h>

/* A build that is timed must run long enough to pay for starting its threads. */
#ifdef __OPTIMIZE__
enum { N = 200, LENGTH = 10 };
#else
enum { N = 200, LENGTH = 1 };
#endif
static double values[N + 3];

__attribute__((noinline)) static void busy(long steps)
{
    for (volatile long left = steps; left > 0;)
        left = left - 1;
}

static double ramp(void)
{
    double sum = 0;
    ANNOTATE_SITE_BEGIN(ramp);
    for (int i = 0; i < N; i++) {
        ANNOTATE_ITERATION_TASK(step);
        sum += i;
        busy(100L * i * LENGTH);
    }
    ANNOTATE_SITE_END();
    return sum;
}

__attribute__((noinline)) static double earlier(int i)
{
    return values[i]; /* read */
}

static void chain(void)
{
    ANNOTATE_SITE_BEGIN(chain);
    for (int i = 0; i < N; i++) {
        ANNOTATE_ITERATION_TASK(link);
        values[i + 3] = earlier(i) + 1; /* write */
        busy(10000L * LENGTH);
    }
    ANNOTATE_SITE_END();
}

static void steps(int shift)
{
    ANNOTATE_SITE_BEGIN(steps);
    for (int i = 0; i < 10; i++) {
        ANNOTATE_ITERATION_TASK(step);
        values[i + shift] = values[i] / 2;
    }
    ANNOTATE_SITE_END();
}

static void endless(void)
{
    ANNOTATE_SITE_BEGIN(endless);
    for (long i = 0; i < 1L << 60; i++) {
        ANNOTATE_ITERATION_TASK(step);
        values[0] = values[0] / 2 + 1;
    }
    ANNOTATE_SITE_END();
}

int main(int count, char **words)
{
    const char *mode = count > 1 ? words[1] : "";
    double sum = ramp();
    chain();
    for (int i = 0; i < 1000; i++)
        steps(i == 501 && strcmp(mode, "rare") == 0);
    if (strcmp(mode, "endless") == 0)
        endless();
    printf("%g %g\n", sum, values[N]);
    return 0;
}
