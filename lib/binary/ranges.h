/* A table of address ranges, which may overlap. Private to lib/binary. */
#pragma once

#include <glib.h>

typedef struct {
    guint64 low, high; /* `high` is just past the end */
    gpointer value;
    guint64 reach; /* the highest `high` up to here in the sorted table */
} TcRange;

/* An array of TcRange. Add to it, seal it, and then search it. */
GArray *tc_ranges_new(void);
void tc_ranges_add(GArray *ranges, guint64 low, guint64 high, gpointer value);
void tc_ranges_seal(GArray *ranges);

/* The range that starts last among those that hold `address`, or NULL. */
const TcRange *tc_ranges_find(const GArray *ranges, guint64 address);
