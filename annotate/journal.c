#include "annotate/journal.h"

#include "annotate/compact.h"

#include <string.h>

static bool shares_parents_detail(const struct tcr_frame *frame)
{
    return frame->recursive || frame->spawned || frame->woven || frame->first_record == TRACE_NONE;
}

/* The frames [first, last) that keep records start at the unmatched openings in `records`. */
static void relocate(struct tcr_frame *frames, uint32_t first, uint32_t last,
                     const struct trace_record *records, uint32_t from, uint32_t to)
{
    uint32_t closed = 0;
    for (uint32_t i = to; i-- > from;) {
        enum trace_kind kind = trace_kind_of(&records[i]);
        if (kind == TRACE_END) {
            closed++;
        } else if ((kind == TRACE_SITE || kind == TRACE_SPAWN) && closed) {
            closed--;
        } else if (kind == TRACE_SITE || kind == TRACE_SPAWN) {
            while (last > first && frames[--last].first_record == TRACE_NONE)
                continue;
            frames[last].first_record = i;
        }
    }
}

/* Each open site gets room in proportion to its records and a grain of its own, so a long outer
 * instance does not flatten a short inner one. */
static bool compact_into(struct tcr_lane *lane, struct trace_record *out, uint32_t *scratch)
{
    struct tcr_area *journal = tcr_journal(lane);
    uint32_t room = journal->capacity / 4, written = 0, first = 0;
    while (first < lane->depth && lane->frames[first].first_record == TRACE_NONE)
        first++;
    for (uint32_t last; first < lane->depth; first = last) {
        for (last = first + 1; last < lane->depth && shares_parents_detail(&lane->frames[last]);)
            last++;
        uint32_t from = lane->frames[first].first_record;
        uint32_t to = last < lane->depth ? lane->frames[last].first_record : journal->length;
        uint32_t left = room - written, count = to - from;
        uint32_t share = (uint64_t)left * count / (journal->length - from);
        if (share < left / 16)
            share = left / 16;
        struct tcr_compacted result = {count, 0};
        if (count <= share)
            memcpy(out + written, journal->records + from, count * sizeof *out);
        else
            result = tcr_compact(journal->records + from, count, out + written, share, scratch);
        if (!result.count)
            return false;
        relocate(lane->frames, first, last, out, written, written + result.count);
        for (uint32_t i = first; i < last; i++)
            lane->frames[i].grain = result.grain;
        written += result.count;
    }
    tcr_area_rewrite(journal, out, written);
    return true;
}

void tcr_journal_make_room(struct tcr_lane *lane, uint32_t count)
{
    tcr_lane_begin_chore(lane);
    if (tcr_store_reserve(&lane->store, TRACE_JOURNAL, count))
        return;

    struct tcr_area *journal = tcr_journal(lane);
    size_t out_bytes = journal->capacity / 4 * sizeof(struct trace_record);
    size_t bytes = out_bytes + journal->length * sizeof(uint32_t);
    char *work = tcr_pages_new(bytes);
    if (!work || !compact_into(lane, (struct trace_record *)work, (uint32_t *)(work + out_bytes))) {
        for (uint32_t i = 0; i < lane->depth; i++)
            lane->frames[i].first_record = TRACE_NONE;
        journal->length = 0;
        tcr_area_commit(journal);
    }
    tcr_pages_free(work, bytes);
    tcr_store_reserve(&lane->store, TRACE_JOURNAL, count);
}

void tcr_journal_write_item(struct tcr_lane *lane, struct tcr_frame *frame)
{
    struct trace_record records[TCR_ITEM_MAX_RECORDS];
    uint32_t count = tcr_item_write(&frame->item, records);
    if (tcr_journal_reserve(lane, frame, count)) {
        for (uint32_t i = 0; i < count; i++)
            tcr_area_put(tcr_journal(lane), records[i]);
        tcr_area_commit(tcr_journal(lane));
    }
    tcr_item_clear(&frame->item);
}
