/* What the program did, as records in a buffer. Instrumented code appends them with no call, and
 * each open instance replays them later, or never if it can tell that they hold nothing new. */
#pragma once

#include "valgrind/tool/segment.h"

enum { TRACE_WORDS = 16 << 20, TRACE_PIECE_WORDS = 8 << 10, HEADER_NUMBER_SHIFT = 36 };

/* For instrumented code, which calls trace_pause when the head is past the limit. */
extern struct TraceWriter {
    UWord *head, *limit;
    UWord context; /* of the innermost call, shifted for a header */
    /* The stack that no open instance looks at. A record that has nothing else is dropped. */
    UWord private_low, private_size;
} trace_writer;

/* A header has a segment, and a number: for accesses, the context of their caller. */
static inline UWord header_of(const Segment *segment, UInt number)
{
    return (UWord)segment / SEGMENT_ALIGNMENT + ((UWord)number << HEADER_NUMBER_SHIFT);
}

static inline Segment *header_segment(UWord header)
{
    return (Segment *)(header % (1UL << HEADER_NUMBER_SHIFT) * SEGMENT_ALIGNMENT);
}

static inline UInt header_number(UWord header)
{
    return header >> HEADER_NUMBER_SHIFT;
}

typedef struct {
    UWord lanes[2];
} Digest;

static inline void digest_add(Digest *digest, UWord first, UWord second)
{
    unsigned __int128 a = (unsigned __int128)(digest->lanes[0] ^ first) * 0x9e3779b97f4a7c15UL,
                      b = (unsigned __int128)(digest->lanes[1] + second + 1) * 0xff51afd7ed558ccdUL;
    *digest = (Digest){{(UWord)a + (UWord)(b >> 64), (UWord)b ^ (UWord)(a >> 64)}};
}

static inline Bool digests_match(Digest a, Digest b)
{
    return a.lanes[0] == b.lanes[0] && a.lanes[1] == b.lanes[1];
}

/* `on_full` is called when a piece of the trace has been written. */
void trace_start(void (*on_full)(void));
void trace_pause(void);

/* While it is diverted, the program's accesses reach no instance. */
void trace_divert(Bool diverted);

/* Appends a record, diverted or not. The caller fills in the words after the header. */
UWord *trace_append(RecordKind kind, UInt number);

UWord *trace_head(void);

/* How many words have ever been written, unless diverted. */
UWord trace_length(void);

/* Ends a piece, and returns its digest. */
Digest trace_cut(void);

/* After a cut. */
Bool trace_is_nearly_full(void);
void trace_rewind(void);

/* Brings the watches and the count of exchanges up to date. They see diverted records too. */
void trace_show(void);

/* Records what the block that has faulted at `code` did before that. */
void trace_salvage(Addr code);
