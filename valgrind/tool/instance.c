#include "valgrind/tool/instance.h"

#include "valgrind/tool/access.h"
#include "valgrind/tool/clock.h"
#include "valgrind/tool/coverage.h"
#include "valgrind/tool/exchange.h"
#include "valgrind/tool/hint.h"
#include "valgrind/tool/log.h"
#include "valgrind/tool/neighbours.h"
#include "valgrind/tool/repeat.h"
#include "valgrind/tool/site.h"

#include <pub_tool_machine.h>
#include <pub_tool_threadstate.h>

enum { SNAPSHOT_MILLISECONDS = 1000, TIMES_ITS_COST = 20 };

Instance *checked[CHECK_MOST_OPEN_INSTANCES];
UInt checked_count;
Addr instance_return_limit;

static LIST(Instance *) open;
static UInt next_snapshot;
static Bool snapshot_is_due;

static void set_stack_limits(void)
{
    Addr live = ~(Addr)0;
    for (UInt i = 0; i < checked_count; i++)
        live = LESSER(live, checked[i]->live_stack);
    instance_return_limit = open.length ? LESSER(LAST(open)->frame_end - 1, live) + 1 : live;
    trace_writer.private_low = access_stack.low;
    trace_writer.private_size =
        LESSER(GREATER(live, access_stack.low), access_stack.high) - access_stack.low;
}

static void discard_innermost(void)
{
    Instance *instance = LAST(open);
    open.length--;
    if (instance->backlog) {
        backlog_close();
        checked_count--;
    }
    VG_(free)(instance->frames.at);
    VG_(free)(instance);
    set_stack_limits();
    coverage_sites_changed();
    access_update();
}

/* With all else that decides what its addresses mean. */
static Digest identity_of(const Instance *instance)
{
    Digest digest = instance->backlog->digest;
    EACH (const Frame, frame, instance->frames) {
        digest_add(&digest, frame->code, frame->frame_pointer);
        digest_add(&digest, frame->extent.low, frame->extent.high);
    }
    digest_add(&digest, instance->home, instance->live_stack + instance->has_more_frames);
    digest_add(&digest, replay_errno, access_stack.low);
    return digest;
}

static void conclude(const Instance *instance)
{
    Backlog *backlog = instance->backlog;
    Site *site = instance->site;
    backlog_cut();
    exchange_end();
    if (backlog->has_replayed)
        backlog_settle(backlog);
    Digest identity = identity_of(instance);
    site->last_words = trace_length() - backlog->start;
    if (!backlog->is_disturbed && repeat_recall(identity, !backlog->has_replayed))
        return;
    backlog_settle(backlog);
    Effects effects = summary_log_finished(instance);
    summary_watch(&effects);
    neighbours_log(instance);
    if (!backlog->is_disturbed)
        repeat_remember(identity, &effects, &backlog->replay.hits);
    summary_free_effects(&effects);
}

static void close_innermost(void)
{
    Instance *instance = LAST(open);
    if (instance->backlog) {
        Site *site = instance->site;
        conclude(instance);
        site->finished++;
        site->tasks += instance->tasks;
        site->most_tasks = GREATER(site->most_tasks, instance->tasks);
        site_log_tally(site, NULL);
    }
    discard_innermost();
}

static void log_so_far(Instance *instance)
{
    instance->owes_snapshot = False;
    summary_log_so_far(instance);
    site_log_tally(instance->site, instance);
}

void instance_log_open(void)
{
    trace_show();
    for (UInt i = 0; i < checked_count; i++) {
        backlog_settle(checked[i]->backlog);
        log_so_far(checked[i]);
    }
}

void instance_tick(void)
{
    snapshot_is_due = checked_count && clock_milliseconds() >= next_snapshot;
}

