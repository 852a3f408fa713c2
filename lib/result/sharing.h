/* The cache lines that threads would share, from the addresses that samples caught. */
#pragma once

#include "lib/model/contention.h"
#include "lib/result/result.h"
#include "lib/survey/members.h"

/* Adds the causes that addresses show. `sampled_seconds` and `contention` are for each site. */
void tc_find_sharing(const TcResult *result, TcMembership *membership,
                     const double *sampled_seconds, TcContention *contention);

/* Names the user's code at or above a node. `place`, which may be NULL, is more exact. */
void tc_cause_locate(TcCause *cause, const TcSamples *samples, guint node, const TcCodeAt *place);
