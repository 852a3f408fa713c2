/* Times by function, by loop and by caller, with recursion counted once. */
#pragma once

#include "lib/survey/samples.h"

typedef struct {
    const TcSampledCode *code;
    /* A function's own time includes its loops'. A loop's leaves out the loops and calls in it. */
    double self, total;
} TcCodeTime;

typedef gboolean (*TcCodeTest)(const TcSampledCode *code, gconstpointer data);

/* One tree for all threads, of the stacks that hold some code that passes `test`, which may be
 * NULL. The caller owns it. */
TcSamples *tc_samples_merged(const TcSamples *samples, TcCodeTest test, gconstpointer data);

/* TcCodeTime for all that took any, the greatest total first. The caller owns these arrays. */
GArray *tc_totals_by_code(const TcSamples *samples);

/* The same for the functions that call `function`, with the time that they spend in it as `total`.
 */
GArray *tc_totals_by_caller(const TcSamples *samples, const TcSampledCode *function);

/* The index of the nearest node at or above this one that is a function or a root. */
guint tc_function_node(const TcSamples *samples, guint index);
