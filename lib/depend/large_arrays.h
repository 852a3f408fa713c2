/* Fortran locals that are static only for their size, which -fopenmp would move to the stack. */
#pragma once

#include "lib/depend/context.h"

/* Adds a TcLargeArray for each in the program. */
void tc_find_large_arrays(TcCheck *check, TcProgram *program);

/* Notes in the verdict those of the construct's callees of which each thread needs its own. */
void tc_note_own_arrays(const TcSiteContext *context, const GPtrArray *observed);

/* Whether it is one of those, and its routine uses it only as scratch. */
gboolean tc_is_own_array(const TcSiteContext *context, const TcObserved *observed);
