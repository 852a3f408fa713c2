/* What a patch does to a site besides sharing out its tasks, and what that costs. */
#pragma once

#include "lib/machine/profile.h"

/* Whether the threaded loop is scalar where the serial one may be vectorised. */
typedef enum {
    TC_KEEPS_VECTORS,
    TC_LOSES_MEASURED_VECTORS, /* the serial loop is taken to have none, unless a survey shows them
                                */
    TC_LOSES_VECTORS,
} TcVectorLoss;

/* All of it is 0 for a site that needs only clauses on numbers. Counts are for one task. */
typedef struct {
    double atomics;
    double crowding;      /* each of those, over the cache lines that it may fall in */
    double busiest;       /* of those, the most that fall in one line */
    double criticals;     /* short critical sections, all with one name */
    double ordered_share; /* of a task's time; or 0 if nothing is ordered */
    double copied_bytes;  /* that each thread clears and merges, once in an instance */
    double copy_updates;  /* in those copies */
    double finer;         /* how many tasks `collapse` makes of one; or 0 */
    double scalar_excess; /* the share of its time that inner loops add by losing their vectors */
    TcVectorLoss loses_vectors;
} TcChanges;

void tc_changes_add_atomics(TcChanges *changes, double updates, guint64 spread_bytes);

/* How many of the atomic updates find their cache line with another thread. An instance has `times`
 * as many. */
double tc_changes_line_moves(const TcChanges *changes, guint threads, double times);

/* Each is for one task. */
typedef struct {
    double atomics, copies; /* are added to the team's time */
    double busiest_line;    /* the threads take turns at this */
    double turn;            /* one, at a critical section or an ordered block */
} TcChangeSeconds;

TcChangeSeconds tc_changes_seconds(const TcChanges *changes, const TcMachine *machine,
                                   const TcCosts *costs, double tasks_in_instance);
