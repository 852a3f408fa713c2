/* One thread's trace file, written through shared mappings of blocks that are already allocated.
 * No descriptor stays open, since the program may close or reuse any of them. */
#pragma once

#include "annotate/trace-format.h"

#include <stddef.h>

struct tcr_area {
    struct trace_record *records;
    uint32_t length;   /* records in use */
    uint32_t ready;    /* records that can be written with no page fault and no other work */
    uint32_t capacity; /* records; the last quarter of the journal and archive is for rewriting */
    uint32_t start;    /* bytes into the file */
    uint64_t *anchor;
};

struct tcr_store {
    struct tcr_area areas[TRACE_AREAS];
    struct trace_header *header;
    uint32_t size;
    uint32_t failures; /* TRACE_DISK_FULL or TRACE_UNWRITABLE */
    char path[TRACE_MAX_PATH + 64];
};

enum { TCR_AREA_MAX_RECORDS = 1 << 19 };

/* Returns 0 or an errno. The file appears at `store->path` only in tcr_store_publish, once it is a
 * whole trace. With an empty path it lives in memory and never grows. */
int tcr_store_create(struct tcr_store *store);
int tcr_store_publish(struct tcr_store *store);
void tcr_store_unmap(struct tcr_store *store);

/* A child of fork has a budget of its own. */
void tcr_store_forget_growth(void);

/* Makes `count` more records ready. False if the area must first be made shorter. */
bool tcr_store_reserve(struct tcr_store *store, enum trace_area which, uint32_t count);

/* Replaces all of an area by at most a quarter of its capacity, which needs no new disk space. */
void tcr_area_rewrite(struct tcr_area *area, struct trace_record *records, uint32_t count);

struct tcr_text {
    const char *bytes;
    size_t length;
};

/* Adds a catalog entry whose text is the parts, joined. False if there is no room. */
bool tcr_store_add_entry(struct tcr_store *store, enum trace_kind kind, uint32_t number,
                         const struct tcr_text *parts, int part_count);

/* Adds a counter of zeros and returns its number, or TRACE_NONE. */
uint32_t tcr_store_add_counter(struct tcr_store *store, enum trace_kind kind, uint32_t value,
                               uint32_t argument);

static inline void tcr_area_commit(struct tcr_area *area)
{
    uint64_t anchor = trace_anchor(area->start, area->length);
    __atomic_store_n(&area->anchor[0], anchor, __ATOMIC_RELEASE);
    __atomic_store_n(&area->anchor[1], anchor, __ATOMIC_RELEASE);
    /* Records that the anchor no longer covers must not be overwritten before it is stored. */
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
}

static inline void tcr_area_put(struct tcr_area *area, struct trace_record record)
{
    record.check = trace_record_check(&record, area->length);
    area->records[area->length++] = record;
}

static inline void tcr_store_set_counter(struct tcr_store *store, uint32_t number,
                                         const union trace_values *values)
{
    struct trace_counter *counter =
        (struct trace_counter *)store->areas[TRACE_COUNTERS].records + number;
    bool second = counter->selector == TRACE_SELECT_FIRST;
    struct trace_slot *slot = &counter->slots[second];
    slot->check = trace_slot_check(values, counter->check);
    for (int i = 0; i < TRACE_VALUES; i++) /* word by word, as they were just written */
        __atomic_store_n(&slot->values.all[i], values->all[i], __ATOMIC_RELAXED);
    __atomic_store_n(&counter->selector, second ? TRACE_SELECT_SECOND : TRACE_SELECT_FIRST,
                     __ATOMIC_RELEASE);
}
