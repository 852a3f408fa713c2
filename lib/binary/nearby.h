/* The memory that a thread was using when it was sampled, from the x86-64 code around it. */
#pragma once

#include <glib.h>

/* How much code is needed on each side of the sample. */
enum { TC_NEARBY_CODE_BYTES = 64, TC_MOST_NEARBY = 10 };

typedef struct {
    int distance; /* of its instruction from the sample, in bytes */
    guint64 address;
    guint size;
    gboolean reads, writes;
    gboolean
        on_stack; /* in the innermost frames, of which each thread of a team may have its own */
    gboolean is_atomic; /* and the sample was taken as it finished */
} TcNearbyAccess;

/* `code` has TC_NEARBY_CODE_BYTES on each side of `pc`, and `registers` go by DWARF's numbers.
 * Gives those accesses whose addresses the registers still show, or show already. */
guint tc_accesses_nearby(const guint8 *code, guint64 pc, const guint64 *registers,
                         TcNearbyAccess *found);
