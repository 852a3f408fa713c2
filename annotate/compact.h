/* Rewrites a site instance in fewer records, keeping its totals exact. */
#pragma once

#include "annotate/item.h"

enum { TCR_COMPACT_MIN_LIMIT = 32 }; /* any finished instance fits in this many records */

struct tcr_compacted {
    size_t count;   /* 0 if it could not be made to fit */
    uint64_t grain; /* tasks and nested instances shorter than this were merged */
};

/* `records` starts with the instance's TRACE_SITE, and may stop short of its end. Writes at most
 * `limit` records, without checksums, to `out`. `scratch` has room for `count` numbers. */
struct tcr_compacted tcr_compact(const struct trace_record *records, size_t count,
                                 struct trace_record *out, size_t limit, uint32_t *scratch);