/* One that waits for a period to end is left until it has. */
static void take_snapshot(void)
{
    UInt start = clock_milliseconds();
    trace_show();
    for (UInt i = 0; i < checked_count; i++) {
        if ((checked[i]->owes_snapshot = checked[i]->backlog->period > 0))
            continue;
        backlog_settle(checked[i]->backlog);
        log_so_far(checked[i]);
    }
    UInt end = clock_milliseconds();
    next_snapshot = end + GREATER(SNAPSHOT_MILLISECONDS, TIMES_ITS_COST * (end - start));
    snapshot_is_due = False;
}

static void set_live_stack(Instance *instance, Addr stack)
{
    instance->live_stack = stack;
    instance->backlog->replay.private_stack = (Span){access_stack.low, stack};
    set_stack_limits();
}

/* Takes in the frames from `stack` up. The home is the innermost that the site's begin also had. */
static void learn_frames(Instance *instance, Addr stack)
{
    if (instance->tasks)
        backlog_disturb(instance->backlog);
    Frame frames[MOST_FRAMES];
    UInt count = context_unwind(frames, MOST_FRAMES);
    if (open.length == 1 && !instance->frames.length) {
        context_start(frames, count);
        instance->frame_end = context_frame_end(stack);
    }
    instance->frames.length = 0;
    instance->has_more_frames = count == MOST_FRAMES;
    while (count-- && frames[count].extent.low >= stack) {
        APPEND(instance->frames, frames[count]);
        if (!instance->tasks &&
            (instance->opener_returned ? frames[count].extent.high > instance->frame_end
                                       : frames[count].extent.high == instance->frame_end))
            instance->home = frames[count].frame_pointer;
    }
    set_live_stack(instance, stack);
}

static void log_freed(const Replay *replay, const Block *block)
{
    summary_log_dead(checked[replay->level], block->extent, block);
}

void instance_begin(const Event *event, Bool paused)
{
    Site *site = site_of(event);
    Addr stack = (Addr)event->stack;
    while (open.length && LAST(open)->site == site && LAST(open)->stack <= stack)
        close_innermost();
    UInt obstacle = paused                                       ? CHECK_PAUSED
                    : checked_count == CHECK_MOST_OPEN_INSTANCES ? CHECK_TOO_DEEP
                    : !site_is_due(site)                         ? CHECK_SAMPLED
                                                                 : 0;
    site_doubt(site, obstacle);
    Bool checks = !obstacle;
    if (!checks && !checked_count)
        return;
    Instance *instance = NEW(Instance);
    *instance = (Instance){.site = site, .stack = stack, .frame_end = context_frame_end(stack)};
    APPEND(open, instance);
    set_stack_limits();
    if (!checks)
        return;
    if (!checked_count) {
        next_snapshot = clock_milliseconds() + SNAPSHOT_MILLISECONDS;
        snapshot_is_due = False;
        access_drop_locks();
    }
    instance->backlog = backlog_open(site->id, access_locks, site->last_words);
    instance->backlog->replay.on_free = log_freed;
    checked[checked_count++] = instance;
    coverage_sites_changed();
    exchange_begin();
    learn_frames(instance, stack);
    site_log(site);
    hint_log_all(instance);
}

void instance_end(void)
{
    if (open.length)
        close_innermost();
}

/* A jump out of a site skips its end, and the next annotation is then its parent's task. */
static Bool belongs_to_parent(const Event *event)
{
    const TaskMark *last = open.length > 1 ? &open.at[open.length - 2]->last_task : NULL;
    return last && last->code == event->code && last->name == event->name &&
           last->stack == event->stack && (Addr)event->stack >= LAST(open)->stack &&
           !(LAST(open)->last_task.code == event->code &&
             LAST(open)->last_task.name == event->name);
}

static void log_annotation(const Instance *instance, const Event *event)
{
    Addr anchor = 0;
    for (UInt i = 0; i < instance->frames.length; i++)
        if (instance->frames.at[i].frame_pointer == instance->home)
            anchor = instance->frames.at[i].code;
    Addr call = (Addr)event->code - 1;
    if (log_lacks(CHECK_ANNOTATION, table_mix(instance->site->id, call)))
        LOG(CHECK_ANNOTATION, instance->site->id, event->kind, log_code(call),
            log_code((Addr)event->stack == instance->stack && !instance->opener_returned ? call
                                                                                         : anchor),
            event->line);
}

