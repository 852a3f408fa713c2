#include "annotate/frame.h"

#include "annotate/archive.h"
#include "annotate/catalog.h"
#include "annotate/journal.h"
#include "annotate/lock.h"
#include "annotate/task.h"

static bool deepen(struct tcr_lane *lane)
{
    tcr_lane_begin_chore(lane);
    size_t bytes = lane->frame_capacity * sizeof *lane->frames;
    struct tcr_frame *frames =
        lane->depth < TRACE_MAX_DEPTH ? tcr_pages_resize(lane->frames, bytes, 2 * bytes) : NULL;
    if (!frames) {
        lane->flags |= TRACE_TOO_DEEP;
        return false;
    }
    for (uint32_t i = lane->frame_capacity; i < 2 * lane->frame_capacity; i++)
        frames[i].start = 0; /* takes the page faults now */
    lane->frames = frames;
    lane->frame_capacity *= 2;
    return true;
}

/* Recursion through other sites makes one tree of them all. */
static void join_tree(struct tcr_lane *lane, struct tcr_frame *frame)
{
    const struct tcr_frame *parent = frame - 1;
    const struct tcr_frame *root =
        frame->spawned ? parent : &lane->frames[frame->shadowed_depth - 1];
    for (struct tcr_frame *between = frame - 1; between > root; between--)
        between->woven = true;
    frame->context = root->context;
    frame->grain = parent->grain;
    frame->run_left = parent->run_left;
}

static inline void enter_in_journal(struct tcr_lane *lane, struct tcr_frame *frame)
{
    struct tcr_area *journal = tcr_journal(lane);
    bool in_tree = frame->spawned || frame->recursive;
    if (!frame->context || (in_tree && frame[-1].first_record == TRACE_NONE))
        return;
    frame->first_record = journal->length;
    tcr_area_put(journal, trace_record(frame->spawned ? TRACE_SPAWN : TRACE_SITE, frame->start,
                                       frame->context->counter));
    tcr_area_commit(journal);
}

void tcr_frame_resume(struct tcr_lane *lane)
{
    uint32_t first = lane->depth;
    while (first && lane->frames[first - 1].transitions == lane->pause.transitions)
        first--;
    for (uint32_t i = first; i < lane->depth; i++) {
        if (tcr_journal(lane)->length == tcr_journal(lane)->ready)
            tcr_journal_make_room(lane, 1);
        enter_in_journal(lane, &lane->frames[i]);
    }
}

struct tcr_frame *tcr_frame_open(struct tcr_lane *lane, struct tcr_point *site, bool spawned)
{
    if (tcr_unlikely(lane->depth == lane->frame_capacity) && !deepen(lane))
        return NULL;
    struct tcr_frame *parent = lane->depth ? &lane->frames[lane->depth - 1] : NULL;
    if (lane->depth && (parent->item_tasks > 1 || parent->activity == TCR_AFTER_UNTIMED_END))
        tcr_task_split_group(lane, parent);
    struct tcr_area *journal = tcr_journal(lane);
    if (tcr_unlikely(journal->length == journal->ready))
        tcr_journal_make_room(lane, 1);

    struct tcr_frame *frame = &lane->frames[lane->depth++];
    lane->random = lane->random * 6364136223846793005u + 1442695040888963407u;
    frame->site = site;
    frame->start = frame->last_seen = frame->item_start =
        ++lane->now; /* a start names an instance */
    frame->tasks = frame->item_tasks = frame->grain = 0;
    frame->chance = (uint32_t)(lane->random >> 32) | 1;
    frame->shadowed_depth = site ? site->open_depth : 0;
    frame->transitions = frame->item_transitions = lane->pause.transitions;
    frame->spawned = spawned;
    frame->recursive = !spawned && frame->shadowed_depth;
    frame->woven = frame->has_locks = frame->bound = false;
    frame->end_flags = 0;
    frame->task_point = NULL;
    frame->activity = TCR_OWN_CODE;
    frame->run_left = 0;
    tcr_item_clear(&frame->item);

    bool in_tree = parent && (spawned || frame->recursive);
    if (in_tree)
        join_tree(lane, frame);
    else if (site && !parent && site->contexts && site->contexts->parent == TRACE_NONE)
        frame->context = site->contexts;
    else
        frame->context =
            site ? tcr_catalog_context(lane, site, parent ? parent->scope : NULL) : NULL;
    frame->scope = in_tree || (parent && !frame->context) ? parent->scope : frame->context;
    if (site && !spawned)
        site->open_depth = lane->depth;
    tcr_lane_show(lane, frame->scope);

    frame->first_record = TRACE_NONE;
    if (!tcr_unlikely(control_paused(&lane->pause)))
        enter_in_journal(lane, frame);
    else if (!spawned)
        tcr_catalog_fault(lane, site, TRACE_RAN_WHILE_PAUSED);
    return frame;
}

static void count(struct tcr_lane *lane, const struct tcr_frame *frame, uint64_t end)
{
    union trace_values *totals = &frame->context->totals;
    bool outermost = !frame->spawned && !frame->recursive;
    totals->context.instances += !frame->spawned;
    totals->context.outermost += outermost;
    totals->context.tasks += frame->tasks;
    totals->context.ticks += outermost ? end - frame->start : 0;
    totals->context.last_start = frame->start;
    totals->context.last_end = end;
    tcr_store_set_counter(&lane->store, frame->context->counter, totals);
}

