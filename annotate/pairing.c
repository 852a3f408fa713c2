#include "annotate/pairing.h"

#include "annotate/catalog.h"
#include "annotate/frame.h"
#include "annotate/lock.h"
#include "annotate/repair.h"
#include "annotate/task.h"

static struct tcr_position position_of(const struct tcr_lane *lane, const tcr_event *event)
{
    /* A tail call comes from somewhere below the position that it shows. */
    uintptr_t stack = (uintptr_t)event->stack - !!(event->naming & threadcast_tail_called);
    return (struct tcr_position){event->code, tcr_on_own_stack(lane, event->stack) ? stack : 0};
}

static void note_annotated(struct tcr_lane *lane)
{
    if (tcr_unlikely(!(lane->flags & TRACE_ANNOTATED))) {
        tcr_lane_begin_chore(lane);
        lane->flags |= TRACE_ANNOTATED;
    }
}

static void begin_site(struct tcr_lane *lane, const tcr_event *event, struct tcr_position here)
{
    tcr_lane_read_clock(lane, lane->costs.site);
    note_annotated(lane);
    struct tcr_point *site = tcr_catalog_point(lane, event);
    if (lane->depth)
        tcr_frame_close_down_to(lane, tcr_repair_before_site_begin(lane, site, here),
                                TCR_LEFT_OPEN);
    struct tcr_frame *frame = tcr_frame_open(lane, site, false);
    if (frame)
        tcr_repair_note_begin(lane, frame, event, here);
    else
        lane->beyond_depth++;
}

static void end_site(struct tcr_lane *lane, const tcr_event *event, struct tcr_position here)
{
    if (tcr_unlikely(!lane->depth)) {
        if (lane->inherited)
            lane->inherited--;
        else
            tcr_catalog_fault(lane, tcr_catalog_point(lane, event), TRACE_UNMATCHED_END);
        return;
    }
    tcr_lane_read_clock(lane, lane->costs.site);
    if (lane->depth > 1) {
        tcr_frame_close_down_to(lane, tcr_repair_before_site_end(lane, event, here), TCR_LEFT_OPEN);
        while (tcr_lane_top(lane)->spawned)
            tcr_frame_close(lane, TCR_LEFT_OPEN);
    }
    struct tcr_point *site = tcr_lane_top(lane)->site;
    if (site)
        site->end_code = event->code;
    tcr_frame_close(lane, TCR_ENDED);
}

/* A child of fork that goes on with its parent's loop gets an instance of its own. */
static bool reopen_inherited_site(struct tcr_lane *lane)
{
    if (!lane->inherited || !lane->inherited_site.name)
        return false;
    lane->inherited--;
    begin_site(lane, &lane->inherited_site, (struct tcr_position){NULL, 0});
    lane->inherited_site.name = NULL;
    return lane->depth > 0;
}

/* True if this begin replaces the open explicit task, whose end must then have been skipped. */
static bool replaces_task(const struct tcr_frame *frame, const struct tcr_point *task,
                          enum tcr_activity kind, struct tcr_position here)
{
    return kind == TCR_ITERATION || here.stack > frame->task.stack ||
           (task == frame->task_point && here.stack == frame->task.stack);
}

