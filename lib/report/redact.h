/* Takes out of a report what its owner may not share. Every format is rendered from the outcome.
 *
 * Both filters deny by default. Redaction replaces every text and every member's name that is not
 * in vocabulary.c. Without source, a text stays only if it is there, or if redact.c says that its
 * member holds no source. Source text goes in a member called "source", of any type. */
#pragma once

#include "lib/report/report.h"

typedef enum { TC_SHARE_ALL, TC_SHARE_NO_SOURCE, TC_SHARE_REDACTED } TcSharing;

/* A copy, which the caller owns, with "contains_source" and "redacted" set. Reports that refer to
 * each other must be filtered as one document, so that a name gets one alias. */
TcReport *tc_report_for_sharing(const TcReport *report, TcSharing sharing);
