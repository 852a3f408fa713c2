/* Tells a field that follows the clock or the process id from a result, by what it is in a plain
 * run and in three with made-up clocks.
 *
 * A timing is the same on another date, and in proportion on a faster clock. A date or an id is
 * the one that its run had. What comes from a seed is neither, and nor is what varies by chance. */
#pragma once

#include "lib/run/trial/fields.h"
#include "lib/run/trial/run_folder.h"

typedef enum {
    TC_RUN_PLAIN,
    TC_RUN_SHIFTED,
    TC_RUN_FASTER, /* another date and rate */
    TC_RUN_LATER,  /* another date at the same rate */
    TC_RUNS
} TcRunKind;

/* The shifter's NAME=VALUE for any but the plain run. The caller frees it. */
char *tc_experiment_setting(TcRunKind kind);

typedef struct TcExperiment TcExperiment;

TcExperiment *tc_experiment_new(const TcRunFacts facts[TC_RUNS]);
void tc_experiment_free(TcExperiment *experiment);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcExperiment, tc_experiment_free)

typedef enum {
    TC_FINDING_CONSTANT,
    TC_FINDING_TIMING,
    TC_FINDING_DATE,
    TC_FINDING_PROCESS,
    /* The same on every made-up clock, as a ratio of two times is, or a rare accident. */
    TC_FINDING_SHARE,
    TC_FINDING_UNEXPLAINED,
} TcFinding;

/* `rest` is the plain run's line, just after the field. Without the faster run's field, give the
 * shifted run's again, and `has_faster` false. */
TcFinding tc_experiment_judge(TcExperiment *experiment, const TcField fields[TC_RUNS],
                              gboolean has_faster, TcFields rest);

/* Whether its words are those of a timing. That alone never masks a field. */
gboolean tc_line_speaks_of_time(TcSpan line);
