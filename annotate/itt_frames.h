/* The open frames and overlapped tasks of the process. Any thread may end one. */
#pragma once

#include "annotate/itt_ledger.h"

/* `id` may be NULL. */
void tcr_itt_frame_begin(struct tcr_ledger *ledger, const char *domain, const struct itt_id *id);
void tcr_itt_frame_end(struct tcr_ledger *ledger, const char *domain, const struct itt_id *id);

/* `own_time` is on a clock of the program's, or ITT_NO_TIME. */
void tcr_itt_overlapped_begin(struct tcr_ledger *ledger, const char *domain,
                              const struct itt_id *id, const char *name, uint64_t own_time);
void tcr_itt_overlapped_end(struct tcr_ledger *ledger, const char *domain, const struct itt_id *id,
                            uint64_t own_time);
