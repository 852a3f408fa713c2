/* The verdicts of one result. They are stored as the run goes, beside the logs that they come
 * from, so they outlive the binary and the sources. */
#pragma once

#include "lib/depend/verdict.h"
#include "lib/result/result.h"

/* Works them out from the logs in `result`, and stores them. NULL if they cannot be stored. The
 * caller owns the check. */
TcCheck *tc_verdicts_update(const char *result, TcNames *names, const TcManifest *manifest);

/* The size of a result's logs, which grows whenever there is news. */
guint64 tc_verdicts_log_bytes(const char *result);

/* For all the ranks of a launch. What cannot be read joins the result's problems. The caller owns
 * the check. */
TcCheck *tc_verdicts_of(TcResult *result);

/* NULL if that site has none. */
TcVerdict *tc_verdict_at(TcVerdictIndex *index, const TcPlace *site);
