/* What reference.c learns from serial runs, and comparison.c holds other runs to. */
#pragma once

#include "lib/run/trial/masks.h"
#include "lib/run/trial/saved_run.h"

struct TcReference {
    TcSavedRun *plain;
    GPtrArray *masks;  /* TcMasks, for each of its outputs */
    GPtrArray *listed; /* TcMask */
    GPtrArray *files;
    GArray *passing_files; /* the shapes of names that are written or not, depending on the clock */
    TcDifference *instability;
    gboolean has_results, has_standard_output;
};

/* `expected` and `found` may be NULL. */
TcDifference *tc_difference_new(const char *file, guint line, const char *what,
                                const TcSpan *expected, const TcSpan *found);
void tc_difference_free(TcDifference *difference);

TcDifference *tc_difference_of_endings(const TcRunFacts *expected, const TcRunFacts *found);
TcDifference *tc_difference_of_fields(const char *file, guint line, const TcField *expected,
                                      const TcField *found);

/* Of two lines that do not match. */
TcDifference *tc_difference_of_lines(const char *file, const TcOutputLines *expected,
                                     const TcOutputLines *found);

/* Of a file that only one run wrote or deleted. */
TcDifference *tc_difference_of_presence(const TcOutput *output, gboolean is_expected);
