/* The time that sites spend in the kernel, and in library routines where threads hinder each other.
 */
#pragma once

#include "lib/model/contention.h"
#include "lib/result/result.h"
#include "lib/survey/members.h"

/* Adds those causes for each site, and sets the `seconds` of which their shares are parts. */
void tc_find_library_time(const TcResult *result, TcMembership *membership, double *seconds,
                          TcContention *contention);
