/* One lane's totals of ITT tasks and frames. Every change is stored at once. */
#pragma once

#include "annotate/itt_guest.h"
#include "annotate/lane.h"

/* Brings the lane's clocks up to now, and returns its ledger. NULL if there is no room for one. */
struct tcr_ledger *tcr_ledger_open(struct tcr_lane *lane);

/* The wall clock, as of tcr_ledger_open. */
uint64_t tcr_ledger_now(const struct tcr_ledger *ledger);

/* `own_time` is on a clock of the program's, or ITT_NO_TIME. */
void tcr_ledger_begin_task(struct tcr_ledger *ledger, const char *domain, const char *name,
                           uint64_t own_time);

/* Ends the innermost open task of the domain, if there is one. */
void tcr_ledger_end_task(struct tcr_ledger *ledger, const char *domain, uint64_t own_time);

/* Counts an overlapped task, which has no thread and so no CPU time. */
void tcr_ledger_add_task(struct tcr_ledger *ledger, const char *domain, const char *name,
                         uint64_t nanoseconds);

/* A frame of 0 nanoseconds lay wholly in a pause, and leaves only its domain's name. */
void tcr_ledger_add_frame(struct tcr_ledger *ledger, const char *domain, uint64_t nanoseconds);

/* Counts a task or a frame that a limit kept out. */
void tcr_ledger_drop(struct tcr_ledger *ledger);

/* The open tasks of all threads end here. */
void tcr_ledger_note_exit(struct tcr_ledger *ledger);
