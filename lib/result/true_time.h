/* How long the loop of each site takes when it is not annotated. */
#pragma once

#include "lib/model/forecast.h"
#include "lib/result/result.h"

/* One for each of the recording's sites; the caller frees the array. A survey in `project` settles
 * what the annotated code can only bound. */
TcTrueTime *tc_true_times(const TcResult *timed, const char *project);

/* Both ran to their end. The program itself may have another name, since it is another build. */
gboolean tc_runs_had_same_input(const TcManifest *first, const TcManifest *second);
