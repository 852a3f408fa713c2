/* Deals a loop's tasks to threads as libgomp and libomp do. */
#pragma once

#include "lib/model/loop.h"

typedef struct {
    guint64 first, end;
    double share;  /* of those tasks that this thread runs; below 1 only for a long static,c loop */
    double cost;   /* seconds spent in the runtime */
    double shared; /* seconds more, during which no other thread can be dealt to */
} TcDeal;

typedef struct TcDealer TcDealer;

/* Both arguments must outlive it. */
TcDealer *tc_dealer_new(const TcLoop *loop, const TcReplay *replay);
void tc_dealer_free(TcDealer *dealer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcDealer, tc_dealer_free)

/* Call it in order of simulated time. False once there is no more for that thread. */
gboolean tc_dealer_next(TcDealer *dealer, guint thread, TcDeal *deal);
