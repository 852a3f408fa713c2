/* Tells from the stack which open frames the program has left without ending them.
 *
 * Pairing is dynamic, and a site may be begun in one function and go on in another. So a frame is
 * given up only on evidence: the annotation now reached belongs to a frame around it.
 * Each function returns how many frames are still alive. */
#pragma once

#include "annotate/lane.h"

uint32_t tcr_repair_before_site_begin(struct tcr_lane *lane, struct tcr_point *site,
                                      struct tcr_position here);
uint32_t tcr_repair_before_site_end(const struct tcr_lane *lane, const tcr_event *event,
                                    struct tcr_position here);
uint32_t tcr_repair_before_task_begin(const struct tcr_lane *lane, const struct tcr_point *task,
                                      struct tcr_position here);
uint32_t tcr_repair_before_task_end(const struct tcr_lane *lane, struct tcr_position here);

/* Notes where the frame's tasks run. */
void tcr_repair_note_task(struct tcr_lane *lane, struct tcr_frame *frame, struct tcr_point *task,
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

/* For a site whose event does not say where its function keeps the return address. May be NULL. */
const uintptr_t *tcr_repair_find_slot(struct tcr_lane *lane, struct tcr_point *site,
                                      const tcr_event *event);

static inline void tcr_repair_note_begin(struct tcr_lane *lane, struct tcr_frame *frame,
                                         const tcr_event *event, struct tcr_position here)
{
    const uintptr_t *slot = frame->spawned ? NULL : event->return_slot;
    if (!slot && !frame->spawned && frame->site && here.stack)
        slot = tcr_repair_find_slot(lane, frame->site, event);
    bool has_slot = slot && tcr_on_own_stack(lane, slot);
    frame->begun = here;
    frame->anchor = here.stack;
    frame->tail_called = event->naming & threadcast_tail_called;
    frame->return_slot = has_slot ? slot : NULL;
    frame->return_address = has_slot ? tcr_read_slot(slot) : 0;
}
