/* The process's open ITT frames. One may end on another thread than it began on. */
#pragma once

#include "annotate/itt_ledger.h"

/* `id` may be NULL. A begin of an open frame is ignored, and so is an end of any other. */
void tcr_itt_frame_begin(struct tcr_ledger *ledger, const char *domain, const struct itt_id *id);
void tcr_itt_frame_end(struct tcr_ledger *ledger, const char *domain, const struct itt_id *id);
