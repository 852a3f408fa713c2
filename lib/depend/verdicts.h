/* The verdicts of a result. They are stored as the run goes, so they outlive the binary and the
 * sources; the tool's logs stay only until that is done. */
#pragma once

#include "lib/report/document.h"
#include "lib/result/result.h"

/* Works them out from the logs in `result`, if there are any, and stores them. Once the run has
 * ended it removes the logs. Returns them for the caller to own, or NULL. */
json_t *tc_verdicts_update(const char *result, TcNames *names, const TcManifest *manifest,
                           GError **error);

/* The size of a result's logs, which grows whenever there is news. */
guint64 tc_verdicts_log_bytes(const char *result);

/* An array of them, for all the ranks of a launch. What cannot be read joins the result's problems.
 * The caller owns it. */
json_t *tc_verdicts_of(TcResult *result);

/* The one for that site, or NULL. */
json_t *tc_verdicts_find(const json_t *verdicts, const TcPlace *site);
