/* The whole program's gain: which sites to thread where they nest, with no time counted twice. */
#pragma once

#include "lib/model/site.h"

typedef struct {
    const TcRecording *recording;
    double seconds;
    const double
        *context_seconds; /* serial; these and `seconds` differ from the recording's in a what-if */
    double start[TC_ESTIMATES]; /* seconds to create the threads */
    /* One for each of the recording's sites, all for one number of threads. NULL for a site that is
     * not to be threaded. */
    const TcPrediction *const *predictions;
    const TcContention *contention; /* for each site, or NULL */
    double transfer[TC_ESTIMATES];  /* seconds for each byte that goes to a partner and back */
    double movable_bytes[TC_ESTIMATES];
} TcPredictedSites;

typedef enum {
    TC_ADVICE_THREAD,
    TC_ADVICE_OTHER_LEVEL,
    TC_ADVICE_NO_GAIN,
    TC_ADVICE_MAY_LOSE,
    TC_ADVICE_SLIGHT,  /* it adds next to nothing to the program's gain */
    TC_ADVICE_PARTNER, /* it may lose, once its data moves to a site that stays serial */
} TcAdvice;

/* Sets `threaded` and `advice` for each site, and `speedup` for each estimate. */
void tc_program_predict(const TcPredictedSites *program, gboolean *threaded, TcAdvice *advice,
                        double *speedup);

/* Sets `speedup` for each estimate, with these sites threaded whether or not they gain. */
void tc_program_follow(const TcPredictedSites *program, const gboolean *threaded, double *speedup);
