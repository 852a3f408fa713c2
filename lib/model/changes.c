#include "lib/model/changes.h"

#include "lib/machine/bandwidth.h"

#include <math.h>

enum { CACHE_LINE_BYTES = 64 };

void tc_changes_add_atomics(TcChanges *changes, double updates, guint64 spread_bytes)
{
    double in_a_line = updates / fmax((double)spread_bytes / CACHE_LINE_BYTES, 1);
    changes->atomics += updates;
    changes->crowding += in_a_line;
    changes->busiest = fmax(changes->busiest, in_a_line);
}

TcChangeSeconds tc_changes_seconds(const TcChanges *changes, const TcMachine *machine,
                                   TcRuntime runtime, guint threads, double tasks_in_instance)
{
    TcCosts costs = tc_machine_costs(machine, runtime, threads);
    double handover = threads > 1 ? costs.handover : 0, atomic = costs.atomic;
    /* The threads clear their copies together, and merge them in turn, reading two and writing one.
     */
    double copies = changes->copied_bytes > 0
                        ? changes->copied_bytes * (1 + 3.0 * threads) / tc_bandwidth_of_one(machine)
                        : 0;
    return (TcChangeSeconds){(changes->atomics * atomic +
                              fmin(changes->crowding * threads, changes->atomics) * handover) /
                                     threads +
                                 copies / fmax(tasks_in_instance, 1),
                             changes->busiest * (atomic + handover) +
                                 (changes->criticals + (changes->ordered_share > 0)) *
                                     (fmax(costs.lock, 2 * atomic) + handover)};
}

static void add_loss(TcPrediction *prediction, TcLossKind kind, double share)
{
    for (TcLossKind loss = 0; loss < TC_LOSSES; loss++)
        prediction->losses[loss] *= 1 - share;
    prediction->losses[kind] += share;
    tc_prediction_name_limit(prediction);
}

void tc_prediction_add_changes(TcPrediction *prediction, const TcSite *site,
                               const TcSetting *setting, const TcChanges *changes)
{
    if (!site->tasks || site->seconds <= 0)
        return;
    double pieces = fmax(changes->finer, 1),
           task = site->seconds / (double)site->tasks * setting->what_if.time * pieces;
    TcChangeSeconds added =
        tc_changes_seconds(changes, setting->machine, setting->runtime, prediction->threads,
                           (double)site->tasks / (double)MAX(site->instances, 1) *
                               setting->what_if.iterations / pieces);
    double in_turn = added.in_turn + changes->ordered_share * task;
    for (TcEstimate estimate = 0; estimate < TC_ESTIMATES; estimate++) {
        double before = task / prediction->speedup[estimate],
               after = fmax(before + added.shared, in_turn);
        if (after > before && estimate == TC_LIKELY)
            add_loss(prediction,
                     after == in_turn || changes->atomics > 0 ? TC_LOSS_LOCKS : TC_LOSS_OVERHEAD,
                     1 - before / after);
        if (after > before)
            tc_prediction_set_speedup(prediction, site, estimate, task / after);
    }
}
