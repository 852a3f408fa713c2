#include "valgrind/tool/segment.h"

#include "valgrind/tool/log.h"
#include "valgrind/tool/memory.h"
#include "valgrind/tool/table.h"

static LIST(Segment *) segments;
static Table addresses;

static Bool are_same_bytes(const Access *a, const Access *b)
{
    return a->word == b->word && a->offset == b->offset && a->size == b->size;
}

static Bool must_keep_order(const Access *a, const Access *b)
{
    return a->size && (a->writes || b->writes) &&
           (a->word != b->word ||
            (a->offset < b->offset + b->size && b->offset < a->offset + a->size));
}

/* The target that an access can join, ahead of all those in between. */
static Target *earlier_target(Target *const *targets, UInt count, const Access *access)
{
    while (count--) {
        if (are_same_bytes(targets[count]->accesses.at[0], access))
            return targets[count];
        EACH (const Access *, other, targets[count]->accesses)
            if (must_keep_order(*other, access))
                return NULL;
    }
    return NULL;
}

static Target *new_target(const Access *access)
{
    Target *target = VG_(perm_malloc)(sizeof *target, _Alignof(Target));
    *target = (Target){.offset = access->offset,
                       .mask = access->word ? ~0UL : 0,
                       .word = access->word,
                       .size = access->size};
    return target;
}

static void list_targets(Segment *segment)
{
    SizeT room = segment->access_count + 1, all = 0, outside = 0, moving = 0;
    segment->all = VG_(calloc)("threadcast", 3 * room, sizeof(Target *));
    segment->outside_frame = segment->all + room;
    segment->moving = segment->all + 2 * room;
    for (const Access *access = segment->accesses;
         access < segment->accesses + segment->access_count; access++) {
        if (!access->size)
            continue;
        Target *target = earlier_target(segment->all, all, access);
        if (!target) {
            segment->all[all++] = target = new_target(access);
            if (access->word && access->word == segment->frame_word) {
                segment->frame_low = LESSER(segment->frame_low, access->offset);
                segment->frame_high = GREATER(segment->frame_high, access->offset);
            } else {
                segment->outside_frame[outside++] = target;
                if (access->word)
                    segment->moving[moving++] = target;
            }
        }
        APPEND(target->accesses, access);
        target->writes |= access->writes;
    }
}

/* Code is translated again when Valgrind runs out of room. */
Segment *segment_of(Span code, const Access *accesses, UInt count, UInt words, UInt frame_word)
{
    static Table known;
    UWord hash = table_mix(code.high, words * MOST_RECORD_WORDS + frame_word);
    for (const Access *access = accesses; access < accesses + count; access++)
        hash = table_mix(table_mix(table_mix(hash, access->code), access->offset),
                         (UWord)access->size << 32 | access->word << 3 |
                             access->stores_outside_frame << 1 | access->writes);
    Segment *segment = (Segment *)table_get(&known, code.low, hash);
    if (segment)
        return segment;
    segment = memory_take(sizeof *segment);
    *segment = (Segment){.words = words,
                         .frame_word = frame_word,
                         .frame_mask = frame_word ? ~0UL : 0,
                         .frame_low = __LONG_MAX__,
                         .frame_high = -__LONG_MAX__,
                         .code = code,
                         .access_count = count,
                         .accesses = VG_(perm_malloc)(count * sizeof *accesses, _Alignof(Access))};
    VG_(memcpy)(segment->accesses, accesses, count * sizeof *accesses);
    list_targets(segment);
    APPEND(segments, segment);
    table_add(&addresses, (UWord)segment, 0);
    table_put(&known, code.low, hash, (UWord)segment);
    return segment;
}

Bool segment_exists(const Segment *segment)
{
    return table_get(&addresses, (UWord)segment, 0) != 0;
}

void segment_log_stores(void)
{
    EACH (Segment *, one, segments) {
        Segment *segment = *one;
        for (UInt i = 0; segment->runs && i < segment->access_count; i++)
            if (segment->accesses[i].stores_outside_frame)
                LOG(CHECK_STORES, log_code(segment->accesses[i].code), segment->runs);
        segment->runs = 0;
    }
}

void segment_forget_seen(void)
{
    EACH (Segment *, segment, segments) {
        (*segment)->seen = 0;
        for (Target **target = (*segment)->all; *target; target++)
            (*target)->cache = (TargetCache){0};
    }
}
