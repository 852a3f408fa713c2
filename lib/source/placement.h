/* Where a construct's directives go, and what must be rewritten before it can take them. */
#pragma once

#include "lib/source/edit.h"
#include "lib/source/vector_loop.h"

/* Why no edit will do. The numbers are stored. */
typedef enum {
    TC_OBSTACLE_NONE,
    TC_OBSTACLE_IRREGULAR_HEAD,
    TC_OBSTACLE_IN_MACRO,
    TC_OBSTACLE_ALREADY_THREADED,
    TC_OBSTACLE_OLD_OPENMP,
    TC_OBSTACLE_JUMP_IN,
    TC_OBSTACLE_SCOPE,   /* braces would hide a declaration */
    TC_OBSTACLE_BINDING, /* clang cannot share a structured binding */
    TC_OBSTACLE_HIDDEN_OPERATOR,
    TC_OBSTACLE_NO_OPERATOR,
    TC_OBSTACLE_NO_STEP,
    TC_OBSTACLE_NESTED_LOCKS,
    TC_OBSTACLE_UNPAIRED_LOCK,
    TC_OBSTACLE_NO_SOURCE,
    TC_OBSTACLE_RECURSION,
    TC_OBSTACLE_GENERATED,
    TC_OBSTACLE_PURE,
    TC_OBSTACLES,
} TcObstacle;

/* A record. */
typedef struct {
    char *file, *indent;
    guint dialect; /* TcDialect */
    guint line;
    TcAnchor before, after;
    gboolean needs_braces; /* if statements are put beside it */
    gboolean is_in_callee;
    GPtrArray *rewrites; /* TcEdit */

    /* Of a loop. */
    TcLoopId id;
    guint depth;          /* of the nest that is threaded as one */
    TcAnchor body;        /* before the first statement of the innermost body */
    char *before_it;      /* statements that come out of its head, a line each; or NULL */
    char *after_it;       /* one that sets the index after no iterations; or NULL */
    char *has_iterations; /* a condition for that; NULL if it always has, or none can be written */
    char *simd;           /* the clauses of the simd directive that it had; or NULL */
    TcVectorFacts vectors;
    GPtrArray *to_hide_task; /* TcEdit */
} TcPlacement;

extern const TcRecordType tc_placement_type;

/* What keeps them from being the block of a construct. */
TcObstacle tc_statements_obstacle(const TcRoutine *routine, TcStatements statements);

/* Each sets `obstacle` if it meets one, and gives a placement all the same. */

TcPlacement *tc_place_statements(const TcRoutine *routine, TcStatements statements,
                                 TcObstacle *obstacle);

/* `forms` are those of a nest, outermost first. If an index is read after it, the index gets its
 * first value even where there is no iteration. */
TcPlacement *tc_place_loop(const TcRoutine *routine, const GArray *forms, gboolean keeps_index,
                           TcObstacle *obstacle);
