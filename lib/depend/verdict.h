/* From what was seen of one site to its verdict, in the form that docs/dependencies.md describes.
 */
#pragma once

#include "lib/depend/evidence.h"
#include "lib/report/document.h"

/* A site that is not checked has a "cause" (a diagnosis id) and a "reason". `sources` is from
 * tc_source_cache_new. The caller owns it. */
json_t *tc_verdict_of(const TcCheckedSite *site, GHashTable *sources);

/* With no evidence. */
json_t *tc_verdict_unchecked(const TcPlace *place, const char *cause, const char *reason);

/* Makes it not-checked. What it found stays, to be added to other checks. */
void tc_verdict_withhold(json_t *verdict, const char *cause, const char *reason);

gboolean tc_verdict_is(const json_t *verdict, const char *name);

#define TC_REASON_SAMPLED "only a sample of its instances was checked"
#define TC_REASON_CUT_SHORT "the run was cut short"
