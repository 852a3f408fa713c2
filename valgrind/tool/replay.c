#include "valgrind/tool/replay.h"

#include "valgrind/tool/context.h"
#include "valgrind/tool/memory.h"
#include "valgrind/tool/state.h"
#include "valgrind/tool/trace.h"

#define EPOCH (1UL << 40) /* above every address that Valgrind gives out */

enum { TRANSITION_BITS = 18 };

typedef struct {
    UWord tag; /* a hash of all that it depends on */
    Transition transition;
} KnownTransition;

Addr replay_errno;

static KnownTransition *known;
static LIST(Bundle *) found_lately;
static UWord last_epoch;

static UWord next_epoch(void)
{
    last_epoch += EPOCH;
    return last_epoch += last_epoch ? 0 : EPOCH; /* with 0, a cleared cache could seem to hold */
}

void replay_new_epoch(Replay *replay)
{
    replay->epoch = replay->chunk_epoch = next_epoch();
}

static void settle(Replay *replay)
{
    static UWord nestings;
    replay->setting = table_mix(table_mix(replay->site, replay->locks), LESSER(replay->task, 2));
    replay->epoch = next_epoch();
    replay->situation =
        replay->open_tasks.length > 1 ? table_mix(replay->setting, ++nestings) : replay->setting;
}

void replay_start(Replay *replay, UInt level, UInt site, UInt locks)
{
    if (!known)
        known = memory_map(sizeof *known << TRANSITION_BITS);
    replay->level = level;
    replay->site = site;
    replay->locks = locks;
    replay->task = replay->tasks = 0;
    replay->open_tasks.length = replay->omissions.length = replay->hits.length = 0;
    replay_new_epoch(replay);
    settle(replay);
}

/* What a task did before it began the running one came first, also with threads. */
static Bool is_ancestor(const Replay *replay, UInt task)
{
    UInt low = 0, high = replay->open_tasks.length;
    while (high - low > 1) {
        UInt middle = (low + high) / 2;
        *(replay->open_tasks.at[middle].number <= task ? &low : &high) = middle;
    }
    return high && replay->open_tasks.at[low].number == task;
}

static Bool runs_beside(const void *data, UInt task)
{
    const Replay *replay = data;
    return task && task != replay->task && !is_ancestor(replay, task);
}

static UInt users_number(const void *data, UInt task)
{
    const Replay *replay = data;
    for (UInt i = replay->omissions.length; i-- > 0;)
        if (task >= replay->omissions.at[i].first)
            return task + replay->omissions.at[i].behind;
    return task;
}

void replay_omit(Replay *replay, UInt count)
{
    UInt first = replay->tasks - count + 1;
    if (!replay->omissions.length || LAST(replay->omissions).first < first) {
        UInt behind = replay->omissions.length ? LAST(replay->omissions).behind : 0;
        APPEND(replay->omissions, (Omission){first, behind});
    }
    LAST(replay->omissions).behind += count;
}

static Transition work_out(const Replay *replay, const Cell *cell, const Target *target,
                           UInt caller)
{
    Visitor visitor = {replay->site, replay->task, replay->locks,
                       runs_beside,  users_number, replay};
    Visit visit = {*state_at(cell->state), cell->writer, cell->reader, 0};
    EACH (const Access *, access, target->accesses)
        ((*access)->writes ? state_write : state_read)(&visit, &visitor,
                                                       context_of(caller, (*access)->code));
    Cell keeps = {.writer = -(visit.writer != replay->task),
                  .reader = -(visit.reader == cell->reader)},
         sets = {.writer = ~keeps.writer, .reader = visit.reader ? ~keeps.reader : 0};
    /* A write clears the reader, so one that follows it is the running task, whichever was there.
     */
    if (target->writes && visit.reader)
        keeps.reader = 0, sets.reader = ~0U;
    return (Transition){keeps.tasks, sets.tasks, visit.found ? finding_bundle(visit.found) : NULL,
                        state_id(&visit.state)};
}

/* Each has two places, so that two busy ones seldom drive each other out. */
static const Transition *transition_of(const Replay *replay, const Cell *cell, const Target *target,
                                       UWord name, UInt caller)
{
    UInt task = replay->task, writer = cell->writer, reader = cell->reader;
    UWord key =
        32UL * cell->state + (writer == task) + 2UL * (writer + 1 == task) + 4UL * (reader == task);
    if (replay->open_tasks.length > 1)
        key += 8 * is_ancestor(replay, writer) + 16 * is_ancestor(replay, reader);
    UWord tag = table_mix(table_mix(replay->setting + caller, name), key) * 0x9e3779b97f4a7c15UL,
          place = tag >> (64 - TRANSITION_BITS);
    if (LIKELY_TRUE(known[place].tag == tag))
        return &known[place].transition;
    if (known[place ^ 1].tag == tag)
        return &known[place ^ 1].transition;
    if (known[place].tag)
        known[place ^ 1] = known[place];
    known[place] = (KnownTransition){tag, work_out(replay, cell, target, caller)};
    return &known[place].transition;
}

__attribute__((noinline)) static void note_found(Bundle *bundle)
{
    APPEND(found_lately, bundle);
}

