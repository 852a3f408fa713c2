#include "annotate/repair.h"

#include <string.h>

/* True if the function that began the frame has certainly returned. */
static bool has_returned(const struct tcr_frame *frame, uintptr_t stack)
{
    return stack > frame->anchor ||
           (frame->return_slot && tcr_read_slot(frame->return_slot) != frame->return_address);
}

void tcr_repair_note_task(struct tcr_frame *frame, struct tcr_point *task, struct tcr_position here)
{
    if (!frame->task_point && here.stack && frame->anchor && !frame->tail_called) {
        /* Without a return slot, only an equal position tells the function from a wrapper. */
        bool returned = has_returned(frame, here.stack);
        frame->bound = frame->return_slot ? !returned : here.stack == frame->anchor;
        if (returned && frame->site)
            frame->site->detached = true;
    }
    frame->task_point = task;
    frame->task = here;
    if (frame->anchor && here.stack > frame->anchor)
        frame->anchor = here.stack;
}

/* False for a frame that is meant to outlive the function that began it, as a wrapper's is. */
static bool dies_with_its_function(const struct tcr_frame *frame, const struct tcr_frame *outer)
{
    if (!frame->anchor || frame->tail_called ||
        (frame->begun.code == outer->begun.code && frame->site != outer->site))
        return false;
    return frame->task_point ? frame->bound : frame->site && !frame->site->detached;
}

uint32_t tcr_repair_before_site_begin(const struct tcr_lane *lane, const struct tcr_point *site,
                                      struct tcr_position here)
{
    uint32_t depth = lane->depth;
    if (!here.stack)
        return depth;
    /* Recursion only goes deeper. */
    for (uint32_t same = site ? site->open_depth : 0; same;) {
        const struct tcr_frame *frame = &lane->frames[same - 1];
        if (!frame->begun.stack || frame->begun.stack > here.stack)
            break;
        depth = same - 1;
        same = frame->shadowed_depth;
    }
    for (; depth; depth--) {
        const struct tcr_frame *frame = &lane->frames[depth - 1];
        bool same_wrapper = frame->begun.code == here.code && frame->site != site;
        if (!frame->bound || same_wrapper || !has_returned(frame, here.stack))
            break;
    }
    return depth;
}

/* Where an inner site was inlined, the stack says nothing. One that is known to be left early is
 * taken to have been, if this end is known to be the outer site's or stands in its lines. */
static bool ends_outer_site(const struct tcr_frame *inner, const struct tcr_frame *outer,
                            const tcr_event *event)
{
    const struct tcr_point *site = inner->site, *around = outer->site;
    if (!site || !around || site == around || !site->faults[TRACE_SITE_NOT_ENDED] ||
        site->end_code == event->code)
        return false;
    if (around->end_code == event->code)
        return true;
    if (!event->file)
        return site->end_code != NULL;
    bool after_inner = strcmp(site->file, event->file) == 0 && site->stored.line <= event->line;
    return strcmp(around->file, event->file) == 0 && around->stored.line <= event->line &&
           (!after_inner || site->stored.line < around->stored.line);
}

uint32_t tcr_repair_before_site_end(const struct tcr_lane *lane, const tcr_event *event,
                                    struct tcr_position here)
{
    bool tail_called = event->naming & threadcast_tail_called;
    uint32_t alive = lane->depth;
    for (uint32_t depth = lane->depth; depth > 1; depth--) {
        const struct tcr_frame *inner = &lane->frames[depth - 1], *outer = inner - 1;
        if (inner->spawned && alive == depth) {
            alive--;
            continue;
        }
        if (!outer->anchor || outer->anchor > here.stack || !dies_with_its_function(inner, outer))
            break;
        if (inner->anchor < outer->anchor ? outer->bound || !tail_called
                                          : ends_outer_site(inner, outer, event))
            alive = depth - 1;
    }
    return alive;
}

/* The stack position of what `frame` is running. */
static uintptr_t level_of(const struct tcr_frame *frame)
{
    return frame->activity == TCR_OWN_CODE || !frame->task_point ? frame->anchor
                                                                 : frame->task.stack;
}

static bool is_back_in(const struct tcr_frame *outer, const struct tcr_frame *inner,
                       uintptr_t stack)
{
    return inner->anchor < level_of(outer) && level_of(outer) <= stack;
}

uint32_t tcr_repair_before_task_begin(const struct tcr_lane *lane, const struct tcr_point *task,
                                      struct tcr_position here)
{
    uint32_t alive = lane->depth;
    for (uint32_t depth = lane->depth; depth > 1; depth--) {
        const struct tcr_frame *inner = &lane->frames[depth - 1], *outer = inner - 1;
        if (inner->anchor > here.stack ||
            (inner->task_point == task && inner->anchor == here.stack) ||
            !dies_with_its_function(inner, outer))
            break;
        /* A frame with no task yet may be about to get its first from an inlined copy. */
        bool repeats_outer =
            outer->task_point == task && outer->task.stack <= here.stack &&
            (inner->task_point || inner->anchor < here.stack || outer->task.code == here.code);
        if (repeats_outer || (inner->task_point && is_back_in(outer, inner, here.stack)))
            alive = depth - 1;
    }
    return alive;
}

uint32_t tcr_repair_before_task_end(const struct tcr_lane *lane, struct tcr_position here)
{
    uint32_t alive = lane->depth;
    for (uint32_t depth = lane->depth; depth > 1; depth--) {
        const struct tcr_frame *inner = &lane->frames[depth - 1], *outer = inner - 1;
        /* An end is the innermost open task's, even if that began below a variable-length array. */
        if (inner->spawned || inner->anchor >= here.stack || !dies_with_its_function(inner, outer))
            break;
        if (outer->activity != TCR_OWN_CODE && is_back_in(outer, inner, here.stack))
            alive = depth - 1;
    }
    return alive;
}
