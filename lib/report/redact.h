/* Takes out of a report what its owner may not share. Every format is rendered from the outcome.
 *
 * Whoever adds to a document keeps two rules: source text goes in a member called "source", of any
 * type, and no member is named after anything of the user's. A new string is redacted until
 * redact.c lists it as ours. */
#pragma once

#include "lib/report/document.h"

typedef enum { TC_SHARE_ALL, TC_SHARE_NO_SOURCE, TC_SHARE_REDACTED } TcSharing;

/* A copy, which the caller owns, with "contains_source" and "redacted" set. Reports that refer to
 * each other must be filtered as one document, so that a name gets one alias. */
json_t *tc_report_for_sharing(const json_t *report, TcSharing sharing);
