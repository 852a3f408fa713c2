#include "annotate/repair.h"

#include "annotate/calls.h"

#include <string.h>

static const uintptr_t *word_at(uintptr_t address)
{
    return (const uintptr_t *)address; /* NOLINT(performance-no-int-to-ptr) */
}

/* Only the low half, since AArch64 may sign a saved address in its top bits. */
static bool returns_to(const struct tcr_call *call, uintptr_t address)
{
    return (uint32_t)call->return_address == (uint32_t)address;
}

static bool is_return_slot(const struct tcr_call *call, uintptr_t slot)
{
    return call->low <= slot && slot < call->high && slot % sizeof slot == 0 &&
           returns_to(call, tcr_read_slot(word_at(slot)));
}

/* A function whose frame varies in size has a frame pointer, so that rule is tried first. */
static void learn_slot_rule(struct tcr_point *site, uintptr_t stack)
{
    struct tcr_call call;
    site->slot_rule = TCR_SLOT_UNKNOWN;
    if (!tcr_unwind_to(stack, &call))
        return;
    if (is_return_slot(&call, call.frame_pointer + sizeof(uintptr_t))) {
        site->slot_rule = TCR_SLOT_BY_FRAME;
    } else if (is_return_slot(&call, call.high - sizeof(uintptr_t))) {
        site->slot_rule = TCR_SLOT_BY_STACK;
        site->slot_offset = call.high - sizeof(uintptr_t) - stack;
    }
}

const uintptr_t *tcr_repair_find_slot(struct tcr_lane *lane, struct tcr_point *site,
                                      const tcr_event *event)
{
    /* A site with a file may be many copies of code, each with a frame of its own shape. */
    if (event->file || event->naming & threadcast_tail_called)
        return NULL;
    if (tcr_unlikely(site->slot_rule == TCR_SLOT_NOT_SOUGHT)) {
        tcr_lane_begin_chore(lane);
        learn_slot_rule(site, (uintptr_t)event->stack);
    }
    if (site->slot_rule == TCR_SLOT_BY_STACK)
        return word_at((uintptr_t)event->stack + site->slot_offset);
    return site->slot_rule == TCR_SLOT_BY_FRAME ? word_at(event->address) + 1 : NULL;
}

/* True if the function that began the frame has certainly returned. */
static bool has_returned(const struct tcr_frame *frame, uintptr_t stack)
{
    return stack > frame->anchor ||
           (frame->return_slot && tcr_read_slot(frame->return_slot) != frame->return_address);
}

/* True if the frame's return slot is only a leftover, in a later function's unwritten variables.
 * Unwinding shows that. It is not repeated for a way of reaching `point` that proved sound, so a
 * correct program pays for it at most 64 times for each annotation. */
static bool has_stale_slot(struct tcr_lane *lane, const struct tcr_frame *frame,
                           struct tcr_point *point, uintptr_t stack)
{
    if (!frame->return_slot || !frame->site || !point)
        return false;
    uint64_t way = (uint64_t)frame->site->number << 32 ^ (frame->anchor - stack);
    uint64_t bit = UINT64_C(1) << (way * UINT64_C(0x9e3779b97f4a7c15) >> 58);
    if (point->confirmed_callers & bit)
        return false;
    tcr_lane_begin_chore(lane);
    struct tcr_call call;
    if (tcr_unwind_to((uintptr_t)frame->return_slot, &call) &&
        !returns_to(&call, frame->return_address))
        return true;
    point->confirmed_callers |= bit;
    return false;
}

void tcr_repair_note_task(struct tcr_lane *lane, struct tcr_frame *frame, struct tcr_point *task,
                          struct tcr_position here)
{
    if (!frame->task_point && here.stack && frame->anchor && !frame->tail_called) {
        /* Without a return slot, only an equal position tells the function from a wrapper. */
        bool returned = has_returned(frame, here.stack);
        if (!returned && here.stack != frame->anchor && frame->return_slot && frame->site)
            returned = frame->site->detached || has_stale_slot(lane, frame, task, here.stack);
        frame->bound = frame->return_slot ? !returned : here.stack == frame->anchor;
        if (frame->site) {
            frame->site->detached |= returned;
            frame->site->bound |= frame->bound && !frame->spawned;
        }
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

/* An instance with no task yet is judged by the site's earlier ones. */
static bool is_bound(const struct tcr_frame *frame)
{
    if (frame->task_point || !frame->return_slot || !frame->site)
        return frame->bound;
    return frame->site->bound && !frame->site->detached;
}

uint32_t tcr_repair_before_site_begin(struct tcr_lane *lane, struct tcr_point *site,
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
        if (!is_bound(frame) || same_wrapper ||
            !(has_returned(frame, here.stack) || has_stale_slot(lane, frame, site, here.stack)))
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
