/* Says now and then how far a running dependence check has got. It is always in whole lines, since
 * the program writes to the same terminal or log. */
#pragma once

#include "lib/run/collector.h"

typedef struct TcCheckProgress TcCheckProgress;

/* All the arguments must outlive it. */
TcCheckProgress *tc_check_progress_new(const TcCollection *collection, const char *result,
                                       const TcManifest *manifest);
void tc_check_progress_free(TcCheckProgress *progress);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcCheckProgress, tc_check_progress_free)

/* Call it many times a second, with the seconds since the program started. */
void tc_check_progress_tell(TcCheckProgress *progress, double now);
