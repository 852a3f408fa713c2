/* Switches, such as one for debugging, that a loop does not change. */
#pragma once

#include "lib/depend/context.h"

/* A condition that was off in the run and without which `term` cannot run, as the site can write
 * it; or NULL. The caller frees it. */
char *tc_guard_of(const TcSiteContext *context, TcTerm term);

/* Whether some such condition decides if it runs. What it reads may then not exist. */
gboolean tc_is_switched(const TcSiteContext *context, TcTerm term);

/* As in `if (i == 0)`. */
gboolean tc_is_for_one_iteration(const TcSiteContext *context, TcTerm term);
