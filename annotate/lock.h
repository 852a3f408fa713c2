/* Times how long each item holds each lock. */
#pragma once

#include "annotate/lane.h"

void tcr_lock_acquire(struct tcr_lane *lane, const tcr_event *event);
void tcr_lock_release(struct tcr_lane *lane, const tcr_event *event);

/* Releases, at time `end`, what the innermost frame's task took and still holds. */
void tcr_lock_release_leftovers(struct tcr_lane *lane, uint64_t end);

/* Adds holds that took place between two times to the frame's current item. */
void tcr_lock_charge(struct tcr_frame *frame, const struct tcr_lock_use *use, uint64_t from,
                     uint64_t to);

/* Works out where in the item each lock was held. `ticks` is 0 if that is not known. */
void tcr_lock_place_uses(struct tcr_frame *frame, uint64_t ticks);
