/* Whether the iterations of a loop inside a site can run in the lanes of a vector. The run had no
 * task for them, so the source must show it. */
#pragma once

#include "lib/depend/context.h"

/* Past so many uses in one loop, comparing all the pairs is not worth it. */
enum { TC_MOST_PAIRED_USES = 1024 };

typedef struct {
    const TcSiteContext *site;
    GHashTable *subjects; /* from the node of a use to the site's subject for it */
    gboolean may_overlap; /* by what the run saw */
} TcLanes;

/* Release with tc_lanes_clear. */
TcLanes tc_lanes(const TcSiteContext *site);
void tc_lanes_clear(TcLanes *lanes);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TcLanes, tc_lanes_clear)

/* Adds the TcEdit that give it a simd directive, if it can have one. They hold only if the compiler
 * has vectorised it with no test, which shows that arrays of different names are apart. */
void tc_lanes_add_directive(const TcLanes *lanes, const TcNode *loop, GPtrArray *edits);
