#include "annotate/cost.h"

#include "annotate/pairing.h"

enum { ROUNDS = 8, EVENTS = 64 };

static uint64_t least(uint64_t first, uint64_t second)
{
    return first < second ? first : second;
}

/* Runs the real code on a lane in memory. The quickest round is the one that nothing disturbed. */
struct tcr_costs tcr_cost_measure(void)
{
    struct tcr_lane *lane = tcr_lane_new(NULL, (struct tcr_costs){0, 0});
    if (!lane)
        return (struct tcr_costs){1, 1};
    lane->archive_closed = true;
    lane->next_upkeep = UINT64_MAX;
    lane->quota = 1;
    const tcr_event begin = {.kind = threadcast_site_begin, .name = "", .file = "", .line = 1};
    const tcr_event task = {.kind = threadcast_iteration_task, .name = "", .file = "", .line = 2};
    const tcr_event end = {.kind = threadcast_site_end, .name = "", .file = "", .line = 3};

    uint64_t tasks = UINT64_MAX, sites = UINT64_MAX;
    for (int round = 0; round < ROUNDS; round++) {
        tcr_pair_event(lane, &begin);
        uint64_t start = tcr_clock_ticks();
        for (int i = 0; i < EVENTS; i++)
            tcr_pair_event(lane, &task);
        tasks = least(tasks, tcr_clock_ticks() - start);
        tcr_pair_event(lane, &end);

        start = tcr_clock_ticks();
        for (int i = 0; i < EVENTS; i++)
            tcr_pair_event(lane, i % 2 ? &end : &begin);
        sites = least(sites, tcr_clock_ticks() - start);
    }
    tcr_lane_free(lane);
    /* A coarse clock may show no cost at all, which would make every task worth timing. */
    return (struct tcr_costs){tasks < EVENTS ? 1 : tasks / EVENTS, sites / EVENTS};
}
