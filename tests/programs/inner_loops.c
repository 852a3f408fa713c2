/* Inner loops that gcc vectorises, each named in a comment. */
#include "advisor-annotate.h"

#include <stdio.h>
#include <stdlib.h>

enum { N = 64 };

static float own_in[N][N], own_out[N][N];

__attribute__((noinline)) static void scale(float *restrict out, const float *restrict in)
{
    ANNOTATE_SITE_BEGIN(scale);
    for (int i = 0; i < N; i++) {
        ANNOTATE_ITERATION_TASK(task);
        for (int j = 0; j < N; j++) /* simd: restricted */
            out[i * N + j] = in[i * N + j] * 3 + 1;
    }
    ANNOTATE_SITE_END();
}

__attribute__((noinline)) static void mixed(float *restrict out, const float *restrict in)
{
    int j;
    float t;
    ANNOTATE_SITE_BEGIN(mixed);
    for (int i = 0; i < N; i++) {
        ANNOTATE_ITERATION_TASK(task);
        float *row = out + i * N, *next = row + 1;
        for (j = 0; j < N; j++) /* simd: row */
            row[j] += in[j];
        for (j = 0; j < N - 4; j++) /* simd: recurrence */
            next[j] = row[j] / 2 + 1;
        for (j = 0; j < N; j++) { /* simd: temporary */
            t = in[i * N + j] + 1;
            row[j] += t * t;
        }
    }
    ANNOTATE_SITE_END();
}

__attribute__((noinline)) static void keeps_last(float *restrict out, const float *restrict in)
{
    ANNOTATE_SITE_BEGIN(keeps_last);
    for (int i = 0; i < N; i++) {
        ANNOTATE_ITERATION_TASK(task);
        float last = 0;
        for (int j = 0; j < N; j++) { /* simd: last */
            last = in[i * N + j] + 2;
            out[i * N + j] += last;
        }
        out[i * N] = last;
    }
    ANNOTATE_SITE_END();
}

__attribute__((noinline)) static void statics(void)
{
    ANNOTATE_SITE_BEGIN(statics);
    for (int i = 0; i < N; i++) {
        ANNOTATE_ITERATION_TASK(task);
        for (int j = 0; j < N; j++) /* simd: statics */
            own_out[i][j] += own_in[i][j] + 5;
    }
    ANNOTATE_SITE_END();
}

__attribute__((noinline)) static void few_rows(float *restrict out, const float *restrict in)
{
    ANNOTATE_SITE_BEGIN(few_rows);
    for (int i = 0; i < 4; i++) {
        ANNOTATE_ITERATION_TASK(task);
        for (int j = 0; j < 1024; j++) /* simd: few */
            out[i * 1024 + j] -= in[i * 1024 + j];
    }
    ANNOTATE_SITE_END();
}

int main(int count, char **arguments)
{
    float *in = malloc(sizeof own_in), *out = malloc(sizeof own_out);
    (void)arguments;
    for (int i = 0; i < N * N; i++)
        in[i] = own_in[i / N][i % N] = (float)(i % 7 * count);
    scale(out, in);
    mixed(out, in);
    keeps_last(out, in);
    statics();
    few_rows(out, in);
    for (int i = 0; i < N * N; i += 37)
        printf("%g %g\n", out[i], own_out[i / N][i % N]);
    free(in);
    free(out);
    return 0;
}
