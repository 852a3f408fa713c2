/* Finds one report's site in another. Adding directives moves lines, and may be done in a copy of
 * the file. */
#pragma once

#include "lib/report/document.h"

/* The last part of its "file", or "". */
const char *tc_json_base_name(const json_t *object);

/* 0 for one place, and infinite for sites that cannot be the same. */
double tc_site_distance(const json_t *first, const json_t *second);

/* The index in `sites` of the one that is most like `site`, or -1. */
gssize tc_nearest_site(const json_t *sites, const json_t *site);

/* That one if it has the same name and file, or else NULL. */
const json_t *tc_same_site(const json_t *sites, const json_t *site);
