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

/* For two copies of one site, as of a template. The graver wins, and the counts add up. */
void tc_verdict_merge(json_t *verdict, json_t *other);
