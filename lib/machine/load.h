/* Threads that stream through memory as fast as they can, for as long as they are told to. */
#pragma once

#include "lib/machine/cgroup.h"
#include "lib/machine/topology.h"

typedef struct TcLoad TcLoad;

/* Whether there is memory for `loads` loads of that many threads, with plenty to spare. */
gboolean tc_load_fits(const TcTopology *topology, guint threads, guint loads);

/* Whether others have since used up what was to spare, so that the load should be freed. */
gboolean tc_load_is_in_the_way(const TcLoad *load, const TcCgroup *cgroup);

/* The calling thread is the first of `threads`, and may be bound to `processors[0]` for good.
 * Ask tc_load_fits first. Returns NULL if the memory is refused. */
TcLoad *tc_load_new(const TcTopology *topology, const guint *processors, guint threads);
void tc_load_free(TcLoad *load);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcLoad, tc_load_free)

/* Makes the first `threads` of them ready, on these processors; 1 lets the others sleep. */
void tc_load_rouse(TcLoad *load, const guint *processors, guint threads);

/* Bytes a second, of all that are ready; 0 if one of them lost its processor meanwhile. */
double tc_load_run(TcLoad *load, double seconds);

/* The time for a word to go to another core and back, where a thread clears it whenever it is set.
 * It shows how far apart two virtual processors are at the moment. Infinite with no answer. */
double tc_round_trip(guint32 *echo);

/* A round trip this many times longer than another leaves a group of cores that the other does not.
 */
#define TC_FARTHER 2.0

/* The round trip to the second of its threads, which must be ready. */
double tc_load_round_trip(TcLoad *load);

double tc_seconds_now(void);
