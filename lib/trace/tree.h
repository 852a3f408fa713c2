/* One site instance as a tree of tasks, with times in seconds. This is what the model replays. */
#pragma once

#include "annotate/trace-format.h"

#include <glib.h>

typedef struct {
    guint32 lock;
    guint32 nesting : 2;
    guint32 is_common : 1;     /* most tasks take it; set by the model */
    guint32 first_sample : 29; /* in the tree's `lock_samples`, if it is TRACE_SCATTERED_LOCK */
    float first, last;         /* the part of each task that its acquisitions span, from 0 to 1 */
    double held, acquisitions; /* in the whole item */
} TcLockUse;

typedef enum {
    TC_ITEM_OWN_CODE,
    TC_ITEM_TASK,  /* one task, timed by itself */
    TC_ITEM_BLOCK, /* tasks whose spread is known */
    TC_ITEM_GROUP, /* tasks of which some were only timed together */
} TcItemKind;

typedef struct {
    TcItemKind kind;
    guint32 first_lock, lock_count;
    guint32 first_child, child_count; /* the nodes nested in it, whose time it includes */
    guint32 peak_at;
    guint64 count;
    double seconds;
    double gaps;              /* the site's own code between these tasks, beyond `seconds` */
    float deviation, peak;    /* `peak` is the longest task, or 0 if none stands out */
    gboolean peak_is_guessed; /* and so is its place */
    float nested_tasks;       /* too short to keep as nodes */
} TcItem;

/* A site instance, or a task begun inside a task. */
typedef struct {
    guint32 first_item, item_count;
    double offset; /* into the item that it is nested in */
    double seconds;
    gboolean waits; /* for its tasks, at its end; only a site does */
} TcTraceNode;

/* A node comes after all that is nested in it, so the root is last. */
typedef struct {
    GArray *nodes, *items, *locks;
    GArray *lock_samples; /* guint32; TRACE_SCATTERED_LOCK where none is known */
    double idle;          /* since its site last ended; 0 if that is not known */
    gboolean explicit_tasks, aggregated;
} TcTaskTree;

/* Reads the records of one instance. Any records give some tree. */
TcTaskTree *tc_task_tree_read(const struct trace_record *records, gsize count, double tick_seconds);
void tc_task_tree_free(TcTaskTree *tree);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcTaskTree, tc_task_tree_free)

#define tc_tree_node(tree, index) (&g_array_index((tree)->nodes, TcTraceNode, (index)))
#define tc_tree_item(tree, index) (&g_array_index((tree)->items, TcItem, (index)))
#define tc_tree_lock(tree, index) (&g_array_index((tree)->locks, TcLockUse, (index)))
#define tc_tree_root(tree) tc_tree_node(tree, (tree)->nodes->len - 1)
