/* Inner loops that gcc vectorises, each named in a comment. */
#include "advisor-annotate.h"

#include <stdio.h>
#include <stdlib.h>

enum { N = 64 };

#define HINT(words) _Pragma(#words)
#define NO_OVERLAP HINT(GCC ivdep)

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

__attribute__((noinline)) static void starts_from_scratch(float *restrict out)
{
    ANNOTATE_SITE_BEGIN(starts_from_scratch);
    for (int i = 0; i < N; i++) {
        ANNOTATE_ITERATION_TASK(task);
        int t = 0;
        for (int j = t; j < N; j++) { /* simd: first */
            t = j * 3;
            out[i * N + j] += (float)t;
        }
    }
    ANNOTATE_SITE_END();
}

__attribute__((noinline)) static void product(float *restrict out, const float *restrict in)
{
    ANNOTATE_SITE_BEGIN(product);
    for (int i = 0; i < N; i++) {
        ANNOTATE_ITERATION_TASK(task);
#pragma GCC unroll 2

        /* The hint is not next to its loop,
         * but still for it. */
        for (int j = 0; j < N; j++) { /* simd: middle */
            float sum = 0;
            for (int k = 0; k < N; k++)
                sum += in[i * N + k] * in[k * N + j];
            out[i * N + j] += sum;
        }
    }
    ANNOTATE_SITE_END();
}

/* Only its first call has arrays that are apart, and only that one is checked. */
__attribute__((always_inline)) static inline void add(float *out, const float *in)
{
    ANNOTATE_SITE_BEGIN(add);
    for (int i = 0; i < N; i++) {
        ANNOTATE_ITERATION_TASK(task);
        for (int j = 0; j < N - 4; j++) /* simd: twice */
            out[i * N + j] += in[i * N + j] / 4;
    }
    ANNOTATE_SITE_END();
}

__attribute__((noinline)) static void row_sums(int *restrict out, const int *restrict in)
{
    ANNOTATE_SITE_BEGIN(row_sums);
    for (int i = 0; i < N; i++) {
        ANNOTATE_ITERATION_TASK(task);
        for (int j = 0; j < N; j++) /* simd: sums */
            out[i] += in[i * N + j];
    }
    ANNOTATE_SITE_END();
}

int counts[N * N] = {1, 2}, sums[N], width = N;

__attribute__((noinline)) static void brighten(unsigned char *restrict out)
{
    ANNOTATE_SITE_BEGIN(brighten);
    NO_OVERLAP
    for (int y = 0; y < N; y++) {
        ANNOTATE_ITERATION_TASK(task);
        for (int x = 0; x < width; x++)
            out[y * width + x] = out[y * width + x] / 2 + 64;
    }
    ANNOTATE_SITE_END();
}

/* A copy of either bound would change the result, or not compile. */
__attribute__((noinline)) static void darken(unsigned char *restrict out, const int *which)
{
    ANNOTATE_SITE_BEGIN(darken);
    for (int y = 0; y < N; y++) {
        ANNOTATE_ITERATION_TASK(task);
        for (int x = 0; x < width; x++)
            out[y * N + x] -= which == &width;
    }
    ANNOTATE_SITE_END();
    ANNOTATE_SITE_BEGIN(darken_more);
    for (int y = 0; y < N; y++) {
        ANNOTATE_ITERATION_TASK(task);
        extern int height;
        for (int x = 0; x < height; x++)
            out[y * N + x] -= 3;
    }
    ANNOTATE_SITE_END();
}

int height = N;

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
    starts_from_scratch(out);
    product(out, in);
    add(&own_out[0][0], &own_in[0][0]);
    if (count > 1)
        add(&own_out[0][1], &own_out[0][0]);
    row_sums(sums, counts);
    unsigned char *image = calloc(N, N);
    brighten(image);
    darken(image, &width);
    printf("%d %d\n", image[N], sums[0]);
    free(image);
    for (int i = 0; i < N * N; i += 37)
        printf("%g %g\n", out[i], own_out[i / N][i % N]);
    free(in);
    free(out);
    return 0;
}
