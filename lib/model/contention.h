/* What the threads of a site would fight over, beyond its annotated locks, and what that costs. */
#pragma once

#include "lib/model/changes.h"
#include "lib/model/replay.h"

typedef enum {
    TC_CAUSE_ATOMICS,
    TC_CAUSE_OWNER_COUNTS, /* of shared_ptr, which are atomic once there is a second thread */
    TC_CAUSE_FALSE_SHARING,
    TC_CAUSE_HANDOVER,  /* of data between serial code and the team */
    TC_CAUSE_MIGRATION, /* of data between threads, as their iterations change */
    TC_CAUSE_EXCHANGE,  /* of data between threads, from one loop to the next */
    TC_CAUSE_STREAM,
    TC_CAUSE_FORTRAN_IO,
    TC_CAUSE_GENERATOR,
    TC_CAUSE_ALLOCATOR,
    TC_CAUSE_FAULTS,
    TC_CAUSE_MAPPINGS,
    TC_CAUSE_MPI,
    /* These are the patch's, and their sizes are in its TcChanges. */
    TC_CAUSE_ADDED_ATOMICS,
    TC_CAUSE_CRITICAL,
    TC_CAUSE_COPIES,
    TC_CAUSE_ORDERED,
    TC_CAUSES
} TcCauseKind;

/* How a task writes the cache lines that it shares falsely. */
typedef enum { TC_UPDATES_ONE_LINE, TC_STORES_IN_ONE_LINE, TC_SWEEPS_LINES } TcSharingWay;

typedef struct {
    double share; /* of the site's time */
    double rate;  /* updates or calls in a second of that time */
    double
        bytes; /* over which updates are spread, that move in an instance, or that a task writes */
    double scattered_bytes; /* of those that move, the ones in lines that are far apart */
    TcSharingWay way;
    /* Any of these may be NULL, and none is owned. */
    const char *function, *file, *call, *variable;
    guint line;
} TcCause;

/* The spread of updates that never meet. */
#define TC_UNSHARED_BYTES 1e15

/* Data that would go back and forth if this site were threaded and that one were not. */
typedef struct {
    guint site;
    double bytes; /* in an instance; 0 for none */
} TcPartner;

enum { TC_MOST_PARTNERS = 8 };

/* All of it is 0 for a site of which nothing is known. */
typedef struct {
    TcCause causes[TC_CAUSES];
    TcChanges changes;
    TcPartner partners[TC_MOST_PARTNERS];
    double array_bytes; /* of those that an instance goes through */
} TcContention;

/* The mean instance of a site, as it is to be predicted. */
typedef struct {
    double tasks, seconds;
    double cached_bytes; /* the most that it finds in other cores' caches; 0 if it runs once */
} TcInstanceSize;

/* Both are shares of the site's serial time. */
typedef struct {
    double added;   /* to its threaded time */
    double in_turn; /* which the threads can only do one at a time */
} TcDelay;

/* What does not fit in a core's own cache comes from a shared one, with or without threads. At
 * worst the cores share none. */
double tc_movable_bytes(const TcMachine *machine, TcEstimate estimate);

/* Sets a delay for each cause. */
void tc_contention_delays(const TcContention *contention, const TcMachine *machine,
                          const TcReplay *replay, TcInstanceSize size, TcDelay *delays);

/* Lengthens the outcome, and sets the thread-seconds that each cause loses. */
void tc_outcome_delay(TcReplayOutcome *outcome, guint threads, const TcDelay *delays, double *lost);
