/* Adds up the verdicts of one site. No dependence or clause of either is lost. */
#pragma once

#include "lib/report/document.h"

/* For another copy of the site in one run, as of a template or on another rank. Both must be
 * checked for the whole to be, and the counts add up. */
void tc_verdict_add_copy(json_t *verdict, json_t *other);

/* For a check of the same source on another input. One whole check is enough. */
void tc_verdict_add_check(json_t *verdict, json_t *other);
