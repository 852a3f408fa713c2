/* Holds each access in the trace against what an instance's other tasks did. */
#pragma once

#include "valgrind/tool/finding.h"
#include "valgrind/tool/heap.h"
#include "valgrind/tool/shadow.h"

typedef struct {
    UInt number;
    Bool is_iteration;
} Task;

/* Cells do not count the tasks that were left out. From `first` on, they are this far behind. */
typedef struct {
    UInt first, behind;
} Omission;

typedef struct Replay {
    Shadow shadow;
    UInt level, site;
    UInt task, tasks; /* the one that is running, or 0; and how many have begun */
    LIST(Task) open_tasks;
    LIST(Omission) omissions;
    UInt locks;
    Span private_stack; /* its frames belong to one task */
    UWord setting;   /* a hash of the site, the locks, and whether no task, the first or a later one
                        runs */
    UWord situation; /* the same, and which tasks the running one is inside */
    /* Each is added to addresses, so that one comparison shows both to be as before. */
    UWord epoch, chunk_epoch;
    UWord era;    /* of those */
    HitList hits; /* all the findings that it has counted, until somebody takes them */
    /* For a heap block with a conflict, before its cells go. */
    void (*on_free)(const struct Replay *replay, const Block *block);
} Replay;

/* The address of errno, which each thread will have of its own. */
extern Addr replay_errno;

void replay_start(Replay *replay, UInt level, UInt site, UInt locks);
void replay_records(Replay *replay, const UWord *record, const UWord *end);

/* Call it when cells have been forgotten, or the private stack has changed. */
void replay_new_epoch(Replay *replay);

/* Counts as a write at `code` to the cells that other tasks touched, unless that is 0. Returns
 * whether any cell has a conflict. */
Bool replay_release(Replay *replay, Span span, UInt context, Addr code);

/* The last `count` tasks have been done again, with the same accesses. */
void replay_omit(Replay *replay, UInt count);
