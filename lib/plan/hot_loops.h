/* The source loops in which a survey found time, and which of them run inside which. */
#pragma once

#include "lib/source/placement.h"
#include "lib/source/program.h"
#include "lib/survey/samples.h"

typedef struct {
    char *name; /* unique, and fit for an annotation */
    const TcRoutine *routine;
    const TcNode *node;
    double seconds;
    double outermost_seconds; /* with no other hot loop around it */
    GPtrArray *inner;         /* TcHotLoop: those next inside it, in its routine or in a callee */
} TcHotLoop;

/* Gives the path that the program's source has for one in the samples. The caller frees it. */
typedef char *TcPathFinder(gconstpointer data, const char *sampled);

/* TcHotLoop, the longest first, in an array that owns them. `program` must outlive it. */
GPtrArray *tc_hot_loops(const TcSamples *samples, TcProgram *program, TcPathFinder *find,
                        gconstpointer data);

/* Whether `inner` runs inside it, at any depth. */
gboolean tc_hot_loop_holds(const TcHotLoop *outer, const TcHotLoop *inner);

static inline const char *tc_hot_loop_file(const TcHotLoop *loop)
{
    return loop->node->extent.text->path;
}
