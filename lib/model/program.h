/* The whole program's gain: which sites to thread where they nest, with no time counted twice. */
#pragma once

#include "lib/model/site.h"

/* `predictions` has an entry for each of the recording's sites, all for one number of threads; it
 * is NULL for a site that is not to be threaded. Sets `threaded` for each site, and `speedup` for
 * each estimate. */
void tc_program_predict(const TcRecording *recording, double seconds,
                        const TcPrediction *const *predictions, gboolean *threaded,
                        double *speedup);
