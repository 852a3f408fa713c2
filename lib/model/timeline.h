/* What each simulated thread does during one replay, and a sketch of it that has a bounded size. */
#pragma once

#include <glib.h>

typedef enum {
    TC_THREAD_IN_TASKS,
    TC_THREAD_IN_OWN_CODE,
    TC_THREAD_IN_OVERHEAD,
    TC_THREAD_IN_LOCKS, /* taking one, or waiting for it */
    TC_THREAD_IDLE,
    TC_THREAD_STATES
} TcThreadState;

typedef struct TcTimeline TcTimeline;

TcTimeline *tc_timeline_new(guint threads);
void tc_timeline_free(TcTimeline *timeline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcTimeline, tc_timeline_free)

/* Forgets the last replay. The next one's clock starts after `entry` seconds of overhead. */
void tc_timeline_restart(TcTimeline *timeline, double entry);

/* Call it in order of time for each thread, which is idle for the rest. */
void tc_timeline_add(TcTimeline *timeline, guint thread, TcThreadState state, double start,
                     double end);

/* A lane is this long, give or take the rounding of each state. */
enum { TC_LANE_LENGTH = 1000 };

typedef struct {
    guint thread;
    TcThreadState state;
    guint length;
} TcStroke;

typedef struct {
    double seconds;
    guint slices;
    GArray *strokes; /* TcStroke: one lane after another, each in order of time */
} TcSketch;

/* Time is cut into as many slices as about `most_strokes` allow, and a thread's time in each is
 * gathered by kind. Of a large team it shows threads evenly spaced from the idlest to
 * the busiest. */
TcSketch tc_timeline_sketch(const TcTimeline *timeline, guint most_strokes);
void tc_sketch_clear(TcSketch *sketch);
