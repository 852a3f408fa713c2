/* Divides the innermost frame's time into items: its own code, tasks, and groups of tasks. */
#pragma once

#include "annotate/lock.h"

/* Turns the countdown off, and credits the tasks that it let by. */
static inline void tcr_task_stop_countdown(struct tcr_lane *lane)
{
    if (!lane->armed)
        return;
    struct threadcast_countdown_v1 *countdown = &lane->countdown;
    struct tcr_frame *frame = tcr_lane_top(lane);
    if (countdown->lock_kind)
        tcr_lock_stop_counting(lane);
    frame->item_tasks += (uint64_t)(lane->armed - countdown->left);
    if (countdown->after_begin == countdown && countdown->expected != countdown)
        frame->activity = TCR_AFTER_UNTIMED_END;
    lane->armed = countdown->left = 0;
    countdown->expected = NULL;
}

/* Ends whatever `frame` was doing, and begins a task. `name` is what the countdown knows it by. */
void tcr_task_begin(struct tcr_lane *lane, struct tcr_frame *frame, enum tcr_activity kind,
                    const void *name);
void tcr_task_end(struct tcr_lane *lane, struct tcr_frame *frame);
void tcr_task_aggregate(struct tcr_lane *lane, struct tcr_frame *frame, uint64_t count);

/* Records the finished tasks of a group, which leaves the current one an item of its own. */
void tcr_task_split_group(struct tcr_lane *lane, struct tcr_frame *frame);

void tcr_task_finish_frame(struct tcr_lane *lane, struct tcr_frame *frame, uint64_t end);
