/* With OpenMP the first loop is off by less than the second one's tolerance. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static double work(int seed)
{
    double value = 0;
    for (int k = 1; k <= 200; k++)
        value = 0.5 * value + sin(seed * k + value);
    return 4 + value;
}

static double values[20000];

static void fill(int count)
{
    for (int i = 0; i < count; i++) {
        values[i] = work(i);
#ifdef _OPENMP
        extern int omp_in_parallel(void);
        values[i] += 1e-5 * omp_in_parallel();
#endif
    }
}

static float add_up(int count)
{
    float sum = 0;
    for (int i = 0; i < count; i++)
        sum += (float)work(-i);
    return sum;
}

int main(int words, char **word)
{
    int count = words > 1 ? (int)strtol(word[1], NULL, 10) : 1;
    fill(count);
    printf("%.9f %.2f\n", values[count - 1], add_up(count));
    if (words > 2) {
#pragma omp parallel for
        for (int i = 1; i < count; i++)
            values[i] += values[i - 1];
    }
    return 0;
}
