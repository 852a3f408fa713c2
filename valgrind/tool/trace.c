#include "valgrind/tool/trace.h"

#include "valgrind/tool/exchange.h"
#include "valgrind/tool/memory.h"
#include "valgrind/tool/table.h"
#include "valgrind/tool/watch.h"

/* A block may pass the limit by its own records, and by those of the calls that end it. */
enum { SLACK_WORDS = 16 * MOST_RECORD_WORDS, KEY_WORDS = 128 };

enum { LEAST_WORDS_LOOKED_UP = 256, MOST_IDLE_PIECES = 100000 };

struct TraceWriter trace_writer;

static Segment events[RECORD_KINDS] = {
    [RECORD_TASK] = {.kind = RECORD_TASK, .words = 1},
    [RECORD_ITERATION] = {.kind = RECORD_ITERATION, .words = 1},
    [RECORD_TASK_END] = {.kind = RECORD_TASK_END, .words = 1},
    [RECORD_LOCKS] = {.kind = RECORD_LOCKS, .words = 1},
    [RECORD_READ] = {.kind = RECORD_READ, .words = 4},
    [RECORD_WRITE] = {.kind = RECORD_WRITE, .words = 4},
    [RECORD_FREE] = {.kind = RECORD_FREE, .words = 6},
};

static UWord *buffer, *piece, *shown;
static UWord side_buffer[TRACE_PIECE_WORDS + SLACK_WORDS];
static UWord *parked_head; /* the main buffer's, while the trace is diverted */
static UWord rewound;
static UWord keys[KEY_WORDS];
static void (*take_piece)(void);

static void write_at(UWord *head, UWord *start)
{
    trace_writer.head = shown = head;
    trace_writer.limit = start + TRACE_PIECE_WORDS;
}

void trace_start(void (*on_full)(void))
{
    take_piece = on_full;
    parked_head = piece = buffer = memory_map(TRACE_WORDS * sizeof *buffer);
    write_at(side_buffer, side_buffer);
    for (UInt i = 0; i < KEY_WORDS; i++)
        keys[i] = table_mix(table_mix(i, 1), 1);
}

/* A sum of products of keyed words, as in the NH hash: one multiplication for two words. */
static Digest digest_of(const UWord *words, SizeT count)
{
    Digest digest = {{count, 0}};
    for (SizeT length; count; words += length, count -= length) {
        length = LESSER(count, KEY_WORDS);
        unsigned __int128 sum =
            length % 2 ? (unsigned __int128)(words[length - 1] + keys[length - 1]) * keys[length]
                       : 0;
#pragma GCC unroll 4
        for (SizeT i = 0; i < length / 2; i++)
            sum += (unsigned __int128)(words[2 * i] + keys[2 * i]) *
                   (words[2 * i + 1] + keys[2 * i + 1]);
        digest_add(&digest, (UWord)sum, (UWord)(sum >> 64));
    }
    return digest;
}

static void show_to_watches(const UWord *record)
{
    for (const Segment *segment; watch_count && record < trace_writer.head;
         record += segment->words) {
        segment = header_segment(*record);
        for (Target **one = segment->all; one && *one; one++) {
            Addr address = target_address(*one, record);
            if (LIKELY_FALSE(watch_filter[watch_slot(address)]))
                watch_touch(address, (*one)->size, (*one)->accesses.at[0]->writes);
        }
    }
}

/* Records that once left the watches as they are now will do so again. */
static void show_unless_idle(Digest records)
{
    static Table idle;
    UWord before = watch_digest;
    digest_add(&records, before, 0);
    if (table_get(&idle, records.lanes[0], records.lanes[1]))
        return;
    show_to_watches(shown);
    if (idle.used > MOST_IDLE_PIECES)
        table_clear(&idle);
    if (watch_digest == before)
        table_add(&idle, records.lanes[0], records.lanes[1]);
}

/* `digest` is that of the records not yet shown, or NULL. */
static void show(const Digest *digest)
{
    SizeT count = trace_writer.head - shown;
    if (watch_count && count >= LEAST_WORDS_LOOKED_UP)
        show_unless_idle(digest ? *digest : digest_of(shown, count));
    else
        show_to_watches(shown);
    if (exchange_words_left > 0)
        exchange_show(shown, trace_writer.head);
    shown = trace_writer.head;
}

void trace_show(void)
{
    show(NULL);
}

void trace_pause(void)
{
    if (!parked_head) {
        take_piece();
        return;
    }
    trace_show();
    write_at(side_buffer, side_buffer);
}

void trace_divert(Bool diverted)
{
    if (diverted == (parked_head != NULL))
        return;
    trace_show();
    UWord *head = parked_head;
    parked_head = diverted ? trace_writer.head : NULL;
    write_at(diverted ? side_buffer : head, diverted ? side_buffer : piece);
}

UWord *trace_head(void)
{
    return parked_head ? parked_head : trace_writer.head;
}

UWord trace_length(void)
{
    return rewound + (trace_head() - buffer);
}

UWord *trace_append(RecordKind kind, UInt number)
{
    UWord **head = parked_head ? &parked_head : &trace_writer.head;
    if (LIKELY_FALSE(*head > piece + TRACE_PIECE_WORDS))
        take_piece();
    UWord *record = *head;
    *head += events[kind].words;
    *record = header_of(&events[kind], number);
    return record;
}

Digest trace_cut(void)
{
    Digest digest = digest_of(piece, trace_head() - piece);
    show(shown == piece && !parked_head ? &digest : NULL);
    piece = trace_head();
    if (!parked_head)
        write_at(piece, piece);
    return digest;
}

Bool trace_is_nearly_full(void)
{
    return buffer + TRACE_WORDS - piece < TRACE_PIECE_WORDS + SLACK_WORDS;
}

void trace_rewind(void)
{
    rewound += piece - buffer;
    piece = buffer;
    if (parked_head)
        parked_head = buffer;
    else
        write_at(buffer, buffer);
}

/* The record was begun, and the head not moved past it. */
void trace_salvage(Addr code)
{
    UWord *record = trace_writer.head;
    const Segment *segment = header_segment(*record);
    if (!segment_exists(segment))
        return;
    UInt count = 0;
    while (count < segment->access_count && segment->accesses[count].code != code)
        count++;
    if (!count || count == segment->access_count)
        return;
    UInt words = 1;
    for (UInt i = 0; i < count; i++)
        words = GREATER(words, segment->accesses[i].word + 1);
    UInt frame_word = segment->frame_word < words ? segment->frame_word : 0;
    *record = header_of(segment_of(segment->code, segment->accesses, count, words, frame_word),
                        header_number(*record));
    trace_writer.head += words;
}
