/* The basic blocks of one function, and the edges between them. Private to lib/binary. */
#pragma once

#include "lib/binary/instructions.h"

typedef struct {
    guint first, last;                 /* indexes of instructions */
    GArray *successors, *predecessors; /* guint indexes of blocks */
} TcBlock;

/* Gives the `size` constant bytes at `address`, or NULL. */
typedef const guint8 *(*TcReadConstant)(gconstpointer image, guint64 address, guint64 size);

/* An array of TcBlock in order of address, which the caller owns. `entry` is the index of the
 * function's first instruction, and `entry_block` is set to its block. */
GArray *tc_flow_blocks(const GArray *instructions, guint entry, TcReadConstant read,
                       gconstpointer image, guint *entry_block);
