/* The report of `parallelize`: a plan, with what its patch was seen to do. */
#pragma once

#include "lib/plan/plan.h"
#include "lib/report/report.h"
#include "lib/run/trial/outputs.h"

typedef struct {
    guint threads;
    double speedup;
} TcMeasuredSpeedup;

typedef struct {
    const TcReference *reference;
    GArray *thread_counts; /* guint: on which the outputs were compared */
    TcTolerance tolerance;
    double largest_relative, largest_absolute;
    GArray *measured; /* TcMeasuredSpeedup; empty on one core */
    guint predicted_threads;
    const char *flags;                  /* the user's, for the hottest file */
    const char *patch_file, *directory; /* in which it applies */
} TcProof;

/* `proof` is NULL if nothing is threaded. The caller owns it. */
TcReport *tc_proof_report(const TcPlan *plan, const TcProof *proof, const GPtrArray *diagnoses);

/* Clauses and changes may quote the source. */
void tc_proof_withhold_source(TcReport *report);

/* Into a result. With no `patch`, nothing that quotes source is stored. */
gboolean tc_proof_save(const char *result, const TcReport *report, const GString *patch,
                       GError **error);

TcReport *tc_proof_load(const char *result, GError **error);
GString *tc_proof_load_patch(const char *result, GError **error);
