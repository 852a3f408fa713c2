/* Tells from the stack which open frames the program has left without ending them.
 *
 * Pairing is dynamic, and a site may be begun in one function and go on in another. So a frame is
 * given up only on evidence: the annotation now reached belongs to a frame around it.
 * Each function returns how many frames are still alive. */
#pragma once

#include "annotate/lane.h"

uint32_t tcr_repair_before_site_begin(const struct tcr_lane *lane, const struct tcr_point *site,
                                      struct tcr_position here);
uint32_t tcr_repair_before_site_end(const struct tcr_lane *lane, const tcr_event *event,
                                    struct tcr_position here);
uint32_t tcr_repair_before_task_begin(const struct tcr_lane *lane, const struct tcr_point *task,
                                      struct tcr_position here);
uint32_t tcr_repair_before_task_end(const struct tcr_lane *lane, struct tcr_position here);

/* Notes where the frame's tasks run. */
void tcr_repair_note_task(struct tcr_frame *frame, struct tcr_point *task,
                          struct tcr_position here);

static inline bool tcr_on_own_stack(const struct tcr_lane *lane, const void *address)
{
    return (uintptr_t)address - lane->stack_low < lane->stack_size;
}

/* The slot may lie in a frame that has since been reused, which a sanitizer would object to. */
__attribute__((no_sanitize("address"))) static inline uintptr_t tcr_read_slot(const uintptr_t *slot)
{
    return *slot;
}

static inline void tcr_repair_note_begin(const struct tcr_lane *lane, struct tcr_frame *frame,
                                         const tcr_event *event, struct tcr_position here)
{
    bool has_slot = !frame->spawned && tcr_on_own_stack(lane, event->return_slot);
    frame->begun = here;
    frame->anchor = here.stack;
    frame->tail_called = event->naming & threadcast_tail_called;
    frame->return_slot = has_slot ? event->return_slot : NULL;
    frame->return_address = has_slot ? tcr_read_slot(event->return_slot) : 0;
}
