/* Whether two runs left the same results. Each run is a folder that tc_workspace_run has filled. */
#pragma once

#include <glib.h>

/* What several serial runs agree on. */
typedef struct TcReference TcReference;

typedef enum { TC_VARIES_WITH_CLOCK, TC_VARIES_WITH_PROCESS, TC_VARIES_WITH_THREADS } TcVariesWith;

/* A field, or part of a file's name, that is not compared. One stands for the same field of the
 * like lines that follow. With a line but no field, it is a line that only some runs print. */
typedef struct {
    char *file;        /* relative; NULL for standard output */
    guint line, field; /* from 1; both 0 for the file's name */
    char *label;       /* the text just before it on its line */
    TcVariesWith cause;
} TcMask;

typedef struct {
    char *file;             /* as above */
    guint line;             /* 0 for a binary file, a missing one or the exit status */
    char *what;             /* a phrase that quotes no output, such as "a number differs" */
    char *expected, *found; /* the two fields, or NULL */
} TcDifference;

/* Runs the serial program once more with these NAME=VALUE settings, and leaves its outputs there.
 */
typedef gboolean TcSerialRun(char **settings, const char *outputs, gpointer data, GError **error);

/* `first` holds a plain serial run. Further ones go below `scratch`, where a later call finds them.
 * `shifter` is the path of TC_SHIFTER_FILE. */
#define TC_SHIFTER_FILE "threadcast-shifter.so"
TcReference *tc_reference_new(const char *first, const char *scratch, const char *shifter,
                              TcSerialRun *run, gpointer data, GError **error);
void tc_reference_free(TcReference *reference);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcReference, tc_reference_free)

/* Where serial runs differ for no known cause, or NULL. */
const TcDifference *tc_reference_instability(const TcReference *reference);

/* Whether nothing but masked fields and the exit status is left to compare. */
gboolean tc_reference_is_empty(const TcReference *reference);

const GPtrArray *tc_reference_masks(const TcReference *reference); /* TcMask */
const GPtrArray *tc_reference_files(const TcReference *reference); /* the names of those compared */
gboolean tc_reference_has_standard_output(const TcReference *reference);

/* For printed reals. All 0 asks for the same text. */
typedef struct {
    double relative, absolute;
} TcTolerance;

typedef struct {
    TcDifference *difference;                  /* the first; NULL if the run is right */
    double largest_relative, largest_absolute; /* of the reals that were let pass */
} TcComparison;

void tc_comparison_clear(TcComparison *comparison);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TcComparison, tc_comparison_clear)

/* Of a run on `threads` threads. It may add masks for fields that show that number. */
TcComparison tc_reference_compare(TcReference *reference, const char *outputs, guint threads,
                                  TcTolerance tolerance);
