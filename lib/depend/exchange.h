/* The cache lines that would have come from another thread in some instances of a checked site. */
#pragma once

#include <glib.h>

typedef struct {
    guint64 instances, tasks;
    guint64 streamed, scattered;
    guint64 at_edge; /* of both: where the threads' parts meet */
} TcExchange;
