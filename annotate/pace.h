/* Decides when tasks are timed one by one, and when the countdown lets a group go by.
 *
 * A site earns credit as its tasks run and spends it on clock reads. Long tasks earn more than
 * they cost, so they are all timed. Short ones are timed in groups, and the credit that this saves
 * pays for a run of exact times now and then. */
#pragma once

#include "annotate/lane.h"

enum {
    TCR_PACE_SHARE = 32,  /* timing may take one part in this many of a site's time */
    TCR_PACE_CHARGE = 4,  /* event costs for each record: it is also paged in, copied and merged */
    TCR_PACE_FREE = 8192, /* records that a site starts with */
    TCR_PACE_MOST_SAVED = 4 * TCR_PACE_FREE,
    TCR_PACE_GROUP_COSTS = 3 * TCR_PACE_SHARE * TCR_PACE_CHARGE, /* a group spends a third */
    TCR_PACE_MAX_GROUP = 1024, /* bounds what is blurred when tasks suddenly get long */
};

static inline int64_t tcr_pace_charge(const struct tcr_lane *lane)
{
    return (int64_t)(lane->costs.task * TCR_PACE_CHARGE);
}

static inline int64_t tcr_pace_first_credit(const struct tcr_lane *lane)
{
    return TCR_PACE_FREE * tcr_pace_charge(lane);
}

/* Accounts for one record that covers `ticks`. */
static inline void tcr_pace_spend(const struct tcr_lane *lane, struct tcr_point *site,
                                  uint64_t ticks)
{
    int64_t charge = tcr_pace_charge(lane);
    int64_t credit = site->credit + (int64_t)(ticks / TCR_PACE_SHARE) - charge;
    int64_t most = TCR_PACE_MOST_SAVED * charge, least = -TRACE_RUN_TASKS * charge;
    site->credit = credit > most ? most : credit < least ? least : credit;
}

/* Exact times are wasted on an instance that will not be sampled. */
static inline bool tcr_pace_likely_sampled(const struct tcr_lane *lane,
                                           const struct tcr_frame *frame)
{
    const struct tcr_context *context = frame->context;
    uint64_t so_far = lane->now - frame->start;
    uint64_t expected = so_far > context->last_duration ? so_far : context->last_duration;
    uint64_t threshold = trace_sample_threshold(context->totals.context.outermost,
                                                context->totals.context.ticks, lane->quota);
    return (double)expected * 0x1p33 >= (double)threshold * frame->chance;
}

/* Credit comes in with the long tasks. Were it spent at once, every run would start just after one
 * and might never hold the next. So a run waits for 1 to 32 times its price, by chance. */
static inline bool tcr_pace_can_start_run(const struct tcr_lane *lane, const struct tcr_point *site)
{
    int64_t times = 1 + (int64_t)(lane->now * UINT64_C(0x9e3779b97f4a7c15) >> 59);
    return site->credit >= times * TRACE_RUN_TASKS * tcr_pace_charge(lane);
}

/* The countdown does not see a resume, so a group must be brief even when nothing is timed. */
static inline long tcr_pace_paused_group(const struct tcr_lane *lane, struct tcr_point *site)
{
    uint64_t now = tcr_clock_ticks();
    bool brief = now - site->paused_at < lane->costs.task * TCR_PACE_GROUP_COSTS;
    uint64_t group = brief ? 2 * site->paused_group : site->paused_group / 2;
    site->paused_at = now;
    site->paused_group = group < 1 ? 1 : group > TCR_PACE_MAX_GROUP ? TCR_PACE_MAX_GROUP : group;
    return (long)site->paused_group;
}

/* How many tasks to time together, starting with the one that begins now. */
static inline long tcr_pace_next_group(const struct tcr_lane *lane, struct tcr_frame *frame)
{
    const struct tcr_point *site = frame->site;
    if (frame->run_left) {
        frame->run_left--;
        return 1;
    }
    if (!site || !frame->context)
        return frame->spawned ? 1 : TCR_PACE_MAX_GROUP;
    if (control_paused(&lane->pause))
        return frame->spawned ? 1 : tcr_pace_paused_group(lane, frame->site);
    int64_t charge = tcr_pace_charge(lane);
    if (frame->spawned || site->credit >= TCR_PACE_FREE * charge ||
        (tcr_pace_can_start_run(lane, site) && tcr_pace_likely_sampled(lane, frame))) {
        frame->run_left = TRACE_RUN_TASKS - 1;
        return 1;
    }
    uint64_t target = lane->costs.task * TCR_PACE_GROUP_COSTS * 16 * (frame->has_locks ? 3 : 1);
    if (target >= site->mean_ticks * TCR_PACE_MAX_GROUP)
        return TCR_PACE_MAX_GROUP;
    return (long)(target / site->mean_ticks) + 1;
}
