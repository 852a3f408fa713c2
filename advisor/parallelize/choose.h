/* Makes a plan from what a job has learnt. */
#pragma once

#include "advisor/parallelize/job.h"
#include "lib/plan/plan.h"

/* All zeros asks for what the model advises. */
/* A predicted speedup from which a loop is worth measuring all the same. */
#define TC_NEAR_MISS 0.9

typedef struct {
    gboolean is_bold;      /* also take loops that may lose, since they will be measured */
    const GPtrArray *only; /* TcHotLoop: of those that it would take, keep these; or NULL */
    GHashTable *schedules; /* from a TcHotLoop to one that was measured to be better; or NULL */
    guint threads;         /* 0 for the job's */
} TcChoice;

/* The caller owns it. */
TcPlan *tc_choose(const TcJob *job, const TcChoice *choice);

/* The TcHotLoop that it threads, the longest first. The caller owns the array. */
GPtrArray *tc_chosen_loops(const TcJob *job, const TcPlan *plan);

/* NULL if the timed run has not got it. */
const TcSite *tc_timed_site(const TcRecording *recording, const TcHotLoop *loop);
