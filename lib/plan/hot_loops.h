/* The source loops in which a survey found time, and which of them run inside which. */
#pragma once

#include "lib/source/placement.h"
#include "lib/source/program.h"
#include "lib/survey/samples.h"

/* With fewer for each instance of a site, the loops inside it are looked at too. */
enum { TC_FEW_TASKS = 4 };

typedef struct {
    char *name; /* unique, and fit for an annotation */
    /* A loop is known by its source, or else by `code`. */
    const TcRoutine *routine;
    const TcNode *node;
    const TcSampledCode *code;
    TcLoopNature nature; /* left for tc_offers_new to fill in */
    double seconds;
    double outermost_seconds; /* with no other hot loop around it */
    GPtrArray *inner;         /* TcHotLoop: those next inside it, in its routine or in a callee */
} TcHotLoop;

/* Gives the path that the program's source has for one in the samples. The caller frees it. */
typedef char *TcPathFinder(gconstpointer data, const char *sampled);

/* TcHotLoop, the longest first, in an array that owns them. `program` must outlive it. */
GPtrArray *tc_hot_loops(const TcSamples *samples, TcProgram *program, TcPathFinder *find,
                        gconstpointer data);

/* The loops that one stack is in. */
typedef struct {
    GPtrArray *loops; /* TcHotLoop, the outermost first */
    double seconds;
} TcNest;

/* The same loops and all others, as the code index stored them, with no source at hand. Sets
 * `nests` to an array that owns a TcNest for each stack. */
GPtrArray *tc_sampled_loops(const TcSamples *samples, GPtrArray **nests);

/* Finds the source of one of those. */
gboolean tc_hot_loop_locate(TcHotLoop *loop, TcProgram *program);

/* Whether `inner` runs inside it, at any depth. */
gboolean tc_hot_loop_holds(const TcHotLoop *outer, const TcHotLoop *inner);

static inline const char *tc_hot_loop_file(const TcHotLoop *loop)
{
    return loop->node->extent.text->path;
}
