/* Finds what the threads of each site would fight over, in a timed run's samples and in its check.
 */
#pragma once

#include "lib/depend/verdict.h"
#include "lib/model/contention.h"
#include "lib/result/result.h"

/* One for each of the recording's sites, as in `verdicts`, where it may be NULL. The caller
 * frees the array, whose names are those of the result and the verdicts. */
TcContention *tc_result_contention(const TcResult *result, const TcVerdict *const *verdicts);
