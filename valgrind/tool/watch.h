/* Finds out whether what a site left in static storage or the heap is read afterwards. */
#pragma once

#include "valgrind/tool/base.h"

enum { WATCH_SLOT_SHIFT = 6, WATCH_SLOTS = 1 << 16 };

/* Not 0 where an access that starts at such an address may reach watched bytes. */
extern UShort watch_filter[WATCH_SLOTS];
extern UInt watch_count;

/* A hash of all the watches, and of which of their bytes have been overwritten. */
extern UWord watch_digest;

static inline UWord watch_slot(Addr address)
{
    return (address >> WATCH_SLOT_SHIFT) % WATCH_SLOTS;
}

typedef struct {
    Span span;
    UInt site, region;
    Addr origin;
} Watched;

void watch_add(Watched bytes);
void watch_touch(Addr address, UWord size, UWord writes);
void watch_forget_all(void);
