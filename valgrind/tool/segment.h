/* The loads and stores of a stretch of code without a branch. When it has run, it leaves a record
 * in the trace: a header, and one word for each pointer from which it reached memory. */
#pragma once

#include "valgrind/tool/transition.h"

typedef struct {
    Addr code;
    Long offset;
    UInt word; /* of the record, to which the offset is added; 0 for a fixed address */
    UInt size; /* 0 if only the instruction's having run matters */
    Bool writes, stores_outside_frame;
} Access;

/* Accesses to the same bytes, which are replayed as one. */
typedef struct {
    Long offset;
    UWord mask; /* for the record's word */
    UInt word, size;
    Bool writes;
    TargetCache cache;
    UWord last_line; /* for exchange.c */
    LIST(const Access *) accesses;
} Target;

typedef enum {
    RECORD_ACCESSES,
    RECORD_TASK,      /* the header's number is the level of the instance, as for the next two */
    RECORD_ITERATION, /* a task that ends the iteration before it */
    RECORD_TASK_END,
    RECORD_LOCKS, /* the number is the set that is now held */
    RECORD_READ,  /* by the kernel: code, low, high */
    RECORD_WRITE, /* likewise */
    RECORD_FREE,  /* code, or 0 if it is unobserved; low, high, the end of the block, its context */
    RECORD_KINDS,
} RecordKind;

enum { SEGMENT_ALIGNMENT = 16, MOST_RECORD_WORDS = 256 };

typedef struct __attribute__((aligned(SEGMENT_ALIGNMENT))) {
    RecordKind kind;
    UInt words, frame_word;
    UWord frame_mask;
    UWord seen;   /* the frame's address plus the epoch, when all its targets were last replayed */
    UWord header; /* of that record */
    Long frame_low, frame_high;
    /* Each list ends with NULL. Those that move are in neither the frame nor a fixed place. */
    Target **all, **outside_frame, **moving;
    UWord ran_in; /* see coverage.h */
    Span code;
    UWord runs; /* counted only if it has the user's stores outside the frame */
    UInt access_count;
    Access *accesses;
} Segment;

/* `frame_word` is the word that holds a frame or stack pointer, or 0. */
Segment *segment_of(Span code, const Access *accesses, UInt count, UInt words, UInt frame_word);

Bool segment_exists(const Segment *segment);

void segment_log_stores(void);

/* Makes every access count again. */
void segment_forget_seen(void);

static inline Addr target_address(const Target *target, const UWord *record)
{
    return (record[target->word] & target->mask) + target->offset;
}
