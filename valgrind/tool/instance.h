/* The site instances that are open. They are followed only while one of them is being checked. */
#pragma once

#include "valgrind/tool/backlog.h"
#include "valgrind/tool/context.h"

#define THREADCAST_TYPES_ONLY
#include "annotate/advisor-annotate.h"

typedef struct threadcast_event_v1 Event;

typedef struct {
    UInt id;
    Addr code;
    UWord line, naming;
    HChar *name, *file;
    UWord begun, next_to_check;
    UWord finished, tasks, most_tasks; /* of those that were checked */
    UInt doubts;                       /* enum check_doubt */
    Bool shares_storage;               /* its tasks have met outside the stack */
    UWord harmless_runs;               /* logged with no conflict */
    UWord last_words;                  /* of the trace of the last instance */
} Site;

typedef struct {
    const void *code, *name, *stack;
} TaskMark;

typedef struct {
    Site *site;
    Addr stack, frame_end; /* of the function that opened it */
    Bool opener_returned, holds_tasks;
    TaskMark last_task;

    /* The rest is for one that is checked. */
    Backlog *backlog;
    UInt tasks; /* how many have begun */
    Bool owes_snapshot;
    Addr live_stack; /* frames below this belong to one task */
    LIST(Frame) frames;
    Bool has_more_frames;
    Addr home; /* the frame pointer of the function that holds the site */
} Instance;

extern Instance *checked[CHECK_MOST_OPEN_INSTANCES];
extern UInt checked_count;

void instance_begin(const Event *event, Bool paused);
void instance_end(void);
void instance_task_begin(const Event *event);
void instance_task_end(void);

/* Whether beginning that task would need the program's stack unwound. */
Bool instance_task_needs_frames(const Event *event);

/* Tells every checked instance of a lock annotation. */
void instance_note_lock(const Event *event, Bool nested);

/* A return matters only if it leaves the stack pointer at least here. */
extern Addr instance_return_limit;
void instance_returned(Addr stack_pointer);

/* The memory has ended its life. If a task frees it, that counts as a write. */
void instance_release(Span span);

/* The memory begins another life. */
void instance_renew(Span span);

/* Now and then, so that a kill loses little: the next task will log the open instances if due. */
void instance_tick(void);

/* Logs what the open instances have shown so far. */
void instance_log_open(void);

/* For the child of a fork. */
void instance_forget_all(void);
