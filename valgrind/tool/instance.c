#include "valgrind/tool/instance.h"

#include "valgrind/tool/access.h"
#include "valgrind/tool/hint.h"
#include "valgrind/tool/log.h"
#include "valgrind/tool/neighbours.h"
#include "valgrind/tool/site.h"
#include "valgrind/tool/summary.h"

#include <pub_tool_libcproc.h>

/* An open instance is logged now and then, so that a kill loses little. */
enum { TASKS_BETWEEN_CLOCK_READS = 64, LEAST_MILLISECONDS = 1000, TIMES_ITS_COST = 20 };

Instance *checked[CHECK_MOST_OPEN_INSTANCES];
UInt checked_count;

static LIST(Instance *) open;
static UInt next_snapshot;

static void discard_innermost(void)
{
    Instance *instance = LAST(open);
    open.length--;
    if (instance->shadow) {
        shadow_free(instance->shadow);
        checked_count--;
    }
    VG_(free)(instance->shadow);
    VG_(free)(instance->open_tasks.at);
    VG_(free)(instance->frames.at);
    VG_(free)(instance);
    access_sites_changed();
}

static void close_innermost(void)
{
    Instance *instance = LAST(open);
    if (instance->shadow) {
        Site *site = instance->site;
        summary_log(instance, ALL_MEMORY, SUMMARY_FINISHED);
        neighbours_log(instance);
        site->finished++;
        site->tasks += instance->tasks;
        site->most_tasks = GREATER(site->most_tasks, instance->tasks);
        site_log_tally(site, NULL);
    }
    discard_innermost();
}

void instance_log_open(void)
{
    for (UInt i = 0; i < checked_count; i++) {
        summary_log(checked[i], ALL_MEMORY, SUMMARY_SO_FAR);
        site_log_tally(checked[i]->site, checked[i]);
    }
}

static void log_open_if_due(void)
{
    UInt start = VG_(read_millisecond_timer)();
    if (start < next_snapshot)
        return;
    instance_log_open();
    UInt end = VG_(read_millisecond_timer)();
    next_snapshot = end + GREATER(LEAST_MILLISECONDS, TIMES_ITS_COST * (end - start));
}

/* Takes in the frames from `stack` up. The home is the innermost that the site's begin also had. */
static void learn_frames(Instance *instance, Addr stack)
{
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
    instance->live_stack = stack;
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
    if (!checks)
        return;
    if (!checked_count) {
        next_snapshot = VG_(read_millisecond_timer)() + LEAST_MILLISECONDS;
        access_drop_locks();
    }
    instance->shadow = NEW(Shadow);
    checked[checked_count++] = instance;
    learn_frames(instance, stack);
    site_log(site);
    hint_log_all(instance);
    access_sites_changed();
}

void instance_end(void)
{
    if (open.length)
        close_innermost();
}

/* A jump out of a site skips its end, and the next annotation is then its parent's task. */
static Bool belongs_to_parent(const Event *event)
{
    const Event *last = open.length > 1 ? &open.at[open.length - 2]->last_task : NULL;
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

static void leave_stack(Instance *instance, Addr stack_pointer)
{
    Span dead = {instance->live_stack, stack_pointer};
    summary_log(instance, dead, SUMMARY_DEAD);
    shadow_forget(instance->shadow, dead);
    instance->live_stack = stack_pointer;
    access_new_epoch();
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
    instance->last_task = *event;
    if (!instance->shadow)
        return;
    if (!instance->tasks || stack < instance->live_stack)
        learn_frames(instance, stack);
    if (is_new)
        log_annotation(instance, event);
    if (instance->tasks % TASKS_BETWEEN_CLOCK_READS == 0 ||
        instance->tasks < TASKS_BETWEEN_CLOCK_READS)
        log_open_if_due();
    Bool is_iteration = event->kind == threadcast_iteration_task;
    if (is_iteration && instance->open_tasks.length && LAST(instance->open_tasks).is_iteration)
        instance->open_tasks.length--;
    if (instance->tasks == ~0U) {
        site_doubt(instance->site, CHECK_TOO_MANY_TASKS);
        instance->tasks--;
    }
    instance->task = ++instance->tasks;
    APPEND(instance->open_tasks, (Task){instance->task, is_iteration});
    access_new_epoch();
}

void instance_task_end(void)
{
    Instance *instance = open.length ? LAST(open) : NULL;
    if (!instance || !instance->open_tasks.length)
        return;
    instance->task = --instance->open_tasks.length ? LAST(instance->open_tasks).number : 0;
    access_new_epoch();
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
    for (UInt i = 0; i < checked_count; i++)
        if (stack_pointer > checked[i]->live_stack)
            leave_stack(checked[i], stack_pointer);
}

void instance_release(Span span)
{
    for (UInt i = 0; i < checked_count; i++) {
        if (access_release(checked[i], span))
            summary_log(checked[i], span, SUMMARY_DEAD);
        shadow_forget(checked[i]->shadow, span);
    }
    access_new_epoch();
}

void instance_renew(Span span)
{
    for (UInt i = 0; i < checked_count; i++) {
        summary_log(checked[i], span, SUMMARY_DEAD);
        shadow_forget(checked[i]->shadow, span);
    }
    access_new_epoch();
}

void instance_forget_all(void)
{
    while (open.length)
        discard_innermost();
    site_forget_tallies();
}
