/* Deals a loop's tasks to threads as libgomp and libomp do. */
#pragma once

#include "lib/model/loop_costs.h"

typedef struct {
    guint64 first, end;
    double share;  /* of those tasks that this thread runs; below 1 only for a long static,c loop */
    double cost;   /* seconds spent in the runtime */
    double shared; /* seconds more, during which no other thread can be dealt to */
} TcDispatchedChunk;

typedef struct TcChunkDispatch TcChunkDispatch;

/* Both arguments must outlive it. */
TcChunkDispatch *tc_chunk_dispatch_new(const TcLoopCosts *loop, const TcReplay *replay);
void tc_chunk_dispatch_free(TcChunkDispatch *dispatch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcChunkDispatch, tc_chunk_dispatch_free)

/* Call it in order of simulated time. False once there is no more for that thread. */
gboolean tc_chunk_dispatch_next(TcChunkDispatch *dispatch, guint thread, TcDispatchedChunk *given);