ALWAYS_INLINE UWord both(UInt task)
{
    return task * 0x100000001UL;
}

ALWAYS_INLINE void apply(const Transition *transition, Cell *cell, UWord running)
{
    cell->tasks = (cell->tasks & transition->keeps) | (running & transition->sets);
    cell->state = transition->state;
    if (transition->found && LIKELY_FALSE(!transition->found->hits++))
        note_found(transition->found);
}

ALWAYS_INLINE Bool are_equal(const Cell *a, const Cell *b)
{
    return a->state == b->state && a->tasks == b->tasks;
}

static void notice_lost_chunks(Replay *replay)
{
    if (replay->shadow.has_lost_chunk)
        replay->chunk_epoch = next_epoch();
    replay->shadow.has_lost_chunk = False;
}

/* Neighbours that are alike change alike, and their findings count once. `name` tells the target
 * from all others. */
static void touch_cells(Replay *replay, const Target *target, UWord name, UInt caller, Span span)
{
    Cell before = {.state = ~0U}, after = {0};
    for (Addr address = span.low; address < span.high;) {
        Chunk chunk = shadow_chunk(&replay->shadow, address, span.high - address);
        Addr end = LESSER(span.high, (address | (CHUNK_BYTES - 1)) + 1);
        Cell *cell = chunk_cell(chunk, address);
        for (const Cell *last = chunk_cell(chunk, end - 1); cell <= last; cell++) {
            if (!are_equal(cell, &before)) {
                before = *cell;
                apply(transition_of(replay, cell, target, name, caller), cell, both(replay->task));
                after = *cell;
            }
            *cell = after;
        }
        address = end;
    }
    notice_lost_chunks(replay);
}

/* The cell at `address`, if the target fits there without more ado. */
ALWAYS_INLINE Cell *cache_chunk(const Replay *replay, Target *target, Addr address)
{
    Chunk chunk = shadow_peek(&replay->shadow, address);
    UInt shift = chunk_shift(chunk);
    Addr low = address & -(Addr)CHUNK_BYTES, high = low + CHUNK_BYTES;
    if (LIKELY_FALSE(!chunk || (address | target->size) & ((1U << shift) - 1) ||
                     address + target->size > high))
        return NULL;
    if (LIKELY_FALSE(replay_errno - low < CHUNK_BYTES ||
                     replay->private_stack.high - low < CHUNK_BYTES))
        low = address, high = address + target->size;
    TargetCache *cache = &target->cache;
    cache->low = low + replay->chunk_epoch;
    cache->cells = chunk_cell(chunk, low);
    cache->shift = shift;
    cache->more_cells = (target->size >> shift) - 1;
    cache->count = ((high - low) >> shift) - cache->more_cells;
    return chunk_cell(chunk, address);
}

/* The state tells whether the cell has a writer and a reader. Which reader matters only to a write.
 */
__attribute__((noinline)) static void cache_transition(const Replay *replay, Target *target,
                                                       const Cell *cell, UInt caller)
{
    TargetCache *cache = &target->cache;
    cache->transition = *transition_of(replay, cell, target, (UWord)target, caller);
    cache->setting = replay->situation + caller;
    cache->state = cell->state;
    Cell mask = {.writer = -(cell->writer != 0),
                 .reader = -(cell->reader && (target->writes || replay->open_tasks.length > 1))};
    cache->distance_mask = mask.tasks;
    cache->distances = (cell->tasks - both(replay->task)) & mask.tasks;
}

ALWAYS_INLINE void touch(Replay *replay, Target *target, const UWord *record, UWord epoch,
                         UWord running)
{
    TargetCache *cache = &target->cache;
    Addr address = target_address(target, record);
    UInt caller = header_number(*record);
    if (cache->seen == address + epoch && cache->caller == caller)
        return;
    cache->seen = address + epoch;
    cache->caller = caller;
    UWord offset = address + replay->chunk_epoch - cache->low,
          index = offset >> cache->shift | offset << (-cache->shift & 63); /* huge if misaligned */
    Cell *cell = cache->cells + index;
    if (index >= cache->count) {
        if (span_holds(replay->private_stack, address) || address == replay_errno)
            return;
        if (!(cell = cache_chunk(replay, target, address)))
            goto slowly;
    }
    for (UInt i = cache->more_cells; i; i--)
        if (!are_equal(cell, cell + i))
            goto slowly;
    if (LIKELY_FALSE(cell->state != cache->state || cache->setting != replay->situation + caller ||
                     ((cell->tasks - running) & cache->distance_mask) != cache->distances))
        cache_transition(replay, target, cell, caller);
    apply(&cache->transition, cell, running);
    for (UInt i = cache->more_cells; i; i--)
        cell[i] = *cell;
    return;
slowly:
    touch_cells(replay, target, (UWord)target, caller, (Span){address, address + target->size});
}

/* For an access that no instruction of the program makes. */
#define LONE_TARGET(at, is_write)                                                                  \
    {                                                                                              \
        .writes = (is_write), .accesses = {                                                        \
            &(const Access *){&(Access){.code = (at), .writes = (is_write)}},                      \
            1,                                                                                     \
            1                                                                                      \
        }                                                                                          \
    }

