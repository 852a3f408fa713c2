/* Every prediction of one report. */
#pragma once

#include "lib/model/choice.h"
#include "lib/model/program.h"

typedef struct TcForecast TcForecast;

typedef enum { TC_UNCHECKED, TC_INDEPENDENT, TC_DEPENDENT } TcIndependence;

/* The share of a site's timed seconds that its loop takes when it is not annotated. */
typedef struct {
    double least;           /* 0 if the annotations are taken to change nothing */
    gboolean is_known;      /* so it is no more than that */
    double scalar;          /* the share that it takes if it is not vectorised */
    gboolean loses_vectors; /* once it is threaded; set by the forecast */
} TcTrueTime;

typedef struct {
    const TcMachine *machine;
    TcRuntime runtime;
    const TcSchedule *schedule; /* NULL to choose the best */
    const GArray *threads;      /* guint, rising */
    guint focus;                /* the index of the one that the headline is about */
    TcMemoryState memory;
    double load_scale;                  /* see tc_traffic_estimate */
    const TcWhatIf *what_ifs;           /* one for each of the recording's sites, or NULL */
    const TcIndependence *independence; /* likewise. A dependent site is never threaded */
    const TcContention *contention;     /* likewise */
    const TcTrueTime *true_times;       /* likewise */
    gboolean illustrated;               /* with task times and sketches of the threads */
    guint neighbours;                   /* see TcSetting */
    /* For one rank: the forecast of all ranks, whose sites `what_ifs` are for and whose choice of
     * sites and schedules is kept; and how many ranks share the effort. Otherwise NULL and 0. */
    const TcForecast *plan;
    guint plan_users;
    gboolean as_planned; /* take each site's speedup from the plan too, which is much quicker */
} TcQuestion;

typedef struct {
    const TcSite *site;
    TcTaskFacts facts;
    TcTraffic traffic;
    TcTrueTime true_time;
    double speedup_as_timed; /* at the focus, if the true time is not known; otherwise 0 */
    double seconds;          /* serial, with the what-ifs */
    double growth;           /* the factor by which its own what-if changes its time */
    GArray *predictions;     /* TcPrediction, one for each number of threads */
    GArray *compared;        /* TcCandidate, at the focus */
    TcTaskTimes task_times;
} TcSiteForecast;

typedef struct {
    double speedup[TC_ESTIMATES];
    gboolean *threaded;     /* for each site */
    TcAdvice *advice;       /* likewise; not for one rank */
    double unchecked_share; /* of the time that is saved, what sites with no verdict save */
} TcProgramForecast;

struct TcForecast {
    const TcRecording *recording;
    GArray *sites;   /* TcSiteForecast, in the recording's order */
    GArray *program; /* TcProgramForecast, one for each number of threads */
    double seconds;  /* of the serial program, with the what-ifs */
};

TcForecast *tc_forecast_new(const TcRecording *recording, double seconds,
                            const TcQuestion *question);
void tc_forecast_free(TcForecast *forecast);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcForecast, tc_forecast_free)
