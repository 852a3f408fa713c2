/* How each thread can get its own of a subject: by a clause, through a local that stands in for it,
 * or as a copy that the patch makes. */
#pragma once

#include "lib/depend/context.h"

/* Sets that in the verdict, or says why there is no way. `operation` is that of a reduction into
 * the copy, or TC_OP_NONE. */
TcBar tc_arrange_copy(const TcSiteContext *context, TcSubject *subject, TcOperator operation);

/* C++ has no reduction of std::complex, and for wide numbers clang needs libatomic. */
gboolean tc_clause_reduces(const TcRoutine *routine, TcType type);

/* Sets the verdict's `spread`, and from the run the size of a copy that has no fixed one. */
void tc_measure_copy(const TcSiteContext *context, const TcSubject *subject);
