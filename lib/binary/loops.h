/* The loops in one function's control flow, and how they nest. Private to lib/binary. */
#pragma once

#include "lib/binary/flow.h"

typedef struct TcLoop TcLoop;
struct TcLoop {
    TcLoop *parent;
    guint index;       /* in `all` */
    guint64 low, high; /* `high` is just past the end */
    /* guint indexes of the branches that leave it or go round again, less those of inner loops. */
    GArray *controls;
};

typedef struct {
    GPtrArray *all;     /* of TcLoop, each before its parent */
    TcLoop **innermost; /* for each instruction; NULL outside any */
} TcLoops;

/* The arguments are those of tc_flow_blocks. */
TcLoops *tc_loops_find(const GArray *instructions, guint entry, TcReadConstant read,
                       gconstpointer image);
void tc_loops_free(TcLoops *loops);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcLoops, tc_loops_free)
