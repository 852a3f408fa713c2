/* The loops in one function's control flow, and how they nest. Private to lib/binary. */
#pragma once

#include "lib/binary/flow.h"

typedef struct TcBinaryLoop TcBinaryLoop;
struct TcBinaryLoop {
    TcBinaryLoop *parent;
    guint index;       /* in `all` */
    guint64 low, high; /* `high` is just past the end */
    /* guint indexes of the branches that leave it or go round again, less those of inner loops. */
    GArray *controls;
};

typedef struct {
    GPtrArray *all;           /* of TcBinaryLoop, each before its parent */
    TcBinaryLoop **innermost; /* for each instruction; NULL outside any */
} TcBinaryLoops;

/* The arguments are those of tc_flow_blocks. */
TcBinaryLoops *tc_binary_loops_find(const GArray *instructions, guint entry, TcReadConstant read,
                                    gconstpointer image);
void tc_binary_loops_free(TcBinaryLoops *loops);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcBinaryLoops, tc_binary_loops_free)
