/* Keeps a sample of the finished instances, each chosen in proportion to its time. */
#pragma once

#include "annotate/lane.h"

/* `records` is the whole instance, from its TRACE_SITE to its TRACE_END. */
void tcr_archive_add(struct tcr_lane *lane, struct tcr_context *context, uint64_t priority,
                     const struct trace_record *records, uint32_t count);
