/* The loops that a survey offers as sites: one for each nest, and together most of the time. */
#pragma once

#include "lib/plan/hot_loops.h"

typedef struct {
    TcHotLoop *loop;
    double seconds; /* with no other offered loop around it */
} TcOffer;

typedef struct {
    GPtrArray *loops; /* all the TcHotLoop */
    /* TcOffer, the longest first. Loops are passed over for those inside them, and are `done` if
     * they are annotated or threaded. */
    GArray *offered, *passed, *done;
} TcOffers;

/* From what the code index has stored, with no source. `poor_sites` is as from tc_poor_sites, or
 * NULL; loops inside those are offered. `samples` must outlive the offers. */
TcOffers *tc_offers_new(const TcSamples *samples, GHashTable *poor_sites);
void tc_offers_free(TcOffers *offers);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcOffers, tc_offers_free)
