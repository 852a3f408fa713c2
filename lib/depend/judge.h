/* From what a run saw of its sites, and from their source, to their verdicts. */
#pragma once

#include "lib/depend/evidence.h"
#include "lib/depend/verdict.h"
#include "lib/source/program.h"

/* `sites` has a TcCheckedSite for each copy of each site. With `withholds_source`, nothing in the
 * check quotes it. The caller owns the check. */
TcCheck *tc_judge(const GPtrArray *sites, TcProgram *program, gboolean withholds_source);
