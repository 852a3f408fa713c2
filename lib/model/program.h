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
} TcPredictedSites;

/* Sets `threaded` for each site, or `slight` if it would gain but adds next to nothing to the
 * program's gain; and `speedup` for each estimate. */
void tc_program_predict(const TcPredictedSites *program, gboolean *threaded, gboolean *slight,
                        double *speedup);

/* Sets `speedup` for each estimate, with these sites threaded whether or not they gain. */
void tc_program_follow(const TcPredictedSites *program, const gboolean *threaded, double *speedup);
