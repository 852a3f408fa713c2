/* Each `expect` comment gives a site and what must be said of it; score.py has their forms. The
 * values are whole numbers, so a threaded run prints exactly what a serial one does. */
#pragma once

#include <advisor-annotate.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { N = 60 };

#define BEGIN ANNOTATE_SITE_BEGIN
#define TASK ANNOTATE_ITERATION_TASK(task)
#define END ANNOTATE_SITE_END()

static double a[N + 2], b[N + 2];

/* Prints a digest of both arrays and of `extra`, and fills them again. */
static void show(double extra)
{
    double digest = 0;
    for (int i = 0; i < N + 2; i++) {
        digest += (a[i] + 3 * b[i]) * (i + 1);
        a[i] = (i * 37 + 11) % 23 - 7;
        b[i] = 0;
    }
    printf("%.17g %.17g\n", digest, extra);
}
