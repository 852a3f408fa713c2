#include "annotate/archive.h"

#include "annotate/compact.h"

#include <string.h>

enum {
    /* Short of room, detail goes first, then numbers, then the rest of each, and last
     * the briefest instances of all contexts. */
    USEFUL_DETAIL = 4096, /* records: about a thousand blocks */
    USEFUL_QUOTA = 16,
    LEAST_QUOTA = 2,
};

static bool still_wanted(const struct tcr_lane *lane, const struct trace_record *sample)
{
    const struct tcr_context *context = lane->contexts[sample[1].argument];
    uint64_t priority = trace_value_of(sample);
    if (priority < lane->least_priority)
        return false;
    return priority == context->best_priority ||
           priority >= trace_sample_threshold(context->totals.context.outermost,
                                              context->totals.context.ticks, lane->quota);
}

/* The records that an instance may keep. However many others crowd it, one that took much of the
 * run keeps useful detail. */
static uint32_t allowance(const struct tcr_lane *lane, const struct trace_record *records,
                          uint32_t count)
{
    uint64_t ticks_each = lane->now / USEFUL_DETAIL + lane->least_priority + 1;
    uint64_t limit = trace_value_of(&records[count - 1]) / ticks_each;
    uint32_t most = lane->store.areas[TRACE_ARCHIVE].capacity / 16;
    limit = limit > most ? most : limit;
    limit = limit < lane->sample_limit ? lane->sample_limit : limit;
    return count < limit ? count : (uint32_t)limit;
}

static uint32_t size_if_thinned(const struct tcr_lane *lane, const struct tcr_area *archive)
{
    uint32_t size = 0;
    for (uint32_t i = 0; i < archive->length; i += 1 + archive->records[i].argument) {
        uint32_t count = archive->records[i].argument;
        if (still_wanted(lane, &archive->records[i]))
            size += 1 + allowance(lane, &archive->records[i + 1], count);
    }
    return size;
}

static bool lower_demands(struct tcr_lane *lane)
{
    bool fewer = lane->sample_limit <= USEFUL_DETAIL && lane->quota > USEFUL_QUOTA;
    if (!fewer && lane->sample_limit / 2 >= TCR_COMPACT_MIN_LIMIT)
        lane->sample_limit /= 2;
    else if (lane->quota > LEAST_QUOTA)
        lane->quota /= 2;
    else if (lane->least_priority < TRACE_MAX_VALUE)
        lane->least_priority = 2 * lane->least_priority + 1;
    else
        return false;
    return true;
}

/* Writes the sample with its heading, in at most `limit` records more, and returns its size. */
static uint32_t shorten(const struct trace_record *records, uint32_t count, uint64_t priority,
                        uint32_t limit, struct trace_record *out)
{
    if (count <= limit) {
        memcpy(out + 1, records, count * sizeof *out);
    } else {
        size_t bytes = count * sizeof(uint32_t);
        uint32_t *scratch = tcr_pages_new(bytes);
        count = scratch ? tcr_compact(records, count, out + 1, limit, scratch).count : 0;
        tcr_pages_free(scratch, bytes);
    }
    out[0] = trace_record(TRACE_SAMPLE, priority, count);
    return count ? count + 1 : 0;
}

static bool thin(struct tcr_lane *lane, struct tcr_area *archive)
{
    uint32_t room = archive->capacity / 4, written = 0;
    while (lane->sample_limit >= room || size_if_thinned(lane, archive) > room)
        if (!lower_demands(lane))
            return false;
    struct trace_record *out = tcr_pages_new(room * sizeof *out);
    if (!out)
        return false;
    for (uint32_t i = 0; i < archive->length; i += 1 + archive->records[i].argument) {
        const struct trace_record *sample = &archive->records[i];
        if (still_wanted(lane, sample))
            written += shorten(sample + 1, sample->argument, trace_value_of(sample),
                               allowance(lane, sample + 1, sample->argument), out + written);
    }
    tcr_lane_store_status(lane); /* a reader must know the quota before samples go */
    tcr_area_rewrite(archive, out, written);
    tcr_pages_free(out, room * sizeof *out);
    return true;
}

/* Returns the allowance that there is now room for, or 0. */
static uint32_t reserve(struct tcr_lane *lane, const struct trace_record *records, uint32_t count)
{
    uint32_t limit = allowance(lane, records, count);
    return tcr_store_reserve(&lane->store, TRACE_ARCHIVE, 1 + limit) ? limit : 0;
}

void tcr_archive_add(struct tcr_lane *lane, struct tcr_context *context, uint64_t priority,
                     const struct trace_record *records, uint32_t count)
{
    struct tcr_area *archive = &lane->store.areas[TRACE_ARCHIVE];
    if (lane->archive_closed || priority < lane->least_priority)
        return;
    tcr_lane_begin_chore(lane);
    uint32_t limit = reserve(lane, records, count);
    if (!limit && thin(lane, archive))
        limit = reserve(lane, records, count);
    if (!limit) {
        lane->archive_closed = true;
        return;
    }
    struct trace_record *sample = archive->records + archive->length;
    uint32_t size = shorten(records, count, priority, limit, sample);
    for (uint32_t i = 0; i < size; i++)
        tcr_area_put(archive, sample[i]);
    tcr_area_commit(archive);
    if (size && priority > context->best_priority)
        context->best_priority = priority;
}
