/* All the samples of a result, as trees of functions and loops. */
#pragma once

#include "lib/survey/waits.h"

typedef struct {
    const TcSampledCode *code; /* NULL for a root */
    guint parent;              /* its index, which is lower; a root is its own parent */
    guint root;
    double self, total; /* CPU seconds */
    double waited;
    double kernel; /* of `self` */
    guint64 samples;
} TcCallNode;

typedef struct {
    guint node;
    guint process, thread; /* 0 for the threads that were not kept apart */
    char *name;
    guint32 beacon, context; /* if it is a site's rather than a thread's */
} TcCallRoot;

typedef struct {
    double start, seconds, running; /* `running` is in thread-seconds */
} TcActivity;

/* What the samples of one stack showed of an instruction. */
typedef struct {
    guint node;
    const TcCodeAt *place;
    guint64 low, high; /* of the data */
    guint size;
    gboolean reads, writes, is_atomic, on_stack;
    double seconds; /* of the samples near it */
    guint samples;
    guint repeats; /* samples that found it in the same cache line as the one before */
} TcSampledAccess;

typedef struct {
    GArray *nodes, *roots, *waits;
    GArray *accesses;    /* TcSampledAccess; of one rank only */
    GArray *concurrency; /* seconds, by the number of threads running */
    GArray *periods;     /* TcActivity, in order */
    guint64 count;
    double seconds;
    GHashTable *children;
} TcSamples;

TcSamples *tc_samples_new(void);
void tc_samples_free(TcSamples *samples);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcSamples, tc_samples_free)

/* Adds the stacks of one trace. `data` is passed to `lookup`. */
void tc_samples_add(TcSamples *samples, const TcTraceImage *image, TcCodeLookup lookup,
                    gpointer data);

/* Adds another rank's samples, which have the same code index. `roots` has the node of `samples`
 * for each of its roots. The timeline, the accesses and the threads running at once stay those
 * of the first. */
void tc_samples_absorb(TcSamples *samples, const TcSamples *other, const guint *roots);

/* The index of `parent`'s child for `code`, which is added if need be. */
guint tc_samples_child(TcSamples *samples, guint parent, const TcSampledCode *code);
guint tc_samples_root(TcSamples *samples, TcCallRoot root);

/* Works out each node's `total`. */
void tc_samples_add_up(TcSamples *samples);

#define tc_call_node(samples, index) (&g_array_index((samples)->nodes, TcCallNode, (index)))
