/* Makes site instances with known task times. A tick is a nanosecond. */
#pragma once

#include "annotate/item.h"
#include "lib/model/replay.h"
#include "lib/trace/tree.h"

#define TICK 1e-9

/* The records of one instance, begun. */
GArray *synthetic_site(void);

void synthetic_add(GArray *records, enum trace_kind kind, guint64 value, guint32 argument);
void synthetic_tasks(GArray *records, guint count, guint64 ticks);

/* One task that holds `lock` for `held` ticks at its end. */
void synthetic_locked_task(GArray *records, guint64 ticks, guint32 lock, guint64 held);

/* One task: `before`, a nested binary recursion of this depth, then `after`. Returns its ticks. */
guint64 synthetic_recursive_task(GArray *records, guint depth, guint64 before, guint64 after);

/* Frees `records`. */
TcTaskTree *synthetic_tree(GArray *records);

/* As the recorder would store it in `limit` records. The caller owns the copy. */
GArray *synthetic_compacted(const GArray *records, gsize limit);

/* A machine on which nothing costs anything. */
TcReplay synthetic_replay(const char *schedule, TcRuntime runtime, guint threads);

TcReplayOutcome synthetic_run(const TcTaskTree *tree, TcReplay replay);

/* The simulated time, in ticks. */
double synthetic_ticks(const TcTaskTree *tree, const char *schedule, TcRuntime runtime,
                       guint threads);
