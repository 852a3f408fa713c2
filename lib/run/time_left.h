/* How far a dependence check has got and how long it has to go, by a native run of the same work.
 * Nothing here reads a clock or a file. */
#pragma once

#include "lib/result/check_tallies.h"
#include "lib/trace/recording.h"

/* Of all the sites that have one name. */
typedef struct {
    TcTally counts;
    double own_seconds; /* less those of the sites inside */
} TcNativeSite;

typedef struct {
    double seconds; /* since the check began */
    double share;   /* that was then first seen to be done */
} TcMilestone;

/* A TcNativeSite for each site's name. The caller owns the table. */
GHashTable *tc_native_sites(const TcRecording *recording);

/* The share of the native run's time in sites that `checked`, a TcTally for each name, stands for.
 * NAN if it has more of some site than that run had, since it is then other work. */
double tc_share_checked(GHashTable *native, GHashTable *checked);

/* At `now`, from milestones in order. NAN if they show no pace, or one that has not been kept. */
double tc_seconds_left(const TcMilestone *milestones, guint count, double now);
