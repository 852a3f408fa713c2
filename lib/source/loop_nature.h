/* What a loop's source says of it as a site, before anything is checked. */
#pragma once

#include "lib/source/loop_lines.h"
#include "lib/source/placement.h"
#include "lib/source/program.h"

/* The numbers are stored. */
typedef enum {
    TC_NATURE_UNKNOWN, /* its source was not read */
    TC_NATURE_PLAIN,
    TC_NATURE_REPEATS, /* its index picks none of the data that it changes */
    TC_NATURE_CARRIES, /* it writes an element and uses a neighbour */
    TC_NATURE_UNCOUNTED,
    TC_NATURE_LEAVES_EARLY,
    TC_NATURE_FEW_ITERATIONS,
    TC_NATURE_READS_INPUT,
    TC_NATURE_JUMPS,     /* it has no loop statement, as a cycle of GO TOs */
    TC_NATURE_ARRAY,     /* array syntax or FORALL */
    TC_NATURE_ALGORITHM, /* a call of std::transform or the like */
    TC_NATURE_LIBRARY,   /* in a system header */
    TC_NATURE_THREADED,
    /* No traits have these, which depend on what has been learnt of the site that it is in. */
    TC_NATURE_ANNOTATED,
    TC_NATURE_DEPENDENT,
    TC_NATURES,
} TcLoopNature;

typedef struct {
    guint nature;         /* a TcLoopNature */
    gboolean sweeps;      /* as in TcLoopData */
    gboolean is_site;     /* its own iterations are tasks already */
    gboolean is_markable; /* edits can annotate it, with nothing left to do by hand */
} TcLoopTraits;

/* Of the machine loop that was placed on `line`. A directive counts only if `has_openmp`. */
TcLoopTraits tc_loop_traits(TcProgram *program, const TcLoopLines *lines, guint line,
                            gboolean has_openmp);

/* The name of the innermost site that its routine has open there, "" if that is not known; or NULL.
 */
const char *tc_loop_site(const TcNode *loop);

/* What keeps a loop from being annotated and threaded. */
TcObstacle tc_loop_obstacle(const TcRoutine *routine, const TcNode *loop);

/* As tc_place_loop, for this loop alone. */
TcPlacement *tc_place_one_loop(const TcRoutine *routine, const TcNode *loop, TcObstacle *obstacle);

/* The next loop around it that is written in the source, or NULL. */
const TcNode *tc_loop_around(const TcNode *node);
