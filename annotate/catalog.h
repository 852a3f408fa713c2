/* Recognises annotations, and writes down each one the first time it is reached. */
#pragma once

#include "annotate/lane.h"

/* Lists the modules that were loaded since the last call. */
void tcr_catalog_modules(struct tcr_lane *lane);

struct tcr_point *tcr_catalog_search(struct tcr_lane *lane, const tcr_event *event);

/* The low bits of an address are the same wherever its module is loaded. */
static inline uint32_t tcr_catalog_bucket(const tcr_event *event)
{
    return (event->file ? event->line : (uintptr_t)event->code) % TCR_BUCKETS;
}

/* NULL past the limits on sites and points. */
static inline struct tcr_point *tcr_catalog_point(struct tcr_lane *lane, const tcr_event *event)
{
    struct tcr_point *point = lane->buckets[tcr_catalog_bucket(event)];
    if (point && event->naming == threadcast_named_by_macro && point->name_key == event->name &&
        point->place_key == event->file && point->stored.line == event->line &&
        point->stored.kind == (uint32_t)event->kind && point->recognised == lane->newest_module)
        return point->original;
    return tcr_catalog_search(lane, event);
}

/* `parent` may be NULL. Returns NULL if the trace has no room for another counter. */
struct tcr_context *tcr_catalog_context(struct tcr_lane *lane, struct tcr_point *site,
                                        const struct tcr_context *parent);

/* `point` may be NULL. */
void tcr_catalog_fault(struct tcr_lane *lane, struct tcr_point *point, enum trace_fault fault);
