/* What finished instances left behind, by the digests of their traces. */
#pragma once

#include "valgrind/tool/summary.h"

/* Takes the lists of `effects`. */
void repeat_remember(Digest digest, Effects *effects, const HitList *hits);

/* Whether an earlier instance did the same to the same memory. If so, sets its watches again, and
 * counts its findings again if asked to. */
Bool repeat_recall(Digest digest, Bool counts_findings);

/* When addresses may have come to mean something else. */
void repeat_forget_all(void);