static UWord lone_name(const Target *target)
{
    return ~(2 * target->accesses.at[0]->code + target->writes);
}

typedef struct {
    const Replay *replay;
    const Target *target;
    UInt caller;
    Bool conflicts;
} Release;

static void release_cells(Cells cells, void *data)
{
    Release *release = data;
    const Replay *replay = release->replay;
    const Target *target = release->target;
    for (Cell *cell = cells.cell; cell < cells.end; cell++) {
        if (target && (runs_beside(replay, cell->reader) || runs_beside(replay, cell->writer)))
            apply(transition_of(replay, cell, target, lone_name(target), release->caller), cell,
                  both(replay->task));
        if (cell == cells.cell || cell->state != cell[-1].state)
            release->conflicts |= (state_at(cell->state)->use & CHECK_CONFLICT) != 0;
    }
}

static void count_findings(Replay *replay)
{
    EACH (Bundle *, bundle, found_lately) {
        Hits hits = {*bundle, (*bundle)->hits};
        (*bundle)->hits = 0;
        finding_count(hits);
        finding_keep(&replay->hits, hits);
    }
    found_lately.length = 0;
}

Bool replay_release(Replay *replay, Span span, UInt context, Addr code)
{
    Target write = LONE_TARGET(code, True);
    Release release = {replay, code ? &write : NULL, context, False};
    shadow_change(&replay->shadow, span, release_cells, &release);
    if (release.conflicts)
        count_findings(replay);
    return release.conflicts;
}

static void begin_task(Replay *replay, Bool is_iteration)
{
    UInt before = replay->task;
    if (is_iteration && before && LAST(replay->open_tasks).is_iteration)
        replay->open_tasks.length--;
    replay->task = replay->tasks += replay->tasks != ~0U;
    APPEND(replay->open_tasks, (Task){replay->task, is_iteration});
    if (LIKELY_TRUE(before > 1 && replay->open_tasks.length == 1))
        replay->epoch = next_epoch();
    else
        settle(replay);
}

static void end_task(Replay *replay)
{
    replay->open_tasks.length -= replay->open_tasks.length > 0;
    replay->task = replay->open_tasks.length ? LAST(replay->open_tasks).number : 0;
    settle(replay);
}

static void free_block(Replay *replay, const UWord *record)
{
    Span span = {record[2], record[3]};
    if (replay_release(replay, span, header_number(*record), record[1]))
        replay->on_free(replay, &(Block){{span.low, record[4]}, record[5]});
    shadow_forget(&replay->shadow, span);
    replay->epoch = next_epoch();
    notice_lost_chunks(replay);
}

__attribute__((noinline)) static void take_event(Replay *replay, const UWord *record)
{
    RecordKind kind = header_segment(*record)->kind;
    UInt number = header_number(*record);
    if (kind <= RECORD_TASK_END) {
        if (number == replay->level && kind == RECORD_TASK_END)
            end_task(replay);
        else if (number == replay->level)
            begin_task(replay, kind == RECORD_ITERATION);
    } else if (kind == RECORD_LOCKS) {
        replay->locks = number;
        settle(replay);
    } else if (kind == RECORD_FREE) {
        free_block(replay, record);
    } else if (replay->tasks && !span_holds(replay->private_stack, record[2]) &&
               record[2] != replay_errno) {
        Target target = LONE_TARGET(record[1], kind == RECORD_WRITE);
        touch_cells(replay, &target, lone_name(&target), number, (Span){record[2], record[3]});
    }
}

static void replay_some(Replay *replay, const UWord **from, const UWord *end)
{
    const UWord *record = *from;
    UWord epoch = replay->epoch, running = both(replay->task);
    for (Segment *segment; record < end; record += segment->words) {
        segment = header_segment(*record);
        Addr frame = record[segment->frame_word] & segment->frame_mask;
        Target **targets = segment->moving;
        if (segment->seen != frame + epoch || segment->header != *record) {
            if (segment->kind != RECORD_ACCESSES) {
                take_event(replay, record);
                epoch = replay->epoch, running = both(replay->task);
                continue;
            }
            if (LIKELY_FALSE(!replay->tasks))
                continue;
            segment->seen = frame + epoch;
            segment->header = *record;
            targets = span_holds(replay->private_stack, frame + segment->frame_high) &&
                              span_holds(replay->private_stack, frame + segment->frame_low)
                          ? segment->outside_frame
                          : segment->all;
        }
        for (; *targets; targets++)
            touch(replay, *targets, record, epoch, running);
    }
    *from = record;
}

/* Epochs come round again, so the targets forget theirs four times on the way. */
void replay_records(Replay *replay, const UWord *record, const UWord *end)
{
    static UWord era;
    while (record < end) {
        if (last_epoch >> 62 != era % 4) {
            era++;
            segment_forget_seen();
        }
        if (replay->era != era) {
            replay->era = era;
            replay_new_epoch(replay);
        }
        replay_some(replay, &record, LESSER(end, record + TRACE_PIECE_WORDS));
    }
    count_findings(replay);
}
