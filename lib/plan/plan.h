/* Which sites to thread, with their directives and edits made consistent with each other. */
#pragma once

#include "lib/depend/verdict.h"

typedef enum {
    TC_THREADED,
    TC_LEFT_FOR_VERDICT,
    TC_LEFT_FOR_OBSTACLE,
    TC_LEFT_FOR_FORMAT,
    TC_LEFT_UNWANTED,
    TC_LEFT_NO_GAIN,
    TC_LEFT_MAY_LOSE,
    TC_LEFT_SLIGHT,
    TC_LEFT_FOR_PARTNER,
    TC_LEFT_UNTIMED,
    TC_LEFT_UNCHECKED,
    TC_LEFT_FOR_LEVEL, /* another level of its nest gains more */
    TC_LEFT_INSIDE,
    TC_LEFT_FOR_CLASH,     /* over what one of two sites needs to be threadprivate */
    TC_LEFT_UNREACHED,     /* by the check's input */
    TC_LEFT_ONE_ITERATION, /* on that input */
    /* These were found by trying it. */
    TC_LEFT_UNANNOTATED,
    TC_LEFT_UNBUILT,
    TC_LEFT_WRONG,
    TC_LEFT_SLOWER,
} TcDecision;

typedef struct TcPlannedSite TcPlannedSite;
struct TcPlannedSite {
    const TcVerdict *verdict;
    TcDecision decision;
    TcDecision advised;         /* by the prediction, whether or not that is followed */
    char *schedule;             /* may be NULL */
    char *condition;            /* without which it is too brief to gain; may be NULL */
    gboolean is_measured;       /* its speedup */
    gboolean may_gain_inside;   /* what limits it may not limit the loops in it */
    double share, speedup;      /* NAN without a prediction */
    const TcPlannedSite *other; /* that it is inside, or clashes with */
    const TcVariableVerdict *clash;
    GPtrArray *made_atomic; /* TcVariableVerdict: reductions for which copies would cost more */
    GPtrArray *simd_loops;  /* TcInnerLoop that get their directive */
    GPtrArray *copied_in;   /* TcMention of those and other inner loops */
    gboolean collapses, adds_simd, hides_task;
};

typedef struct {
    const TcCheck *check;
    GPtrArray *sites; /* TcPlannedSite, one for each verdict */
    GHashTable *by_verdict;
    GHashTable *threadprivate; /* from a key to the number of threaded sites that use it */
    GPtrArray *array_edits;    /* TcEdit, for large arrays anywhere in the program; not owned */
    gboolean has_unique_names; /* so a site is known by its name alone, in any copy of its file */
    guint threads;             /* for which it was predicted, or 0 */
    double speedup, low, high;
} TcPlan;

/* It has every site that can be threaded, until it is told otherwise. `check` must outlive it. */
TcPlan *tc_plan_new(const TcCheck *check);
void tc_plan_free(TcPlan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcPlan, tc_plan_free)

/* Call it once the sites are chosen. With `one_level`, no threaded site is inside another. */
void tc_plan_settle(TcPlan *plan, gboolean one_level);

TcPlannedSite *tc_plan_site(const TcPlan *plan, const TcVerdict *verdict);

gboolean tc_plan_is_threadprivate(const TcPlan *plan, const TcVariableVerdict *variable);

TcClass tc_plan_class(const TcPlan *plan, const TcVerdict *verdict,
                      const TcVariableVerdict *variable);
