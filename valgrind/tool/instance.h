/* The site instances that are open. They are followed only while one of them is being checked. */
#pragma once

#include "valgrind/tool/context.h"
#include "valgrind/tool/shadow.h"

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
} Site;

typedef struct {
    UInt number;
    Bool is_iteration;
} Task;

typedef struct {
    Site *site;
    Addr stack, frame_end; /* of the function that opened it */
    Bool opener_returned, holds_tasks;
    Event last_task;

    /* The rest is for one that is checked. */
    Shadow *shadow;
    UInt task, tasks; /* the one that is running, or 0; and how many have begun */
    LIST(Task) open_tasks;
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

/* Tells every checked instance of a lock annotation. */
void instance_note_lock(const Event *event, Bool nested);

void instance_returned(Addr stack_pointer);

/* The memory has ended its life. If a task frees it, that counts as a write. */
void instance_release(Span span);

/* The memory begins another life. */
void instance_renew(Span span);

/* Logs what the open instances have shown so far. */
void instance_log_open(void);

/* For the child of a fork. */
void instance_forget_all(void);
