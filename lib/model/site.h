/* Predicts one site from its sampled instances. */
#pragma once

#include "lib/model/contention.h"
#include "lib/model/memory.h"
#include "lib/model/task_times.h"
#include "lib/model/what_if.h"
#include "lib/trace/recording.h"

typedef struct {
    const TcMachine *machine;
    TcRuntime runtime;
    TcTraffic traffic;
    TcWhatIf what_if;
    TcContention contention;
    guint neighbours; /* other MPI ranks on the node, which run the site at the same time */
    guint effort;     /* about how many steps one prediction may simulate */
} TcSetting;

typedef struct {
    double mean, deviation, longest; /* of the tasks that have no task inside them */
    double own_share;                /* of the site's time outside its outermost tasks */
    double lock_share;               /* of its time under the busiest lock */
    gboolean explicit_tasks, aggregated, nested_tasks;
    gboolean invented; /* no real instance survived */
} TcTaskFacts;

typedef struct {
    guint threads;
    TcSchedule schedule;
    double speedup[TC_ESTIMATES];
    double losses[TC_LOSSES]; /* shares of the threads' time; the rest is the site's work */
    double causes[TC_CAUSES]; /* the parts of those that each cause has */
    TcLossKind limit;         /* TC_LOSSES if it loses too little to name one */
    /* Threaded time over serial time: TC_ESTIMATES of them for each of the site's contexts in turn.
     */
    double *context_ratios;
    TcSketch sketch;          /* has no strokes unless it was asked for */
    double worst_memory_wait; /* at the low end, over the serial time; for a site with partners */
} TcPrediction;

TcCosts tc_costs_for(const TcMachine *machine, TcRuntime runtime, guint threads,
                     TcEstimate estimate);

typedef struct TcSiteModel TcSiteModel;

/* Uses as many samples as the effort allows. `site` and `setting` must outlive it. */
TcSiteModel *tc_site_model_new(const TcSite *site, const TcSetting *setting);
void tc_site_model_free(TcSiteModel *model);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcSiteModel, tc_site_model_free)

const TcTaskFacts *tc_site_model_facts(const TcSiteModel *model);

/* The factor by which the what-if changes the serial time of one of the site's contexts. */
double tc_site_model_growth(const TcSiteModel *model, guint context);

/* Only the likely speedup, which is quicker. */
double tc_site_model_speedup(TcSiteModel *model, guint threads, TcSchedule schedule);

/* The same for `static`. No loop schedule gets past `ceiling`, at which no thread would ever wait.
 */
double tc_site_model_static_speedup(TcSiteModel *model, guint threads, double *ceiling);

/* The share of its time that lies in instances which that schedule makes faster than `static` by
 * this factor. */
double tc_site_model_share_gaining(TcSiteModel *model, guint threads, TcSchedule schedule,
                                   double factor);

TcPrediction tc_site_model_predict(TcSiteModel *model, guint threads, TcSchedule schedule);
void tc_prediction_clear(TcPrediction *prediction);

/* Whether it gains enough, and loses nowhere in its range. */
gboolean tc_prediction_is_worthwhile(const TcPrediction *prediction);

/* Keeps the contexts' times in step. */
void tc_prediction_set_speedup(TcPrediction *prediction, const TcSite *site, TcEstimate estimate,
                               double speedup);

/* Both show the typical instance: half of the site's time is spent in instances no longer than it.
 * They are empty if there is none. */
TcTaskTimes tc_site_model_task_times(const TcSiteModel *model, guint most_bars);
TcSketch tc_site_model_sketch(const TcSiteModel *model, guint threads, TcSchedule schedule,
                              guint most_strokes);

/* A gain smaller than this is not worth the change, and is within the model's error. */
#define TC_WORTHWHILE_SPEEDUP 1.05
