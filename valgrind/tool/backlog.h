/* When each checked instance replays the trace. One that is likely to repeat an earlier instance
 * waits until it ends, and one whose tasks have begun to repeat waits for the end of each period.
 * Records are left out only if their digest then proves them the same as ones that were replayed.
 */
#pragma once

#include "valgrind/tool/replay.h"
#include "valgrind/tool/trace.h"

enum { LONGEST_PERIOD = 4 };

typedef struct {
    Digest digest;
    UWord start; /* as a length of the trace */
    HitList hits_before;
} PastTask;

typedef struct {
    Replay replay;
    const UWord *replayed; /* up to here */
    UWord start;
    Digest digest;     /* of all that bears on the instance's cells, unless it is disturbed */
    Bool is_disturbed; /* something else has changed them */
    Bool has_replayed; /* anything since the first task began */
    Bool waits_for_end;
    UWord next_comparison; /* the length at which to see whether that is in vain */

    /* The running task is the last of these. Only an unbroken row of long iterations is kept. */
    PastTask tasks[2 * LONGEST_PERIOD + 1];
    UInt task_count;
    UWord task_start;
    Bool only_iterates;
    UInt period, repeated; /* while it waits for tasks: how many make a period, and have come */
    HitList period_hits;
} Backlog;

/* `last_words` is the length of the trace of the site's last instance, or 0. */
Backlog *backlog_open(UInt site, UInt locks, UWord last_words);

/* Of the innermost. */
void backlog_close(void);

/* Ends a piece of the trace, and has it replayed where that is due. */
void backlog_cut(void);

/* Before the record of a task of the innermost instance. */
void backlog_next_task(Backlog *backlog, Bool is_iteration);

/* Replays all that it has not. */
void backlog_settle(Backlog *backlog);

/* The same, for a caller that will change the cells, or what they mean. */
void backlog_disturb(Backlog *backlog);
