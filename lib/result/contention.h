/* Finds in a timed run's samples what the threads of each site would fight over. */
#pragma once

#include "lib/model/contention.h"
#include "lib/result/result.h"

/* One for each of the recording's sites. The caller frees the array, whose names are the result's.
 */
TcContention *tc_result_contention(const TcResult *result);
