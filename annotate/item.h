/* An item is one stretch of a site instance: its own code, a task, or a block of neighbouring
 * tasks. It is stored as a few records. The recorder and the reader share this code. */
#pragma once

#include "annotate/trace-format.h"

#include <stddef.h>

enum {
    TCR_ITEM_LOCKS = 6,
    TCR_ITEM_MAX_RECORDS = 5 + 2 * TCR_ITEM_LOCKS + TRACE_NESTINGS * TRACE_LOCK_SAMPLES / 2
};

struct tcr_lock_use {
    uint32_t lock;
    uint16_t first, last; /* the part of a task, in 65535ths, that its acquisitions span */
    uint64_t held, acquisitions;
    uint32_t nesting;                     /* one lock has a use for each */
    uint32_t samples[TRACE_LOCK_SAMPLES]; /* only for TRACE_SCATTERED_LOCK */
};

struct tcr_item {
    enum trace_kind kind; /* TRACE_OWN_CODE, TRACE_TASK, TRACE_BLOCK or TRACE_GROUP */
    uint32_t lock_count;
    uint64_t count, ticks;
    uint64_t gaps;          /* own code between the tasks, beyond `ticks` */
    uint64_t peak, peak_at; /* the longest task; 0 if all are taken to be equal */
    bool peak_is_mean;      /* of a group, which starts at `peak_at` */
    double variance;
    uint64_t nested_tasks, nested_sites;
    struct tcr_lock_use locks[TCR_ITEM_LOCKS];
};

static inline void tcr_item_clear(struct tcr_item *item)
{
    item->count = item->ticks = item->gaps = item->peak = item->peak_at = 0;
    item->nested_tasks = item->nested_sites = 0;
    item->variance = 0;
    item->peak_is_mean = false;
    item->lock_count = 0;
}

/* When there are too many locks, the one used least joins TRACE_SCATTERED_LOCK, and `seed`
 * decides whether it becomes one of the samples of that. Returns where the use went. */
struct tcr_lock_use *tcr_item_add_lock(struct tcr_item *item, const struct tcr_lock_use *use,
                                       uint64_t seed);

/* Appends `next`, which may be own code, to the tasks of `block`. */
void tcr_item_merge(struct tcr_item *block, const struct tcr_item *next);

/* Adds the locks and the counts of the whole instance in `records` to `item`. */
void tcr_item_fold(struct tcr_item *item, const struct trace_record *records, size_t count);

/* Returns true when the record at `index` completes `item`. Clear it before the next. */
bool tcr_item_read(struct tcr_item *item, const struct trace_record *records, size_t index);

/* Both return how many records they wrote, without checksums. The first writes only the locks and
 * nested counts, which then belong to the next item. */
size_t tcr_item_write_extras(const struct tcr_item *item, struct trace_record *out);
size_t tcr_item_write(const struct tcr_item *item, struct trace_record *out);
