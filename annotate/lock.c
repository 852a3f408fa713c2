#include "annotate/lock.h"

#include "annotate/catalog.h"
#include "annotate/pace.h"

/* Out of credit, one hold in this many is timed. A prime, so as not to keep step with a loop. */
enum { TIMED_ONE_IN = 61 };

static uint32_t stored_id(uintptr_t lock)
{
    /* Hashed: a result holds nothing of the program's memory, not even its addresses. */
    return trace_check(lock, 0) >> 1;
}

void tcr_lock_charge(struct tcr_frame *frame, const struct tcr_lock_use *use, uint64_t from,
                     uint64_t to)
{
    struct tcr_lock_use *place = frame->item.locks;
    if (frame->item.lock_count && place->lock == use->lock && place->nesting == use->nesting &&
        use->lock != TRACE_SCATTERED_LOCK) { /* the usual case, without a call */
        place->held += use->held;
        place->acquisitions += use->acquisitions;
    } else {
        place = tcr_item_add_lock(&frame->item, use, frame->item_start);
    }
    size_t index = (size_t)(place - frame->item.locks);
    if (place->acquisitions == use->acquisitions)
        frame->lock_spans[index].first = from;
    frame->lock_spans[index].last = to;
    frame->has_locks = true;
}

static uint16_t fraction(uint64_t time, uint64_t start, uint64_t ticks)
{
    if (time <= start)
        return 0;
    return time - start >= ticks ? UINT16_MAX
                                 : (uint16_t)((double)(time - start) / (double)ticks * UINT16_MAX);
}

/* Scattered locks may have been taken anywhere among the others. */
static void widen_span(const struct tcr_frame *frame, uint64_t *first, uint64_t *last)
{
    for (uint32_t i = 0; i < frame->item.lock_count; i++) {
        if (frame->lock_spans[i].first < *first)
            *first = frame->lock_spans[i].first;
        if (*last && (!frame->lock_spans[i].last || frame->lock_spans[i].last > *last))
            *last = frame->lock_spans[i].last;
    }
}

void tcr_lock_place_uses(struct tcr_frame *frame, uint64_t ticks)
{
    for (uint32_t i = 0; i < frame->item.lock_count; i++) {
        struct tcr_lock_use *use = &frame->item.locks[i];
        uint64_t first = frame->lock_spans[i].first, last = frame->lock_spans[i].last;
        if (use->lock == TRACE_SCATTERED_LOCK)
            widen_span(frame, &first, &last);
        use->first = ticks && first ? fraction(first, frame->item_start, ticks) : 0;
        use->last = ticks && last ? fraction(last, frame->item_start, ticks) : UINT16_MAX;
    }
}

static struct tcr_hold *find_hold(struct tcr_lane *lane, uintptr_t lock)
{
    for (uint32_t i = lane->hold_count; i-- > 0;)
        if (lane->holds[i].lock == lock)
            return &lane->holds[i];
    return NULL;
}

static bool worth_timing(struct tcr_lane *lane, const struct tcr_frame *frame,
                         const struct tcr_point *point)
{
    if (!frame || !frame->site || !point)
        return false;
    return !point->timed_holds || --lane->untimed_holds < 0 ||
           (!lane->armed && frame->site->credit > 0);
}

void tcr_lock_stop_counting(struct tcr_lane *lane)
{
    struct threadcast_countdown_v1 *countdown = &lane->countdown;
    struct tcr_point *point = lane->counted_lock;
    bool held = countdown->lock_kind == threadcast_lock_release;
    uint64_t finished = countdown->acquisitions - held;
    if (finished)
        tcr_lock_charge(tcr_lane_top(lane),
                        &(struct tcr_lock_use){.lock = stored_id(countdown->lock),
                                               .held = finished * point->mean_hold,
                                               .acquisitions = finished},
                        0, 0);
    if (held)
        lane->holds[lane->hold_count++] = (struct tcr_hold){.point = point,
                                                            .lock = countdown->lock,
                                                            .since = tcr_lane_top(lane)->item_start,
                                                            .depth = lane->depth,
                                                            .repeats = 1};
    countdown->acquisitions = 0;
    countdown->lock_kind = 0;
}

void tcr_lock_acquire(struct tcr_lane *lane, const tcr_event *event)
{
    if (lane->countdown.lock_kind)
        tcr_lock_stop_counting(lane);
    struct tcr_hold *hold = find_hold(lane, event->address);
    if (hold) {
        hold->repeats++;
        return;
    }
    if (lane->hold_count == TCR_MAX_HOLDS) {
        lane->flags |= TRACE_TOO_DEEP;
        return;
    }
    struct tcr_frame *frame = tcr_lane_top(lane);
    for (uint32_t i = 0; i < lane->hold_count; i++)
        lane->holds[i].nesting |= TRACE_AROUND_LOCK;
    hold = &lane->holds[lane->hold_count];
    hold->nesting = lane->hold_count++ ? TRACE_INSIDE_LOCK : 0;
    hold->point = tcr_catalog_point(lane, event);
    hold->lock = event->address;
    hold->depth = lane->depth;
    hold->repeats = 1;
    hold->timed = worth_timing(lane, frame, hold->point);
    if (hold->timed) {
        lane->untimed_holds = TIMED_ONE_IN - 1;
        frame->site->credit -= 2 * (int64_t)lane->costs.task;
        tcr_lane_read_clock(lane, lane->costs.task);
    }
    hold->since = lane->now;
    lane->counted_lock = hold->point;
    lane->countdown.lock = hold->lock;
}

static void end_hold(struct tcr_lane *lane, struct tcr_hold *hold, uint64_t end)
{
    struct tcr_point *point = hold->point;
    if (hold->depth && point) {
        struct tcr_lock_use use = {
            .lock = stored_id(hold->lock), .acquisitions = 1, .nesting = hold->nesting};
        if (hold->timed) {
            use.held = end > hold->since ? end - hold->since : 0;
            point->timed_hold_ticks += use.held;
            point->mean_hold = point->timed_hold_ticks / ++point->timed_holds;
        } else {
            use.held = point->mean_hold;
        }
        tcr_lock_charge(&lane->frames[hold->depth - 1], &use, hold->timed ? hold->since : 0,
                        hold->timed ? end : 0);
    }
    if (hold != &lane->holds[--lane->hold_count])
        *hold = lane->holds[lane->hold_count];
}

void tcr_lock_release(struct tcr_lane *lane, const tcr_event *event)
{
    struct tcr_hold *hold = find_hold(lane, event->address);
    if (!hold) {
        bool explained = (lane->has_forced_release && lane->forced_release == event->address) ||
                         lane->flags & TRACE_TOO_DEEP;
        if (!explained)
            tcr_catalog_fault(lane, tcr_catalog_point(lane, event), TRACE_UNMATCHED_END);
    } else if (--hold->repeats == 0) {
        if (hold->timed)
            tcr_lane_read_clock(lane, lane->costs.task);
        end_hold(lane, hold, lane->now);
    }
}

void tcr_lock_release_leftovers(struct tcr_lane *lane, uint64_t end)
{
    const struct tcr_frame *frame = tcr_lane_top(lane);
    for (uint32_t i = lane->hold_count; i-- > 0;) {
        struct tcr_hold *hold = &lane->holds[i];
        if (hold->depth != lane->depth || hold->since < frame->item_start)
            continue;
        for (uint32_t k = 0; k < hold->repeats; k++)
            tcr_catalog_fault(lane, hold->point, TRACE_LOCK_NOT_RELEASED);
        lane->has_forced_release = true;
        lane->forced_release = hold->lock;
        end_hold(lane, hold, end);
    }
}
