/* Edits that annotate a loop of the user's. */
#pragma once

#include "lib/plan/hot_loops.h"

typedef enum {
    TC_MARK_EACH_TASK,
    TC_MARK_FOR_TIMING, /* a loop of short iterations gets only its count, so its code stays as it
                           is */
    TC_MARK_SITE_ONLY,  /* to go with the edits that thread it */
    TC_MARK_TO_KEEP, /* each task, in the user's own files: the loop's directives stay as they are
                      */
} TcMarking;

/* What keeps it from being annotated and threaded, by its source alone. */
TcObstacle tc_hot_loop_obstacle(const TcHotLoop *loop);

/* Whether the two end on one statement, and so cannot both be annotated. */
gboolean tc_hot_loops_share_end(const TcHotLoop *outer, const TcHotLoop *inner);

/* Adds TcEdit. */
void tc_annotate(const TcHotLoop *loop, TcMarking marking, GPtrArray *edits);

/* The TcEdit for all these TcHotLoop, in an array that owns them. */
GPtrArray *tc_annotate_all(const GPtrArray *loops, TcMarking marking);

/* `placement` was worked out for the annotated loop, and has been moved to the user's text. This
 * gives it those of the annotations' changes that it relies on. */
void tc_annotation_bequeath(const TcHotLoop *loop, gboolean adds_to_body, TcPlacement *placement);
