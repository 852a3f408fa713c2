#include "annotate/task.h"

#include "annotate/journal.h"
#include "annotate/lock.h"
#include "annotate/pace.h"

static bool has_extras(const struct tcr_frame *frame)
{
    const struct tcr_item *item = &frame->item;
    return item->lock_count | item->nested_tasks | item->nested_sites | item->gaps;
}

static void write_item(struct tcr_lane *lane, struct tcr_frame *frame, enum trace_kind kind,
                       uint64_t count, uint64_t end)
{
    uint64_t ticks = end - frame->item_start;
    if (tcr_unlikely(has_extras(frame) || count > UINT32_MAX)) {
        tcr_lock_place_uses(frame, count <= 1 ? ticks : 0);
        frame->item.kind = kind;
        frame->item.count = count;
        frame->item.ticks = ticks - frame->item.gaps;
        tcr_journal_write_item(lane, frame);
    } else if (tcr_journal_reserve(lane, frame, 1)) {
        tcr_area_put(tcr_journal(lane), trace_record(kind, ticks, count));
        tcr_area_commit(tcr_journal(lane));
    }
}

static void start_item(const struct tcr_lane *lane, struct tcr_frame *frame, uint64_t start)
{
    frame->item_start = start;
    frame->item_transitions = lane->pause.transitions;
    if (start > frame->last_seen)
        frame->last_seen = start;
}

static void learn_pace(const struct tcr_lane *lane, struct tcr_frame *frame, uint64_t ticks)
{
    struct tcr_point *site = frame->site;
    tcr_pace_spend(lane, site, ticks);
    if (frame->item_tasks > 1)
        site->mean_ticks = 16 * ticks / frame->item_tasks + 1;
    else if (!site->mean_ticks)
        site->mean_ticks = 16 * ticks + 1;
    else
        site->mean_ticks += 2 * ticks - site->mean_ticks / 8;
}

/* `paired` tasks end before the next begins, so a group of them hides own code. It is taken to
 * have the share that it has where tasks were timed. */
static void close_tasks(struct tcr_lane *lane, struct tcr_frame *frame, uint64_t end, bool paired)
{
    struct tcr_point *site = frame->site;
    if (site &&
        !(frame->item_transitions == lane->pause.transitions && control_paused(&lane->pause))) {
        uint64_t ticks = end - frame->item_start, count = frame->item_tasks + frame->aggregated;
        bool timed = frame->item_tasks == 1 && frame->activity != TCR_AFTER_UNTIMED_END;
        learn_pace(lane, frame, ticks);
        site->credit -= 2 * frame->item.lock_count * tcr_pace_charge(lane); /* for their records */
        if (timed)
            site->timed_tasks += ticks;
        else if (paired && site->timed_own_code)
            frame->item.gaps = (uint64_t)((double)ticks * (double)site->timed_own_code /
                                          (double)(site->timed_own_code + site->timed_tasks + 1));
        frame->tasks += count;
        write_item(lane, frame,
                   frame->aggregated ? TRACE_BLOCK
                   : timed           ? TRACE_TASK
                                     : TRACE_GROUP,
                   count, end);
    } else {
        tcr_item_clear(&frame->item);
    }
    frame->item_tasks = frame->aggregated = 0;
    frame->activity = TCR_OWN_CODE;
    start_item(lane, frame, end);
}

static void finish_tasks(struct tcr_lane *lane, struct tcr_frame *frame, uint64_t end, bool paired)
{
    if (tcr_unlikely(lane->hold_count))
        tcr_lock_release_leftovers(lane, end);
    close_tasks(lane, frame, end, paired);
}

static void close_own_code(struct tcr_lane *lane, struct tcr_frame *frame, uint64_t end)
{
    if (end > frame->item_start || has_extras(frame))
        write_item(lane, frame, TRACE_OWN_CODE, 0, end);
    start_item(lane, frame, end);
}

/* When the first `count` tasks of the group probably ended. */
static uint64_t likely_end(const struct tcr_frame *frame, uint64_t count, uint64_t latest)
{
    uint64_t end = frame->item_start + (frame->site ? count * frame->site->mean_ticks / 16 : 0);
    return end < latest ? end : latest;
}