static void forget(Instance *instance, Span dead)
{
    backlog_disturb(instance->backlog);
    summary_log_dead(instance, dead, NULL);
    shadow_forget(&instance->backlog->replay.shadow, dead);
}

static Bool needs_frames(const Instance *instance, Addr stack)
{
    return instance->backlog &&
           (instance->tasks ? stack < instance->live_stack
                            : stack != instance->stack || instance->opener_returned);
}

Bool instance_task_needs_frames(const Event *event)
{
    return belongs_to_parent(event) || needs_frames(LAST(open), (Addr)event->stack);
}

void instance_task_begin(const Event *event)
{
    while (belongs_to_parent(event))
        close_innermost();
    if (!open.length)
        return;
    Instance *instance = LAST(open);
    Addr stack = (Addr)event->stack;
    Bool is_new = event->code != instance->last_task.code;
    instance->holds_tasks |= stack == instance->stack && !instance->opener_returned;
    instance->last_task = (TaskMark){event->code, event->name, event->stack};
    if (!instance->backlog)
        return;
    if (needs_frames(instance, stack))
        learn_frames(instance, stack);
    if (is_new)
        log_annotation(instance, event);
    Bool is_iteration = event->kind == threadcast_iteration_task;
    backlog_next_task(instance->backlog, is_iteration);
    if (exchange_words_left > 0)
        trace_show();
    if (snapshot_is_due)
        take_snapshot();
    if (instance->owes_snapshot && instance->backlog->replayed == trace_head())
        log_so_far(instance);
    if (instance->tasks == ~0U)
        site_doubt(instance->site, CHECK_TOO_MANY_TASKS);
    else
        instance->tasks++;
    trace_append(is_iteration ? RECORD_ITERATION : RECORD_TASK, checked_count - 1);
}

void instance_task_end(void)
{
    if (!open.length || !LAST(open)->backlog)
        return;
    LAST(open)->backlog->only_iterates = False;
    trace_append(RECORD_TASK_END, checked_count - 1);
}

void instance_note_lock(const Event *event, Bool nested)
{
    for (UInt i = 0; i < checked_count; i++) {
        log_annotation(checked[i], event);
        checked[i]->site->doubts |= nested ? CHECK_NESTED_LOCKS : 0;
    }
}

void instance_returned(Addr stack_pointer)
{
    while (open.length && stack_pointer >= LAST(open)->frame_end && LAST(open)->holds_tasks)
        close_innermost();
    for (UInt i = open.length; i-- > 0 && stack_pointer >= open.at[i]->frame_end;)
        open.at[i]->opener_returned = True;
    for (UInt i = 0; i < checked_count; i++) {
        if (stack_pointer <= checked[i]->live_stack)
            continue;
        if (checked[i]->tasks)
            forget(checked[i], (Span){checked[i]->live_stack, stack_pointer});
        set_live_stack(checked[i], stack_pointer);
    }
}

void instance_release(Span span)
{
    Addr code = access_is_blind() ? 0 : VG_(get_IP)(VG_(get_running_tid)());
    for (UInt i = 0; i < checked_count; i++) {
        Replay *replay = &checked[i]->backlog->replay;
        backlog_disturb(checked[i]->backlog);
        if (replay_release(replay, span, context_stack, code))
            summary_log_dead(checked[i], span, NULL);
        shadow_forget(&replay->shadow, span);
    }
}

void instance_renew(Span span)
{
    for (UInt i = 0; i < checked_count; i++)
        forget(checked[i], span);
}

void instance_forget_all(void)
{
    while (open.length)
        discard_innermost();
    site_forget_tallies();
    repeat_forget_all();
}
