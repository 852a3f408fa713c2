/* What a patch does to a site besides sharing out its tasks, and what that costs. */
#pragma once

#include "lib/model/site.h"

/* All of it is 0 for a site that needs only clauses on numbers. Counts are for one task. */
typedef struct {
    double atomics;
    double crowding;      /* each of those, over the cache lines that it may fall in */
    double busiest;       /* of those, the most that fall in one line */
    double criticals;     /* short critical sections, all with one name */
    double ordered_share; /* of a task's time; or 0 if nothing is ordered */
    double copied_bytes;  /* that each thread clears and merges, once in an instance */
    double finer;         /* how many tasks `collapse` makes of one; or 0 */
} TcChanges;

void tc_changes_add_atomics(TcChanges *changes, double updates, guint64 spread_bytes);

/* Each is for one task. The threads share the first, and take turns at the second. */
typedef struct {
    double shared, in_turn;
} TcChangeSeconds;

TcChangeSeconds tc_changes_seconds(const TcChanges *changes, const TcMachine *machine,
                                   TcRuntime runtime, guint threads, double tasks_in_instance);

void tc_prediction_add_changes(TcPrediction *prediction, const TcSite *site,
                               const TcSetting *setting, const TcChanges *changes);
