/* Times how long each item holds each lock. */
#pragma once

#include "annotate/lane.h"

void tcr_lock_acquire(struct tcr_lane *lane, const tcr_event *event);
void tcr_lock_release(struct tcr_lane *lane, const tcr_event *event);

/* Lets the countdown count the lock that was last taken, where none is held. */
static inline void tcr_lock_start_counting(struct tcr_lane *lane)
{
    if (lane->counted_lock && !lane->hold_count)
        lane->countdown.lock_kind = threadcast_lock_acquire;
}

/* Charges what it counted to the innermost frame. Call only if `countdown.lock_kind` is set. */
void tcr_lock_stop_counting(struct tcr_lane *lane);

/* Releases, at time `end`, what the innermost frame's task took and still holds. */
void tcr_lock_release_leftovers(struct tcr_lane *lane, uint64_t end);

/* Adds holds that took place between two times to the frame's current item. */
void tcr_lock_charge(struct tcr_frame *frame, const struct tcr_lock_use *use, uint64_t from,
                     uint64_t to);

/* Works out where in the item each lock was held. `ticks` is 0 if that is not known. */
void tcr_lock_place_uses(struct tcr_frame *frame, uint64_t ticks);
