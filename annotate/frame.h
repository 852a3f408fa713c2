/* Opens and closes site instances, and counts them. */
#pragma once

#include "annotate/lane.h"

enum tcr_ending { TCR_ENDED, TCR_LEFT_OPEN, TCR_OPEN_AT_EXIT };

/* `spawned` opens the frame of a task inside a task, which belongs to the enclosing site. Returns
 * NULL past TRACE_MAX_DEPTH. It may move `lane->frames`. */
struct tcr_frame *tcr_frame_open(struct tcr_lane *lane, struct tcr_point *site, bool spawned);

/* Call when a pause is over, before `lane->pause` says so. Frames that were opened during it stay
 * out of the journal until then, or a kill would make them unfinished instances. */
void tcr_frame_resume(struct tcr_lane *lane);

/* Closes the innermost frame. */
void tcr_frame_close(struct tcr_lane *lane, enum tcr_ending ending);

static inline void tcr_frame_close_down_to(struct tcr_lane *lane, uint32_t depth,
                                           enum tcr_ending ending)
{
    while (lane->depth > depth)
        tcr_frame_close(lane, ending);
}