/* Returns 0 for an instance that is not to be sampled. Call it before the instance is counted. */
static uint64_t sampling_priority(const struct tcr_lane *lane, const struct tcr_frame *frame,
                                  uint64_t duration)
{
    const union trace_values *totals = &frame->context->totals;
    uint64_t threshold = trace_sample_threshold(totals->context.outermost + 1,
                                                totals->context.ticks + duration, lane->quota);
    double scaled = (double)(int64_t)(duration + 1) * 0x1p32;
    if (scaled < (double)(int64_t)threshold * frame->chance)
        return 0;
    double priority = scaled / frame->chance;
    return priority < 0x1p55 ? (uint64_t)priority : UINT64_C(1) << 55;
}

/* What a parent needs of an instance whose records are dropped. */
static void fold_into_parent(struct tcr_lane *lane, const struct tcr_frame *frame, bool in_tree)
{
    const struct tcr_area *journal = tcr_journal(lane);
    struct tcr_frame *parent = &lane->frames[lane->depth - 2];
    struct tcr_item folded;
    tcr_item_clear(&folded);
    tcr_item_fold(&folded, journal->records + frame->first_record,
                  journal->length - frame->first_record);
    if (in_tree) {
        parent->item.nested_tasks += folded.nested_tasks;
        parent->item.nested_sites += folded.nested_sites;
    }
    for (uint32_t i = 0; i < folded.lock_count; i++)
        tcr_lock_charge(parent, &folded.locks[i], frame->start, frame->last_seen);
}

/* The order matters to a kill: the sample is complete before the instance is counted, and it is
 * counted before it leaves the journal. */
static void record(struct tcr_lane *lane, struct tcr_frame *frame, uint64_t end)
{
    struct tcr_area *journal = tcr_journal(lane);
    struct tcr_frame *parent = lane->depth > 1 ? frame - 1 : NULL;
    uint64_t duration = end - frame->start, priority = 0;
    bool outermost = !frame->spawned && !frame->recursive;
    bool in_tree = parent && (!outermost || frame->woven) && parent->first_record != TRACE_NONE;
    if (outermost) {
        priority = sampling_priority(lane, frame, duration);
        uint64_t last_end = frame->context->last_outermost_end;
        frame->context->last_idle =
            last_end && last_end < frame->start ? frame->start - last_end : 0;
        frame->context->last_outermost_end = end;
        frame->context->last_duration = duration;
    }
    bool stays = in_tree && duration >= parent->grain;
    if ((stays || priority) && tcr_journal_reserve(lane, frame, 3)) {
        if (priority)
            tcr_area_put(journal, trace_record(TRACE_IDLE, frame->context->last_idle, 0));
        if (stays)
            tcr_area_put(journal, trace_record(TRACE_OFFSET, frame->start - parent->item_start, 0));
        tcr_area_put(journal, trace_record(TRACE_END, duration, frame->end_flags));
        if (priority)
            tcr_archive_add(lane, frame->context, priority, journal->records + frame->first_record,
                            journal->length - frame->first_record);
    }
    count(lane, frame, end);
    if (frame->first_record == TRACE_NONE)
        return;
    if (!stays) {
        if (parent && (in_tree || frame->has_locks))
            fold_into_parent(lane, frame, in_tree);
        journal->length = frame->first_record;
    }
    tcr_area_commit(journal);
    if (parent)
        parent->has_locks |= frame->has_locks;
}

static void discard(struct tcr_lane *lane, const struct tcr_frame *frame)
{
    if (frame->first_record == TRACE_NONE)
        return;
    tcr_journal(lane)->length = frame->first_record;
    tcr_area_commit(tcr_journal(lane));
}

/* Nothing tells when an instance was left. Give what it was doing the usual time, at most. */
static uint64_t estimated_end(const struct tcr_lane *lane, const struct tcr_frame *frame)
{
    if (frame->activity == TCR_OWN_CODE || !frame->site)
        return frame->last_seen;
    if (!frame->site->mean_ticks)
        return lane->now;
    uint64_t end = frame->last_seen + frame->item_tasks * frame->site->mean_ticks / 16;
    return end < lane->now ? end : lane->now;
}

void tcr_frame_close(struct tcr_lane *lane, enum tcr_ending ending)
{
    struct tcr_frame *frame = tcr_lane_top(lane);
    uint64_t end = lane->now;
    if (tcr_unlikely(ending != TCR_ENDED)) {
        end = estimated_end(lane, frame);
        if (!frame->spawned)
            tcr_catalog_fault(lane, frame->site,
                              ending == TCR_LEFT_OPEN ? TRACE_SITE_NOT_ENDED
                                                      : TRACE_SITE_OPEN_AT_EXIT);
    }
    /* A task left by the same early return as its site is not a second mistake. */
    if (tcr_unlikely(frame->activity == TCR_EXPLICIT_TASK) &&
        ending == (frame->spawned ? TCR_LEFT_OPEN : TCR_ENDED))
        tcr_catalog_fault(lane, frame->task_point, TRACE_TASK_NOT_ENDED);
    tcr_task_finish_frame(lane, frame, end);
    frame->last_seen = end;

    bool crossed_pause = frame->transitions != lane->pause.transitions;
    bool while_paused = !crossed_pause && control_paused(&lane->pause);
    if (tcr_unlikely(crossed_pause) && !frame->spawned)
        tcr_catalog_fault(lane, frame->site, TRACE_CROSSED_PAUSE);
    if (frame->context && !while_paused)
        record(lane, frame, end);
    else
        discard(lane, frame);

    if (frame->site && !frame->spawned)
        frame->site->open_depth = frame->shadowed_depth;
    if (--lane->depth)
        frame[-1].last_seen = end;
    tcr_lane_show(lane, lane->depth ? frame[-1].scope : NULL);
    for (uint32_t i = 0; i < lane->hold_count; i++)
        if (lane->holds[i].depth > lane->depth)
            lane->holds[i].depth = lane->depth;
}
