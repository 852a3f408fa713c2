/* The records of the open instances, outermost first. Only the innermost can add to it. */
#pragma once

#include "annotate/lane.h"

static inline struct tcr_area *tcr_journal(struct tcr_lane *lane)
{
    return &lane->store.areas[TRACE_JOURNAL];
}

void tcr_journal_make_room(struct tcr_lane *lane, uint32_t count);

/* False if `frame` keeps no records, because there was no room for them. It is still counted. */
static inline bool tcr_journal_reserve(struct tcr_lane *lane, const struct tcr_frame *frame,
                                       uint32_t count)
{
    struct tcr_area *journal = tcr_journal(lane);
    if (tcr_unlikely(journal->length + count > journal->ready))
        tcr_journal_make_room(lane, count);
    return frame->first_record != TRACE_NONE;
}

/* Writes and clears `frame->item`. */
void tcr_journal_write_item(struct tcr_lane *lane, struct tcr_frame *frame);
