/* A task tree as routines that a task scheduler can run. Each routine runs exactly once. */
#pragma once

#include "lib/model/locks.h"
#include "lib/model/replay.h"

typedef enum {
    TC_OP_WORK,   /* `amount` seconds */
    TC_OP_LOCK,   /* takes hold number `target` */
    TC_OP_FOLDED, /* pays for `amount` tasks that were too short to keep */
    TC_OP_CALL,   /* runs routine `target` on this thread */
    TC_OP_SPAWN,  /* hands routine `target` to the scheduler */
    TC_OP_WAIT,   /* for the tasks that join this routine */
    TC_OP_RETURN,
} TcOpKind;

typedef struct {
    TcOpKind kind;
    guint target;
    double amount;
} TcOp;

typedef struct {
    guint first_op;
    guint join;   /* the site that waits for it, if it is a task, and for what it spawns */
    double tasks; /* how many it stands for; 0 if it is called */
    /* When the enclosing task ran in the serial program, which shows what descends from what. */
    double task_start, task_end;
} TcTaskBody;

typedef struct {
    GArray *routines, *ops, *holds; /* routine 0 is the root */
    guint locks;
    double work, tasks;
    double span;        /* the longest chain of work that must run in order */
    double serial_span; /* the part of it that is not a leaf task */
} TcTaskGraph;

/* A block of tasks becomes as many routines as `steps` allows for its share of the time. */
TcTaskGraph *tc_task_graph_new(const TcTaskTree *tree, guint steps);
void tc_task_graph_free(TcTaskGraph *graph);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcTaskGraph, tc_task_graph_free)