static void begin_task(struct tcr_lane *lane, const tcr_event *event, struct tcr_position here)
{
    enum tcr_activity kind =
        event->kind == threadcast_task_begin ? TCR_EXPLICIT_TASK : TCR_ITERATION;
    if (tcr_unlikely(!lane->depth) && !reopen_inherited_site(lane)) {
        note_annotated(lane);
        tcr_catalog_fault(lane, tcr_catalog_point(lane, event), TRACE_TASK_OUTSIDE_SITE);
        lane->stray_tasks = 1;
        return;
    }
    tcr_lane_read_clock(lane, lane->costs.task);
    struct tcr_point *task = tcr_catalog_point(lane, event);
    if (lane->depth > 1 && !(event->naming & threadcast_tail_called))
        tcr_frame_close_down_to(lane, tcr_repair_before_task_begin(lane, task, here),
                                TCR_LEFT_OPEN);
    while (tcr_unlikely(kind == TCR_ITERATION && tcr_lane_top(lane)->spawned))
        tcr_frame_close(lane, TCR_LEFT_OPEN);

    struct tcr_frame *frame = tcr_lane_top(lane);
    bool inside_task = kind == TCR_EXPLICIT_TASK && frame->activity == TCR_ITERATION;
    if (tcr_unlikely(frame->activity == TCR_EXPLICIT_TASK)) {
        inside_task = !replaces_task(frame, task, kind, here);
        if (!inside_task)
            tcr_catalog_fault(lane, frame->task_point, TRACE_TASK_NOT_ENDED);
    }
    if (inside_task) {
        frame = tcr_frame_open(lane, frame->site, true);
        if (!frame) {
            lane->beyond_depth++;
            return;
        }
        tcr_repair_note_begin(lane, frame, event, here);
    }
    if (task != frame->task_point || here.stack != frame->task.stack ||
        here.code != frame->task.code)
        tcr_repair_note_task(lane, frame, task, here);
    tcr_task_begin(lane, frame, kind, event->name);
}

static void end_task(struct tcr_lane *lane, const tcr_event *event, struct tcr_position here)
{
    tcr_lane_read_clock(lane, lane->costs.task);
    if (lane->depth > 1 && !(event->naming & threadcast_tail_called))
        tcr_frame_close_down_to(lane, tcr_repair_before_task_end(lane, here), TCR_LEFT_OPEN);
    struct tcr_frame *frame = tcr_lane_top(lane);
    if (frame && (frame->activity == TCR_ITERATION || frame->activity == TCR_EXPLICIT_TASK)) {
        tcr_task_end(lane, frame);
        if (frame->spawned)
            tcr_frame_close(lane, TCR_ENDED);
    } else if (frame || !(lane->stray_tasks || lane->inherited)) {
        tcr_catalog_fault(lane, tcr_catalog_point(lane, event), TRACE_UNMATCHED_END);
    }
}

/* Past the deepest frame, begins and ends are only matched up. */
static bool is_beyond_depth(struct tcr_lane *lane, const tcr_event *event, struct tcr_position here)
{
    if (here.stack > tcr_lane_top(lane)->anchor) {
        lane->beyond_depth = 0;
        return false;
    }
    if (event->kind == threadcast_site_begin || event->kind == threadcast_task_begin)
        lane->beyond_depth++;
    else if (event->kind != threadcast_iteration_task)
        lane->beyond_depth--;
    return true;
}

void tcr_pair_event(struct tcr_lane *lane, const tcr_event *event)
{
    if (event->kind > threadcast_iteration_task) {
        if (event->kind == threadcast_lock_acquire)
            tcr_lock_acquire(lane, event);
        else if (event->kind == threadcast_lock_release)
            tcr_lock_release(lane, event);
        else if (event->kind == threadcast_aggregate_task && lane->depth)
            tcr_task_aggregate(lane, tcr_lane_top(lane), event->size);
        return;
    }
    struct tcr_position here = position_of(lane, event);
    tcr_task_stop_countdown(lane);
    if (tcr_unlikely(lane->beyond_depth) && is_beyond_depth(lane, event, here))
        return;
    if (event->kind == threadcast_site_begin)
        begin_site(lane, event, here);
    else if (event->kind == threadcast_site_end)
        end_site(lane, event, here);
    else if (event->kind == threadcast_task_end)
        end_task(lane, event, here);
    else
        begin_task(lane, event, here);
}

void tcr_pair_thread_end(struct tcr_lane *lane)
{
    tcr_task_stop_countdown(lane);
    tcr_lane_read_clock(lane, 0);
    tcr_frame_close_down_to(lane, 0, TCR_OPEN_AT_EXIT);
    lane->hold_count = lane->beyond_depth = lane->stray_tasks = lane->inherited = 0;
}
