/* Threads that stream through memory as fast as they can, for as long as they are told to. */
#pragma once

#include "lib/machine/topology.h"

typedef struct TcLoad TcLoad;

/* The calling thread is the first of `threads`, and may be bound to `processors[0]` for good.
 * Returns NULL if there is too little memory to outgrow the caches. */
TcLoad *tc_load_new(const TcTopology *topology, const guint *processors, guint threads);
void tc_load_free(TcLoad *load);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcLoad, tc_load_free)

/* Makes the first `threads` of them ready, on these processors; 1 lets the others sleep. */
void tc_load_rouse(TcLoad *load, const guint *processors, guint threads);

/* Bytes a second, of all that are ready; 0 if one of them lost its processor meanwhile. */
double tc_load_run(TcLoad *load, double seconds);

double tc_seconds_now(void);