static void leave_group(struct tcr_lane *lane, struct tcr_frame *frame, uint64_t now)
{
    finish_tasks(lane, frame, likely_end(frame, 2 * frame->item_tasks, now), true);
}

void tcr_task_split_group(struct tcr_lane *lane, struct tcr_frame *frame)
{
    enum tcr_activity activity = frame->activity;
    if (activity == TCR_AFTER_UNTIMED_END) {
        leave_group(lane, frame, lane->now);
        return;
    }
    if (frame->item_tasks <= 1)
        return;
    uint64_t current = frame->aggregated_task == frame->item_tasks ? frame->latest_aggregate : 0;
    frame->aggregated -= current;
    frame->item_tasks--;
    close_tasks(lane, frame, likely_end(frame, frame->item_tasks, lane->now),
                activity == TCR_EXPLICIT_TASK);
    frame->activity = activity;
    frame->item_tasks = frame->aggregated_task = 1;
    frame->aggregated = frame->latest_aggregate = current;
}

static void start_countdown(struct tcr_lane *lane, long group, const void *name, bool paired)
{
    struct threadcast_countdown_v1 *countdown = &lane->countdown;
    lane->armed = countdown->left = group - 1;
    countdown->expected = countdown->after_begin = paired ? countdown : name;
    countdown->after_end = name;
}

void tcr_task_begin(struct tcr_lane *lane, struct tcr_frame *frame, enum tcr_activity kind,
                    const void *name)
{
    bool between_tasks = frame->activity == TCR_OWN_CODE && frame->tasks;
    bool paired =
        kind == TCR_EXPLICIT_TASK || between_tasks || frame->activity == TCR_AFTER_UNTIMED_END;
    uint64_t gap = lane->now - frame->item_start;
    if (frame->activity != TCR_OWN_CODE) {
        finish_tasks(lane, frame, lane->now, paired);
    } else if (gap > 2 * lane->costs.task || frame->last_seen > frame->item_start ||
               has_extras(frame)) {
        close_own_code(lane, frame, lane->now);
        if (between_tasks && frame->site)
            frame->site->timed_own_code += gap;
    } else {
        /* Too short to tell from the clock's own noise: loop control, which the task shares. */
        frame->item_transitions = lane->pause.transitions;
    }
    if (paired && frame->site)
        tcr_pace_spend(lane, frame->site, 0);

    frame->activity = kind;
    frame->end_flags |= kind == TCR_EXPLICIT_TASK ? TRACE_ENDED_EXPLICIT_TASKS : 0;
    frame->item_tasks = 1;
    frame->aggregated = frame->aggregated_task = 0;
    long group = tcr_pace_next_group(lane, frame);
    if (group > 1 && name) {
        start_countdown(lane, group, name, paired);
        if (frame->has_locks)
            tcr_lock_start_counting(lane);
    }
}

void tcr_task_end(struct tcr_lane *lane, struct tcr_frame *frame)
{
    finish_tasks(lane, frame, lane->now, false);
}

void tcr_task_aggregate(struct tcr_lane *lane, struct tcr_frame *frame, uint64_t count)
{
    const uint64_t most = UINT64_C(1)
                          << 40; /* so that a negative count cannot overflow the totals */
    if (frame->activity == TCR_OWN_CODE)
        return;
    uint64_t task = frame->item_tasks + (uint64_t)(lane->armed - lane->countdown.left);
    if (task == frame->aggregated_task)
        frame->aggregated -= frame->latest_aggregate;
    frame->aggregated_task = task;
    frame->end_flags |= TRACE_ENDED_AGGREGATED;
    frame->latest_aggregate = count && count <= most ? count - 1 : 0;
    frame->aggregated += frame->latest_aggregate;
}

void tcr_task_finish_frame(struct tcr_lane *lane, struct tcr_frame *frame, uint64_t end)
{
    if (frame->activity == TCR_AFTER_UNTIMED_END)
        leave_group(lane, frame, end);
    if (frame->activity != TCR_OWN_CODE)
        finish_tasks(lane, frame, end, frame->activity == TCR_EXPLICIT_TASK);
    else if (frame->tasks || has_extras(frame) || frame->last_seen > frame->start)
        close_own_code(lane, frame, end);
}
