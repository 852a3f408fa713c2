/* The cache lines that threads would share, from the addresses that samples caught. */
#pragma once

#include "lib/model/contention.h"
#include "lib/result/result.h"

/* Fewer say nothing of how far an instruction reaches. */
enum { TC_SAMPLES_FOR_REACH = 3 };

/* One that has tasks and took time. */
typedef struct {
    const TcResult *result;
    const TcSite *site;
    double seconds;
    const GPtrArray *accesses; /* TcSampledAccess in it */
} TcSampledSite;

/* Adds atomic updates, and the spread of reference counts. */
void tc_find_sharing(const TcSampledSite *sampled, TcContention *contention);

/* In bytes. */
double tc_access_reach(const TcSampledAccess *access);

/* A library's own data is mostly kept for each thread, or under a lock that is counted apart. */
gboolean tc_access_is_librarys(const TcSampledAccess *access);

gboolean tc_access_is_at(const TcSampledAccess *access, const char *file, guint line);

/* In bytes. Each is 0 if the samples do not show it. */
typedef struct {
    guint64 reach;  /* that they were seen to span */
    guint64 spread; /* over which even updates would meet as often as these did */
} TcSampledStores;

TcSampledStores tc_stores_at(const TcSamples *samples, const char *file, guint line);

/* Names the user's code at or above a node. `place`, which may be NULL, is more exact. */
void tc_cause_locate(TcCause *cause, const TcSamples *samples, guint node, const TcCodeAt *place);
